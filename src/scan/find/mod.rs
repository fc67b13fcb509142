//! Search by value: filter the dictionary, scan the slots' ids in parallel, unrank only the hits.
//!
//! Hits come in slot order whatever the number of threads, a bounded batch at a time.

mod filter;
mod found;
mod group;
mod kind;
mod positions;
mod wanted;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::{Bound, ControlFlow, Range, RangeBounds};

use rayon::prelude::*;

pub use filter::Filter;
pub use found::Found;
use found::{TRANSPOSE, image};
pub use group::Grouping;
use group::Groups;
pub use kind::ValueKind;
use wanted::Wanted;

use crate::error::{Error, Result};
use crate::index::Extent;
use crate::progress::Progress;
use crate::reach::is_reachable;
use crate::shape::Shape;
use crate::table::{ALIAS, SPAN, TableSet};
use crate::tablebase::{Layer, RegionSet, Tablebase, Workspace};
use crate::value::{Budget, Dyadic, Id};

/// The spans that are scanned together, before their hits are handed on.
const BATCH: u64 = 32;

/// One orientation of a slot's shape, and the value of that orientation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hit {
    cells: u32,
    slot: u64,
    symmetry: u8,
    id: Id,
    /// The value of the transpose, if that could stand for the shape as well; else `id`.
    turned: Id,
}

impl Hit {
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

impl Tablebase {
    /// Hands `each` the regions that match `filter`, smallest first, until it breaks.
    ///
    /// The order depends only on the tables. Memory is a byte for each value in their dictionary
    /// and a bounded amount besides, however many regions match.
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
    /// in question; [`Error::Damaged`]; [`Error::Interrupted`]; and the first error of `each`.
    pub fn find<E: From<Error>>(
        &self,
        filter: &Filter,
        progress: &dyn Progress,
        mut each: impl FnMut(&mut Found) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let (set, most) = self.set_for(filter)?;
        let scan = Scan { tables: self, set, most, progress };
        let (mut space, mut ending) = (Workspace::new(Budget::UNLIMITED), Ok(()));
        let search = |visit: &mut Visitor| match filter.hottest {
            Some(count) => scan.hottest(filter, count, visit),
            None => scan.run(filter, visit),
        };
        let mut give = |space: &mut Workspace, hit, count| {
            each(&mut Found { tables: self, set, hit, count, space }).unwrap_or_else(|error| {
                ending = Err(error);
                ControlFlow::Break(())
            })
        };
        match filter.by.map(Groups::new) {
            None => search(&mut |hit| Ok(give(&mut space, hit, 1)))?,
            Some(mut groups) => {
                search(&mut |hit| {
                    groups.add(&mut Found { tables: self, set, hit, count: 1, space: &mut space })
                })?;
                let _ =
                    groups.into_sorted().try_for_each(|(hit, count)| give(&mut space, hit, count));
            }
        }
        ending
    }

    /// The region set that has every shape which `filter` could match, and their largest size.
    fn set_for(&self, filter: &Filter) -> Result<(usize, u32)> {
        self.game().piece()?;
        let area = filter.board.map(|(rows, columns)| rows.saturating_mul(columns));
        let most = filter.most_cells.into_iter().chain(area).min();
        let most = most.unwrap_or(self.cells().max(filter.least_cells).max(1));
        let board = filter.board.map(|(rows, columns)| TableSet::Board { rows, columns });
        let (width, height) = board.unwrap_or(TableSet::Cells).bounds();
        let covers = |regions: &RegionSet| {
            let bounds = regions.set.bounds();
            // A board's tables stand in only for a search that names a board.
            let fits = bounds.0 >= width.min(most) && bounds.1 >= height.min(most);
            fits && regions.cells() >= most && (board.is_some() || regions.set == TableSet::Cells)
        };
        let with_values = |regions: &RegionSet| covers(regions) && regions.has_values;
        let set = self.0.regions.iter().position(with_values);
        let set = set.or_else(|| self.0.regions.iter().position(covers)).ok_or_else(|| {
            let what = match (board, filter.most_cells) {
                (Some(board), None) => format!("the board {board}, with no limit on cells,"),
                (Some(board), _) => format!("a size of {most} cells on the board {board}"),
                (None, None) if most <= 1 => "every region".into(),
                (None, _) => format!("a size of {most} cells"),
            };
            self.lacks_regions(&what, board.unwrap_or(TableSet::Cells), most, false)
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

    fn run(&self, filter: &Filter, visit: &mut Visitor) -> Result<()> {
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
                self.scan_layer(filter, cells, layer, &mut wanted, visit)
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn scan_layer(
        &self,
        filter: &Filter,
        cells: u32,
        layer: &Layer,
        wanted: &mut Wanted,
        visit: &mut Visitor,
    ) -> Result<ControlFlow<()>> {
        self.progress.stage(&format!("{cells} cells"), layer.slices()?.slots());
        for slice in layer.slices()?.all() {
            let Extent { width, height, .. } = slice.extent;
            let (rows, columns) = filter.board.unwrap_or((height, height));
            let fits = [height <= rows && width <= columns, width <= rows && height <= columns];
            for start in slice.slots.clone().step_by((BATCH * SPAN) as usize) {
                let slots = start..slice.slots.end.min(start + BATCH * SPAN);
                self.progress.step(slots.end - slots.start)?;
                for (slot, id) in self.matches(cells, slots, fits, wanted)?.into_iter().flatten() {
                    let stored = Hit { cells, slot, symmetry: 0, id, turned: id };
                    let flow = if filter.every_orientation || filter.distinct {
                        self.orient(filter, stored, fits, wanted, visit)?
                    } else {
                        let ways = wanted.ways(id);
                        let transposed = !(ways[0] & fits[0]);
                        let symmetry = u8::from(transposed) * TRANSPOSE;
                        let [id, turned] =
                            [transposed, ways[1] & fits[1]].map(|way| wanted.turned(id, way));
                        visit(Hit { symmetry, id, turned, ..stored })?
                    };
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
            if !wanted.filter.reachable {
                return Ok(hits.collect());
            }
            let arises = |(slot, id)| {
                let rows = Hit { cells, slot, symmetry: 0, id, turned: id }.rows(self.regions());
                rows.map(|rows| is_reachable(&rows).then_some((slot, id))).transpose()
            };
            hits.filter_map(arises).collect()
        };
        (slots.start / SPAN..slots.end.div_ceil(SPAN)).into_par_iter().map(scan).collect()
    }

    /// Visits the orientations of a stored shape, for a filter that may ask for several.
    fn orient(
        &self,
        filter: &Filter,
        stored: Hit,
        fits: [bool; 2],
        wanted: &mut Wanted,
        visit: &mut Visitor,
    ) -> Result<ControlFlow<()>> {
        let every = !filter.distinct;
        let rows = if every { stored.rows(self.regions())? } else { Vec::new() };
        let (ways, mut seen) = (wanted.ways(stored.id), Vec::new());
        for symmetry in (0..8).step_by(if every { 1 } else { TRANSPOSE.into() }) {
            let transposed = symmetry & TRANSPOSE != 0;
            let id = wanted.turned(stored.id, transposed);
            let way = usize::from(transposed);
            if !(ways[way] && fits[way]) || (filter.distinct && !wanted.take(id)) {
                continue;
            }
            if every {
                let image = image(&rows, symmetry);
                if seen.contains(&image) {
                    continue;
                }
                seen.push(image);
            }
            let flow = visit(Hit { symmetry, id, turned: id, ..stored })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The census tells how low a floor on temperature should let `count` shapes through. If the
    /// other conditions leave too few above it, the floor drops and the scan runs again.
    fn hottest(&self, filter: &Filter, count: usize, visit: &mut Visitor) -> Result<()> {
        let mut temperatures = BTreeMap::<Dyadic, u64>::new();
        let layers = (1..=self.most).zip(self.regions().layers());
        for (_, layer) in layers.filter(|&(cells, _)| cells >= filter.least_cells) {
            for (temperature, shapes) in layer.values()?.census()?.temperatures {
                let total = temperatures.entry(temperature).or_default();
                *total = total.saturating_add(shapes);
            }
        }
        temperatures.retain(|temperature, _| filter.temperature.contains(temperature));
        let (mut best, mut above, mut enough) = (BinaryHeap::new(), 0_u64, count as u64);
        while let Some((floor, shapes)) = temperatures.pop_last() {
            above = above.saturating_add(shapes);
            if above / 8 < enough && !temperatures.is_empty() {
                continue;
            }
            best.clear();
            let warm = filter.clone().temperature((Bound::Included(floor), filter.temperature.1));
            self.run(&warm, &mut |hit| {
                best.push((Reverse(self.tables.summary_of(self.set, hit.id)?.temperature()), hit));
                if best.len() > count {
                    best.pop();
                }
                Ok(ControlFlow::Continue(()))
            })?;
            if best.len() == count {
                break;
            }
            enough = above.saturating_mul(4);
        }
        for (_, hit) in best.into_sorted_vec() {
            if visit(hit)?.is_break() {
                break;
            }
        }
        Ok(())
    }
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
