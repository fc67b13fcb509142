//! Sweeps for what is rare. These go through the stored regions, and not the far more shapes past them.
//!
//! A region that matches has a left option with a rare stored region in it, its *seed*. So only the
//! shapes that are a seed, a domino and a few more pieces need values. docs/ports.md has the proofs.

use std::ops::{Bound, Range};

use super::pieces::{Canvas, Maker, Pieces};
use super::witness::{Question, Witnesses};
use super::{Filter, Hit};
use crate::error::{Error, Result};
use crate::game::{Game, Player};
use crate::generate::{Pivots, Purpose, Sweeper};
use crate::progress::Progress;
use crate::shape::Shape;
use crate::table::{ALIAS, SPAN, TableSet};
use crate::tablebase::{Need, RegionSet, Tablebase};
use crate::value::{Arena, Dyadic, Id, LEFT, Options, RIGHT};

/// One region in twenty has a cell that is worth this much, and hardly any has one that is worth more.
const COMMON_PIVOT: i16 = 2;

/// What makes a region a seed.
pub(super) struct Seeds {
    tables: Tablebase,
    set: usize,
    pieces: Pieces,
    /// Without this, a seed is a region with a pivot.
    question: Option<Question>,
}

/// What one thread knows seeds by.
pub(super) enum Test<'a> {
    Pivots(Box<Pivots<'a>>),
    Witnesses(&'a Witnesses<'a>),
}

impl Seeds {
    /// Those of a filter, if it has any that are rare.
    pub fn new(tables: &Tablebase, set: usize, filter: &Filter) -> Result<Option<Self>> {
        let (regions, pieces) = (&tables.0.regions[set], Pieces::new(tables, set));
        // The domino itself has no seed.
        let is_suited = regions.set == TableSet::Cells && regions.cells() >= 2;
        if tables.game() != Game::Domineering || !is_suited {
            return Ok(None);
        }
        let question = filter.value.as_ref().map(|it| Question::new(tables, set, &pieces, it));
        let question = question.transpose()?.flatten();
        let mut bar = Dyadic::from(COMMON_PIVOT);
        for layer in regions.layers() {
            bar = bar.max(layer.values()?.census()?.max_temperature().unwrap_or(bar));
        }
        let is_hotter = match filter.least_temperature() {
            Bound::Included(least) => least > bar,
            Bound::Excluded(least) => least >= bar,
            Bound::Unbounded => false,
        };
        let is_rare = is_hotter || question.is_some();
        Ok(is_rare.then(|| Self { tables: tables.clone(), set, pieces, question }))
    }

    fn regions(&self) -> &RegionSet {
        &self.tables.0.regions[self.set]
    }

    pub fn purpose(&self) -> Purpose {
        if self.question.is_some() { Purpose::Values } else { Purpose::Pivots }
    }

    /// For a search by value, the witnesses among options of up to this many cells.
    pub fn witnesses(
        &self,
        sweeper: &Sweeper,
        cells: u32,
        progress: &dyn Progress,
    ) -> Result<Option<Witnesses<'_>>> {
        let new =
            |it| Witnesses::new((it, &self.pieces), (self.regions(), sweeper), cells, progress);
        self.question.as_ref().map(new).transpose()
    }

    /// Makes the shapes of `cells` cells whose seeds are in these slots of the layer of `size` cells.
    /// A shape may come several times, in any orientation.
    pub fn grow<'a>(
        &'a self,
        test: &mut Test<'a>,
        (size, slots): (u32, Range<u64>),
        cells: u32,
        make: &mut Maker,
    ) -> Result<()> {
        let (layer, mut ids) =
            (&self.regions().layers()[size as usize - 1], [ALIAS; SPAN as usize]);
        for span in slots.start / SPAN..slots.end.div_ceil(SPAN) {
            let ids = &*layer.values()?.read_slots(span, &mut ids)?;
            let some = slots.start.max(span * SPAN)..slots.end.min((span + 1) * SPAN);
            let ids_of =
                |from, to| &ids[(from - span * SPAN) as usize..(to - span * SPAN) as usize];
            match test {
                Test::Pivots(pivots) => {
                    for (slice, ranks) in layer.slices()?.covering(some) {
                        let first = slice.slots.start;
                        let ids = ids_of(first + ranks.start, first + ranks.end);
                        let slice = (slice.extent, layer.index()?.automaton(slice)?);
                        for (seed, pivot) in pivots.find(slice, ranks, ids)? {
                            for canvas in Canvas::seeded(&seed, Some(pivot)) {
                                canvas.fill(&self.pieces, cells - 2 - size, cells, make)?;
                            }
                        }
                    }
                }
                Test::Witnesses(witnesses) => {
                    for (slot, &id) in some.clone().zip(ids_of(some.start, some.end)) {
                        if witnesses.has_seed(id) {
                            self.grow_witnesses(witnesses, Hit::new(size, slot, id), cells, make)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn grow_witnesses(
        &self,
        witnesses: &Witnesses,
        hit: Hit,
        cells: u32,
        make: &mut Maker,
    ) -> Result<()> {
        for is_turned in [false, true] {
            let mut rests = witnesses.rests((hit.cells, hit.id), is_turned, cells - 2).peekable();
            if rests.peek().is_some() {
                let seed = Shape::from_rows(hit.rows(self.regions())?);
                let all = Canvas::seeded(&if is_turned { seed.transposed() } else { seed }, None);
                for rest in rests {
                    all.iter().try_for_each(|canvas| canvas.complete(rest, make))?;
                }
            }
        }
        Ok(())
    }

    /// The value of a shape, by those of its options. `None` as soon as one of them shows that it is
    /// neither `wanted` nor the negative of that. The arena must have the tables' values.
    pub fn value(
        &self,
        arena: &mut Arena,
        shape: &Shape,
        wanted: Option<Id>,
    ) -> Result<Option<Id>> {
        let mut open = wanted.map(|id| vec![id, arena.neg(id)]);
        let mut moves = Vec::new();
        for (side, way) in [(LEFT, Player::Vertical), (RIGHT, Player::Horizontal)] {
            moves.extend(shape.without(way, 2).map(|regions| (side, Vec::from_iter(regions))));
        }
        // Small regions are the quickest to read.
        moves.sort_by_cached_key(|it| it.1.iter().map(Shape::cells).max());
        let mut options = [Options::new(), Options::new()];
        for (side, regions) in moves {
            let mut option = Id::ZERO;
            for region in regions {
                let place = self.tables.place_of_shape(&region.canonical(), Need::Value)?;
                let place = place.filter(|place| place.set == self.set);
                let place = place.ok_or_else(|| Error::not_covered("the tables lack an option"))?;
                let id = self.tables.id_at(place)?;
                option = arena.add(option, arena.neg_if(place.transposed, id))?;
            }
            options[side].push(option);
            if let Some(open) = &mut open {
                for nth in (0..open.len()).rev() {
                    if arena.prefers(side, option, open[nth])? {
                        open.remove(nth);
                    }
                }
                if open.is_empty() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(arena.game([&options[LEFT], &options[RIGHT]])?))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::ops::ControlFlow;

    use super::*;
    use crate::index::build_layers;

    /// No region that a test can reach is hotter than 2, so this takes smaller tables and lower bars.
    #[test]
    fn pivots_lead_to_every_region_that_is_hotter_than_its_followers() {
        let folder = tempfile::tempdir().unwrap();
        crate::Generation::cells(Game::Domineering, 12).run(&folder, &()).unwrap();
        let tables = Tablebase::open(&folder).unwrap();
        let seeds = Seeds { pieces: Pieces::new(&tables, 0), tables, set: 0, question: None };
        for (cells, eighths) in [(6, 8), (7, 8), (8, 10), (9, 10), (11, 12), (12, 12)] {
            let hotter = (Bound::Excluded(Dyadic::new(eighths, 3).unwrap()), Bound::Unbounded);
            let filter = Filter::new().cells(cells..=cells).temperature(hotter);
            let top = &build_layers(cells..=cells, TableSet::Cells.bounds())[0];
            let below = (TableSet::Cells, cells - 2);
            let sweeper = Sweeper::new(&seeds.tables, below, top, Purpose::Pivots, &()).unwrap();
            let mut test = Test::Pivots(sweeper.pivots(filter.window()).unwrap().into());
            let mut made = HashSet::new();
            for (size, layer) in (1..=cells - 2).zip(seeds.regions().layers()) {
                let slots = 0..layer.slices().unwrap().slots();
                let make = &mut |shape: Shape| {
                    assert_eq!(shape.cells(), cells);
                    made.insert(shape.canonical().shape);
                    Ok(())
                };
                seeds.grow(&mut test, (size, slots), cells, make).unwrap();
            }
            let mut hot = Vec::new();
            let each = |found: &mut crate::Found| {
                hot.push(Shape::of_region(&found.position()?).unwrap().shape);
                Ok::<_, Error>(ControlFlow::Continue(()))
            };
            seeds.tables.find(&filter, &(), each).unwrap();
            assert!(!hot.is_empty() && hot.iter().all(|shape| made.contains(shape)), "{cells}");
            assert!(cells < 11 || (made.len() as u64) < top.slots() / 3, "{}", made.len());
        }
    }
}
