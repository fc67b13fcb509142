//! Small stored regions, and the ways to put them around a vertical domino.

use std::sync::OnceLock;

use super::Hit;
use crate::error::Result;
use crate::shape::Shape;
use crate::table::{ALIAS, SPAN, cached};
use crate::tablebase::Tablebase;
use crate::value::Id;
use crate::vector::ones;

/// Regions of one size and value, in every orientation that has that value.
pub(super) struct Kind {
    pub cells: u32,
    pub id: Id,
    pub shapes: Vec<Shape>,
}

/// The kinds of a region set, each size read when it is first wanted.
pub(super) struct Pieces {
    tables: Tablebase,
    set: usize,
    sizes: Vec<OnceLock<Vec<Kind>>>,
}

impl Pieces {
    pub fn new(tables: &Tablebase, set: usize) -> Self {
        let sizes = Vec::from_iter(tables.0.regions[set].layers().iter().map(|_| OnceLock::new()));
        Self { tables: tables.clone(), set, sizes }
    }

    pub fn kinds(&self, cells: u32) -> Result<&[Kind]> {
        Ok(cached(&self.sizes[cells as usize - 1], || self.read(cells))?)
    }

    fn read(&self, cells: u32) -> Result<Vec<Kind>> {
        let (regions, cache) = (&self.tables.0.regions[self.set], &self.tables.0.cache);
        let values = regions.layers()[cells as usize - 1].values()?;
        let (mut all, mut ids) = (Vec::new(), vec![ALIAS; SPAN as usize]);
        for span in 0..values.spans() {
            let slots = (span * SPAN..).zip(&*values.read_slots(span, &mut ids)?);
            for (slot, &id) in slots.filter(|it| *it.1 != ALIAS) {
                let shape = Shape::from_rows(Hit::new(cells, slot, id).rows(regions)?);
                let negative = Id(id.0 ^ u32::from(!regions.facts(id, cache)?.is_own_negative));
                for (id, shape) in [(negative, shape.transposed()), (id, shape)] {
                    let (rows, spare) = (shape.rows(), 64 - shape.width());
                    let mirror = Vec::from_iter(rows.iter().map(|row| row.reverse_bits() >> spare));
                    for rows in [rows.to_vec(), mirror] {
                        all.push((id, Vec::from_iter(rows.iter().rev().copied())));
                        all.push((id, rows));
                    }
                }
            }
        }
        all.sort_unstable();
        all.dedup();
        let kinds = all.chunk_by(|a, b| a.0 == b.0).map(|same| {
            let shapes = same.iter().map(|it| Shape::from_rows(it.1.iter().copied()));
            Kind { cells, id: same[0].0, shapes: shapes.collect() }
        });
        Ok(kinds.collect())
    }
}

/// The row and column of the domino's upper cell. No region reaches from there to an edge.
const MIDDLE: u32 = 31;
/// The squares beside the domino, and then those at its ends.
const AROUND: [[u32; 2]; 6] = [
    [MIDDLE, MIDDLE - 1],
    [MIDDLE, MIDDLE + 1],
    [MIDDLE + 1, MIDDLE - 1],
    [MIDDLE + 1, MIDDLE + 1],
    [MIDDLE - 1, MIDDLE],
    [MIDDLE + 2, MIDDLE],
];
/// The two squares of one side are neighbours, so no more regions than this can touch the domino.
pub(super) const MOST_PIECES: usize = 4;

/// Takes each shape that is made.
pub(super) type Maker<'a> = dyn FnMut(Shape) -> Result<()> + 'a;

/// The domino, and regions that touch it and not each other.
#[derive(Clone)]
pub(super) struct Canvas {
    cells: [u64; 64],
    /// Where no further region may be.
    barred: [u64; 64],
}

impl Canvas {
    /// Every way to put a region at the domino: anywhere, or with this cell beside it.
    pub fn seeded(seed: &Shape, pivot: Option<[u32; 2]>) -> Vec<Self> {
        let mut cells = [0; 64];
        cells[MIDDLE as usize..][..2].fill(1 << MIDDLE);
        let bare = Self { cells, barred: cells };
        match pivot {
            Some(cell) => AROUND[..4].iter().filter_map(|&at| bare.with(seed, cell, at)).collect(),
            None => bare.placings(seed).collect(),
        }
    }

    /// The same with a region whose `cell` is `at` a square, if it has room.
    fn with(&self, piece: &Shape, cell: [u32; 2], at: [u32; 2]) -> Option<Self> {
        let (top, left) = ((at[0] - cell[0]) as usize, at[1] - cell[1]);
        let rows = (top..).zip(piece.rows().iter().map(|row| row << left));
        rows.clone().all(|(nth, row)| self.barred[nth] & row == 0).then(|| {
            let mut next = self.clone();
            for (nth, row) in rows {
                next.cells[nth] |= row;
                next.barred[nth - 1] |= row;
                next.barred[nth] |= row | row << 1 | row >> 1;
                next.barred[nth + 1] |= row;
            }
            next
        })
    }

    /// Each comes once, for the first square around the domino that the region covers.
    fn placings(&self, piece: &Shape) -> impl Iterator<Item = Self> {
        let has = |rows: &[u64; 64], [row, column]: [u32; 2]| rows[row as usize] >> column & 1 == 1;
        let open = (0..AROUND.len()).filter(move |&nth| !has(&self.barred, AROUND[nth]));
        open.flat_map(move |nth| {
            let rows = (0..).zip(piece.rows());
            let cells = rows.flat_map(|(row, &cells)| ones(cells).map(move |column| [row, column]));
            cells.filter_map(move |cell| self.with(piece, cell, AROUND[nth])).filter(move |next| {
                AROUND[..nth].iter().all(|&at| has(&next.cells, at) == has(&self.cells, at))
            })
        })
    }

    /// Makes every shape that has one more region of each of these kinds.
    pub fn complete(&self, kinds: &[&Kind], make: &mut Maker) -> Result<()> {
        let Some((kind, others)) = kinds.split_first() else {
            return make(Shape::from_rows(self.cells));
        };
        let mut placings = kind.shapes.iter().flat_map(|piece| self.placings(piece));
        placings.try_for_each(|next| next.complete(others, make))
    }

    /// Makes every shape that has `cells` more cells, in regions of up to `most`.
    pub fn fill(&self, pieces: &Pieces, cells: u32, most: u32, make: &mut Maker) -> Result<()> {
        if cells == 0 {
            return self.complete(&[], make);
        }
        for size in cells.div_ceil(MOST_PIECES as u32 - 1)..=most.min(cells) {
            let all = pieces.kinds(size)?.iter().flat_map(|kind| &kind.shapes);
            let mut placings = all.flat_map(|piece| self.placings(piece));
            placings.try_for_each(|next| next.fill(pieces, cells - size, size, make))?;
        }
        Ok(())
    }
}
