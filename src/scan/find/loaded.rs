//! A sweep's tables in memory, and the two ways from them to its matches: every shape, or seeds.

use std::cell::RefCell;
use std::ops::Range;

use super::Filter;
use super::seeds::{Seeds, Test};
use super::wanted::Wanted;
use super::witness::Witnesses;
use crate::error::Result;
use crate::generate::{ARENA_BYTES, Pass, Sweeper, Window};
use crate::index::{Automaton, Extent, Slices};
use crate::progress::Progress;
use crate::shape::Shape;
use crate::table::VALUE_SLOTS;
use crate::value::{Arena, Id};

/// One thread's way to the matches in a layer, from some slots of a part and the cells of those.
pub(super) type Finder<'a> = Box<dyn FnMut(u32, Range<u64>) -> Result<Vec<u64>> + 'a>;
/// Gives the values of some matches that are near each other.
pub(super) type Valuer<'a> = Box<dyn FnMut(&mut Arena, &[u64]) -> Result<Vec<(u64, Id)>> + 'a>;

/// What the threads of a sweep share.
pub(super) struct Loaded<'a> {
    pub sweeper: Sweeper,
    seeds: Option<&'a Seeds>,
    witnesses: Option<Witnesses<'a>>,
}

impl<'s> Loaded<'s> {
    /// For a sweep of up to this many cells.
    pub fn new(
        sweeper: Sweeper,
        seeds: Option<&'s Seeds>,
        cells: u32,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let witnesses = seeds.map(|seeds| seeds.witnesses(&sweeper, cells - 2, progress));
        Ok(Self { witnesses: witnesses.transpose()?.flatten(), seeds, sweeper })
    }

    pub fn finder<'a>(
        &'a self,
        filter: &'a Filter,
        layer: &'a Slices<Automaton>,
        progress: &'a dyn Progress,
    ) -> Finder<'a> {
        let Self { sweeper, seeds, witnesses } = self;
        let fresh = || (sweeper.arena(), Wanted::on_demand(filter));
        let (mut arena, mut wanted) = fresh();
        let pivots = || sweeper.pivots(filter.window()).map(|it| Test::Pivots(it.into()));
        let test = || witnesses.as_ref().map(Test::Witnesses).or_else(pivots);
        let Some((seeds, mut test)) = seeds.and_then(|it| Some((it, test()?))) else {
            let mut pass = sweeper.pass(layer, filter.window());
            return Box::new(move |_, slots| {
                if arena.bytes() > ARENA_BYTES {
                    (pass, (arena, wanted)) = (sweeper.pass(layer, filter.window()), fresh());
                }
                matching(filter, slots, &mut pass, &mut arena, &mut wanted)
            });
        };
        Box::new(move |size, slots| {
            let mut matches = Vec::new();
            seeds.grow(&mut test, (size, slots), cells_of(layer), &mut |shape| {
                progress.step(0)?;
                if arena.bytes() > ARENA_BYTES {
                    (arena, wanted) = fresh();
                }
                let target = wanted.target(&mut arena)?;
                if let Some(id) = seeds.value(&mut arena, &shape, target)?
                    && wanted.judge(&mut arena, id)?
                {
                    let shape = shape.canonical().shape;
                    matches.extend(
                        slot_of(layer, &shape).filter(|_| filter.outline.admits(shape.rows())),
                    );
                }
                Ok(())
            })?;
            Ok(matches)
        })
    }

    pub fn valuer<'a>(&'a self, layer: &'a Slices<Automaton>) -> Valuer<'a> {
        if let Some(seeds) = self.seeds {
            return Box::new(move |arena, slots| {
                let shapes = slots.iter().filter_map(|&slot| Some((slot, shape_at(layer, slot)?)));
                let values = shapes.map(|(slot, shape)| {
                    Ok(seeds.value(arena, &shape, None)?.map(|id| (slot, id)))
                });
                values.filter_map(Result::transpose).collect()
            });
        }
        let mut pass = self.sweeper.pass(layer, Window::ALL);
        Box::new(move |arena, slots| {
            let (first, mut is_match) = (slots[0], [false; VALUE_SLOTS as usize]);
            slots.iter().for_each(|slot| is_match[(slot - first) as usize] = true);
            let keep = |slot: u64, _: &[u64]| is_match[(slot - first) as usize];
            pass(arena, first..slots[slots.len() - 1] + 1, Some(&keep))
        })
    }
}

pub(super) fn cells_of(layer: &Slices<Automaton>) -> u32 {
    layer.all().first().map_or(0, |slice| slice.extent.cells)
}

pub(super) fn shape_at(layer: &Slices<Automaton>, slot: u64) -> Option<Shape> {
    let (slice, ranks) = layer.covering(slot..slot + 1).next()?;
    Some(Shape::from_rows(slice.data.unrank(ranks.start)?))
}

/// That of a canonical shape, unless the layer is a board's and has no room for it.
fn slot_of(layer: &Slices<Automaton>, shape: &Shape) -> Option<u64> {
    let slice = layer.find(Extent::of_shape(shape))?;
    Some(slice.slots.start + slice.data.rank(shape.rows().iter().copied())?)
}

/// The slots whose shapes match in some orientation.
fn matching(
    filter: &Filter,
    slots: Range<u64>,
    pass: &mut Pass,
    arena: &mut Arena,
    wanted: &mut Wanted,
) -> Result<Vec<u64>> {
    let (matches, needs_values) = (RefCell::new(Vec::new()), filter.needs_values());
    let keep = |slot, rows: &[u64]| {
        let is_kept = filter.outline.admits(rows);
        matches.borrow_mut().extend((is_kept && !needs_values).then_some(slot));
        is_kept && needs_values
    };
    let is_needed = !needs_values || !filter.outline.is_open();
    for (slot, id) in pass(arena, slots, if is_needed { Some(&keep) } else { None })? {
        matches.borrow_mut().extend(wanted.judge(arena, id)?.then_some(slot));
    }
    Ok(matches.into_inner())
}
