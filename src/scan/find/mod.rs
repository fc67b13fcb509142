//! Search by value: filter the dictionary, scan the slots' ids in parallel, unrank only the hits.
//!
//! Hits come in slot order whatever the number of threads, a bounded batch at a time.

mod arms;
mod filter;
mod found;
mod group;
mod grow;
mod kind;
mod listed;
#[cfg(feature = "generate")]
mod loaded;
mod outline;
#[cfg(feature = "generate")]
mod pieces;
mod positions;
#[cfg(feature = "generate")]
mod seeds;
#[cfg(feature = "generate")]
mod steps;
#[cfg(feature = "generate")]
mod sweep;
mod wanted;
#[cfg(feature = "generate")]
mod witness;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::{Bound, ControlFlow, Range, RangeBounds};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use filter::Filter;
pub use found::Found;
use found::Origin;
pub use group::Grouping;
use group::Groups;
use grow::Grown;
pub use kind::ValueKind;
use wanted::Wanted;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::shape::Shape;
use crate::table::{ALIAS, SPAN, TableSet};
use crate::tablebase::{Layer, RegionSet, Tablebase};
use crate::value::{Dyadic, Id};

/// The spans that are scanned together, before their hits are handed on.
const BATCH: u64 = 32;

/// One orientation of a shape, and the value of that orientation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hit {
    cells: u32,
    /// In its layer, or else its place in a list.
    slot: u64,
    symmetry: u8,
    id: Id,
    /// The value of the transpose, if that could stand for the shape as well; else `id`.
    turned: Id,
}

impl Hit {
    #[inline]
    fn new(cells: u32, slot: u64, id: Id) -> Self {
        Self { cells, slot, symmetry: 0, id, turned: id }
    }

    /// The rows of the shape as it is stored.
    fn rows(&self, regions: &RegionSet) -> Result<Vec<u64>> {
        let layer = &regions.layers()[self.cells as usize - 1];
        let (index, slices) = (layer.index()?, layer.slices()?.all());
        let rows = match slices.get(slices.partition_point(|slice| slice.slots.end <= self.slot)) {
            Some(slice) => index.automaton(slice)?.unrank(self.slot - slice.slots.start),
            None => None,
        };
        Ok(rows.ok_or_else(|| index.damaged("a slot has no shape"))?.collect())
    }
}

/// Takes each hit, and may end the scan.
type Visitor<'a> = dyn FnMut(Hit) -> Result<ControlFlow<()>> + 'a;
/// Visits its hits.
type Search<'a> = dyn FnMut(&mut Visitor) -> Result<()> + 'a;

impl Tablebase {
    /// Hands `each` the regions that match `filter`, smallest first, until it breaks.
    ///
    /// The order depends only on the tables. Memory is a byte for each value in their dictionary
    /// and a bounded amount besides, however many regions match, unless it sweeps or grows.
    ///
    /// ```no_run
    /// use std::ops::ControlFlow;
    ///
    /// let tablebase = domtb::Tablebase::open("tables")?;
    /// let filter = domtb::Filter::new().value("*2".parse()?);
    /// tablebase.find(&filter, &(), |found| {
    ///     println!("a smallest region worth *2: {}", found.position()?);
    ///     Ok::<_, domtb::Error>(ControlFlow::Break(()))
    /// })?;
    /// # Ok::<(), domtb::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotCovered`], before any region is given, unless one table set has all the regions
    /// in question; [`Error::Invalid`] or [`Error::Limit`] for a region that cannot be grown;
    /// [`Error::Damaged`]; [`Error::Interrupted`]; and the first error of `each`.
    pub fn find<E: From<Error>>(
        &self,
        filter: &Filter,
        progress: &dyn Progress,
        each: impl FnMut(&mut Found) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        if let Some(grow) = &filter.grow {
            if filter.sweep {
                return Err(Error::invalid("a search sweeps or grows, and not both").into());
            }
            let (grown, arena) = Grown::new(self, filter, grow, progress)?;
            let origin = Origin::computed(self, &grown, arena);
            let run = &mut |filter: &Filter, visit: &mut Visitor| {
                grown.run(filter, &origin, progress, visit)
            };
            return deliver(filter, &origin, each, &mut |visit| {
                hottest(filter, &origin, BTreeMap::new(), run, visit)
            });
        }
        let (set, most) = self.set_for(filter)?;
        let (scan, origin) =
            (Scan { tables: self, set, most, progress }, Origin::stored(self, set));
        let census = scan.temperatures(filter)?;
        #[cfg(feature = "generate")]
        if let Some(swept) = sweep::Swept::new(self, set, filter, most)? {
            let loaded = swept.load(filter, progress)?;
            let origin = origin.extended(&swept, loaded.sweeper.arena());
            let run = &mut |filter: &Filter, visit: &mut Visitor| match scan
                .run(filter, &origin, visit)?
            {
                Some(mut wanted) => swept.run((&loaded, &origin), &mut wanted, progress, visit),
                None => Ok(()),
            };
            return deliver(filter, &origin, each, &mut |visit| {
                hottest(filter, &origin, census.clone(), run, visit)
            });
        }
        let run =
            &mut |filter: &Filter, visit: &mut Visitor| scan.run(filter, &origin, visit).map(drop);
        deliver(filter, &origin, each, &mut |visit| {
            hottest(filter, &origin, census.clone(), run, visit)
        })
    }

    /// The region set that has every shape which `filter` could match, or that a sweep can go on
    /// from, and their largest size.
    fn set_for(&self, filter: &Filter) -> Result<(usize, u32)> {
        self.game().piece()?;
        let area = filter.board.map(|(rows, columns)| rows.saturating_mul(columns));
        let most = filter.most_cells.into_iter().chain(area).min();
        let past = if filter.sweep { 2 } else { 0 };
        let most = most.unwrap_or((self.cells() + past).max(filter.least_cells).max(1));
        let board = filter.board.map(|(rows, columns)| TableSet::Board { rows, columns });
        let (width, height) = board.unwrap_or(TableSet::Cells).bounds();
        let covers = |regions: &RegionSet| {
            let bounds = regions.set.bounds();
            // A board's tables stand in only for a search that names a board.
            let fits = bounds.0 >= width.min(most) && bounds.1 >= height.min(most);
            fits && regions.cells() + past * u32::from(regions.has_values) >= most
                && (board.is_some() || regions.set == TableSet::Cells)
        };
        let with_values = |regions: &RegionSet| covers(regions) && regions.has_values;
        let sets = self.0.regions.iter().enumerate().filter(|set| with_values(set.1));
        let set = sets.min_by_key(|set| most.saturating_sub(set.1.cells())).map(|set| set.0);
        let set = set.or_else(|| self.0.regions.iter().position(covers)).ok_or_else(|| {
            let what = match (board, filter.most_cells) {
                (Some(board), None) => format!("the board {board}, with no limit on cells,"),
                (Some(board), _) => format!("a size of {most} cells on the board {board}"),
                (None, _) if filter.sweep => format!("a sweep of {most} cells"),
                (None, None) if most <= 1 => "every region".into(),
                (None, _) => format!("a size of {most} cells"),
            };
            self.lacks_regions(
                &what,
                board.unwrap_or(TableSet::Cells),
                most.saturating_sub(past).max(1),
                false,
            )
        })?;
        let regions = &self.0.regions[set];
        if !regions.has_values && !filter.needs_only_outcomes() {
            return Err(self.only_outcomes(regions.set));
        }
        Ok((set, most))
    }
}

struct Scan<'a> {
    tables: &'a Tablebase,
    set: usize,
    most: u32,
    progress: &'a dyn Progress,
}

impl Scan<'_> {
    fn regions(&self) -> &RegionSet {
        &self.tables.0.regions[self.set]
    }

    /// Gives what is still wanted at the end of the tables, unless a visit has ended the search.
    fn run<'a>(
        &self,
        filter: &'a Filter,
        origin: &Origin,
        visit: &mut Visitor,
    ) -> Result<Option<Wanted<'a>>> {
        let has_values = self.regions().has_values;
        let mut wanted = if has_values { Wanted::new(filter)? } else { Wanted::outcomes(filter) };
        for (cells, layer) in (1..=self.most).zip(self.regions().layers()) {
            let file = if has_values { &layer.values()?.file } else { layer.outcomes()? };
            let flow = file.scanning(|| {
                if has_values {
                    wanted.extend(self.tables, self.set, layer.values()?, self.progress)?;
                }
                if cells < filter.least_cells || !wanted.any {
                    return Ok(ControlFlow::Continue(()));
                }
                self.scan_layer(origin, cells, layer, &mut wanted, visit)
            })?;
            if flow.is_break() {
                return Ok(None);
            }
        }
        Ok(Some(wanted))
    }

    fn scan_layer(
        &self,
        origin: &Origin,
        cells: u32,
        layer: &Layer,
        wanted: &mut Wanted,
        visit: &mut Visitor,
    ) -> Result<ControlFlow<()>> {
        self.progress.stage(&format!("{cells} cells"), layer.slices()?.slots());
        for slice in layer.slices()?.all() {
            let fits = wanted.filter.fits(slice.extent.height, slice.extent.width);
            for start in slice.slots.clone().step_by((BATCH * SPAN) as usize) {
                let slots = start..slice.slots.end.min(start + BATCH * SPAN);
                self.progress.step(slots.end - slots.start)?;
                for (slot, id) in self.matches(cells, slots, fits, wanted)?.into_iter().flatten() {
                    let flow = wanted.offer(origin, Hit::new(cells, slot, id), fits, visit)?;
                    if flow.is_break() {
                        return Ok(flow);
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// For each span, those of `slots` that match in a way that fits, with their ids.
    fn matches(
        &self,
        cells: u32,
        slots: Range<u64>,
        fits: [bool; 2],
        wanted: &Wanted,
    ) -> Result<Vec<Vec<(u64, Id)>>> {
        if fits == [false; 2] {
            return Ok(Vec::new());
        }
        let layer = &self.regions().layers()[cells as usize - 1];
        let scan = |span| {
            let mut ids = vec![ALIAS; SPAN as usize];
            match self.regions().has_values {
                true => _ = layer.values()?.read_slots(span, &mut ids)?,
                false => outcomes_as_ids(layer, span, &mut ids)?,
            }
            let is_hit = |(slot, id): &(u64, Id)| {
                let ways = wanted.ways(*id);
                (ways[0] & fits[0] | ways[1] & fits[1]) && slots.contains(slot)
            };
            let hits = (span * SPAN..).zip(ids).filter(is_hit);
            let outline = &wanted.filter.outline;
            if outline.is_open() {
                return Ok(hits.collect());
            }
            let admitted = |(slot, id)| {
                let rows = Hit::new(cells, slot, id).rows(self.regions());
                rows.map(|rows| outline.admits(&rows).then_some((slot, id))).transpose()
            };
            hits.filter_map(admitted).collect()
        };
        (slots.start / SPAN..slots.end.div_ceil(SPAN)).into_par_iter().map(scan).collect()
    }

    /// For a search of the hottest, how many shapes have each temperature. The top layer stands in
    /// for those past it.
    fn temperatures(&self, filter: &Filter) -> Result<BTreeMap<Dyadic, u64>> {
        let (mut temperatures, least) =
            (BTreeMap::new(), filter.least_cells.min(self.regions().cells()));
        let layers = (1..=self.most).zip(self.regions().layers());
        for (_, layer) in layers.filter(|&(cells, _)| cells >= least && filter.hottest.is_some()) {
            for (temperature, shapes) in layer.values()?.census()?.temperatures {
                let total: &mut u64 = temperatures.entry(temperature).or_default();
                *total = total.saturating_add(shapes);
            }
        }
        temperatures.retain(|temperature, _| filter.temperature.contains(temperature));
        Ok(temperatures)
    }
}

/// Runs a search, and keeps only its hottest hits if the filter says so.
///
/// The `census` tells how low a floor on temperature should let enough shapes through. If the other
/// conditions leave too few above it, the floor drops and the search runs again, at last with none.
fn hottest(
    filter: &Filter,
    origin: &Origin,
    mut census: BTreeMap<Dyadic, u64>,
    run: &mut dyn FnMut(&Filter, &mut Visitor) -> Result<()>,
    visit: &mut Visitor,
) -> Result<()> {
    let Some(count) = filter.hottest else { return run(filter, visit) };
    let (mut above, mut enough) = (0_u64, count as u64);
    loop {
        let floor = census.pop_last().filter(|_| !census.is_empty());
        above = above.saturating_add(floor.map_or(0, |floor| floor.1));
        if above / 8 < enough && floor.is_some() {
            continue;
        }
        let least = floor.map_or(filter.temperature.0, |floor| Bound::Included(floor.0));
        let warm = filter.clone().temperature((least, filter.temperature.1));
        let rank = |hit| Ok(Reverse(origin.summary(hit)?.temperature()));
        let best = least_hits(count, rank, &mut |visit| run(&warm, visit))?;
        if best.len() == count || floor.is_none() {
            return replay(best, visit);
        }
        enough = above.saturating_mul(4);
    }
}

/// The first `count` hits of a search in the order of their ranks.
fn least_hits<T: Ord>(
    count: usize,
    rank: impl Fn(Hit) -> Result<T>,
    search: &mut Search,
) -> Result<Vec<Hit>> {
    let mut best = BinaryHeap::new();
    search(&mut |hit| {
        let ranked = (rank(hit)?, hit);
        if best.len() < count {
            best.push(ranked);
        } else if let Some(mut worst) = best.peek_mut().filter(|worst| ranked < **worst) {
            *worst = ranked;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(best.into_sorted_vec().into_iter().map(|ranked| ranked.1).collect())
}

fn replay(hits: Vec<Hit>, visit: &mut Visitor) -> Result<()> {
    for hit in hits {
        if visit(hit)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Hands on the hits of a search: all or a sample, alone or in groups.
fn deliver<E: From<Error>>(
    filter: &Filter,
    origin: &Origin,
    mut each: impl FnMut(&mut Found) -> Result<ControlFlow<()>, E>,
    search: &mut Search,
) -> Result<(), E> {
    let mut drawn = |visit: &mut Visitor| {
        let Some((count, seed)) = filter.sample else { return search(visit) };
        // Each hit draws a lot, and the least lots win. So a sample is the start of a larger one.
        let lot = |hit: Hit| {
            let name =
                u128::from(hit.slot) << 64 | u128::from(hit.cells) << 8 | u128::from(hit.symmetry);
            Ok(xxh3_64_with_seed(&name.to_le_bytes(), seed))
        };
        replay(least_hits(count, lot, search)?, visit)
    };
    let mut ending = Ok(());
    let mut give = |hit, count| {
        each(&mut Found { origin, hit, count }).unwrap_or_else(|error| {
            ending = Err(error);
            ControlFlow::Break(())
        })
    };
    match filter.by.map(Groups::new) {
        None => drawn(&mut |hit| Ok(give(hit, 1)))?,
        Some(mut groups) => {
            drawn(&mut |hit| groups.add(&mut Found { origin, hit, count: 1 }))?;
            let _ = groups.into_sorted().try_for_each(|(hit, count)| give(hit, count));
        }
    }
    ending
}

/// Sets the `ids` of a span's regions to those of [`Wanted::outcomes`]. Only its shape tells an alias.
fn outcomes_as_ids(layer: &Layer, span: u64, ids: &mut [Id]) -> Result<()> {
    let (index, packed) = (layer.index()?, layer.outcomes()?.read_outcomes(span, <[u8]>::to_vec)?);
    for (slice, ranks) in layer.slices()?.covering(span * SPAN..(span + 1) * SPAN) {
        for rank in ranks {
            let rows = index.automaton(slice)?.unrank(rank);
            let shape = Shape::from_rows(rows.ok_or_else(|| index.damaged("a slot has no shape"))?);
            let nth = ((slice.slots.start + rank) % SPAN) as usize;
            if shape.canonical().shape == shape {
                ids[nth] = Wanted::OUTCOME_IDS[usize::from(packed[nth / 4] >> (nth % 4 * 2) & 3)];
            }
        }
    }
    Ok(())
}
