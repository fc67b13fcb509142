//! One thread's walk over slots: it turns them into shapes, skips the aliases, and has the rest
//! evaluated in batches.

use std::ops::Range;

use super::evaluate::Evaluator;
use super::lower::Lower;
use super::ruleset::{Ruleset, Working};
use super::twins::Twins;
use crate::error::Result;
use crate::index::{Automaton, Extent, Slice, Slices, Walk};
use crate::scratch::Scratch;
use crate::shape::{Bits, Wide};
use crate::shape::{Shape, Tile, Tower, bytes};
use crate::value::Arena;
use crate::vector::vectorised;

/// Enough shapes for reads to overlap, and few enough for the stages' lists to stay in cache.
const BATCH: usize = 256;

/// The contents of a range of slots.
#[derive(Default)]
pub(super) struct Filled {
    /// For each slot, how many orientations its shape has. That is 0 for an alias.
    pub images: Scratch<u8>,
    /// The values of the slots that are not aliases.
    pub values: Scratch<Working>,
}

pub(super) struct Worker<'a, R> {
    pub arena: Arena,
    /// For the part in hand: for each value, its place in the palette, or 0.
    pub places: Vec<u32>,
    narrow: Stages<'a, u64, R>,
    middle: Stages<'a, u128, R>,
    wide: Stages<'a, Wide, R>,
}

impl<'a, R: Ruleset> Worker<'a, R> {
    pub fn new(lower: &'a Lower) -> Self {
        Self {
            arena: Arena::above(lower.store.clone()),
            places: Vec::new(),
            narrow: Stages::new(lower),
            middle: Stages::new(lower),
            wide: Stages::new(lower),
        }
    }

    /// Sets `filled` to the contents of these slots of a layer.
    pub fn fill(
        &mut self,
        layer: &'a Slices<Automaton>,
        slots: Range<u64>,
        filled: &mut Filled,
    ) -> Result<()> {
        filled.images.sized(0);
        filled.values.sized(0);
        let arena = &mut self.arena;
        for (slice, ranks) in layer.covering(slots) {
            // The last row needs no guard.
            match slice.extent.height * (slice.extent.width + 1) - 1 {
                ..=64 => self.narrow.fill(arena, slice, ranks, filled)?,
                65..=128 => self.middle.fill(arena, slice, ranks, filled)?,
                _ => self.wide.fill(arena, slice, ranks, filled)?,
            }
        }
        Ok(())
    }
}

/// What a worker keeps for one kind of bitboard.
struct Stages<'a, B: Bits, R> {
    walk: Option<Walk<'a, B>>,
    twins: Twins<B>,
    evaluator: Evaluator<'a, B, R>,
    /// The shapes of all slots, then without the aliases, then without the twins.
    all: Scratch<B>,
    shapes: Scratch<B>,
    firsts: Scratch<B>,
    found: Scratch<Working>,
}

impl<'a, B: Bits, R: Ruleset> Stages<'a, B, R> {
    fn new(lower: &'a Lower) -> Self {
        let (twins, all, shapes, firsts, found) = Default::default();
        Self { walk: None, twins, evaluator: Evaluator::new(lower), all, shapes, firsts, found }
    }

    /// Adds these ranks of a slice to `filled`.
    #[inline(never)]
    fn fill(
        &mut self,
        arena: &mut Arena,
        slice: &'a Slice<Automaton>,
        ranks: Range<u64>,
        filled: &mut Filled,
    ) -> Result<()> {
        let stride = slice.extent.width + 1;
        self.walk.take_if(|walk| !walk.is_over(&slice.data));
        let all = self.all.sized((ranks.end - ranks.start) as usize);
        self.walk.get_or_insert_with(|| Walk::new(&slice.data, stride)).fill(ranks.start, all);
        let images = filled.images.more(all.len());
        count_orientations(slice.extent, all, images);
        let shapes = self.shapes.select(all.iter().zip(images).map(|(&shape, n)| (shape, *n != 0)));

        self.twins.begin(stride, slice.data.slots());
        self.evaluator.begin(stride);
        for shapes in shapes.chunks(BATCH) {
            let values = filled.values.more(shapes.len());
            if R::PIECE != 2 {
                // Which way a loose end points matters to any piece but a domino.
                self.evaluator.evaluate(arena, shapes, values)?;
                continue;
            }
            self.twins.sift(shapes, &mut self.firsts, values);
            self.evaluator.evaluate(arena, &self.firsts, self.found.sized(self.firsts.len()))?;
            self.twins.resolve(&self.found, values);
        }
        Ok(())
    }
}

/// Sets `images` to how many orientations each of a slice's shapes has, or 0 for an alias.
#[inline(never)]
fn count_orientations<B: Bits>(extent: Extent, shapes: &[B], images: &mut [u8]) {
    let (Extent { height, width, .. }, stride) = (extent, extent.width + 1);
    let count = |canonical: bool, symmetries: u32| {
        // 8 over 1, 2, 4 or 8, in steps that vector units have.
        ((u32::from(canonical) * 8) >> (symmetries / 2 - symmetries / 8)) as u8
    };
    let all = shapes.iter().zip(images);
    vectorised(
        #[inline(always)]
        || {
            if height <= 8 && stride <= 8 {
                for (shape, images) in all {
                    let tile = Tile { bits: bytes(shape.low_word(), stride), height, width };
                    let oriented = tile.canonical();
                    *images = count(oriented.shape.bits == tile.bits, oriented.symmetries);
                }
                return;
            }
            let rows = |rows: Range<u32>, row: u64| {
                rows.fold(B::default(), |all, nth| all | B::from(row) << (nth * stride))
            };
            let (first_column, full) = (rows(0..height, 1), (1 << width) - 1);
            let [upper, lower] =
                [0..height / 2, height.div_ceil(2)..height].map(|half| rows(half, full));
            for (&shape, images) in all {
                // Unless there is a tie, the automaton has already chosen among the mirror images.
                let halves_tie = (shape & upper).count_ones() == (shape & lower).count_ones();
                let sides_tie = ((shape ^ shape >> (width - 1)) & first_column).is_empty();
                *images = if !halves_tie & !sides_tie & (height != width) {
                    8
                } else if height <= 16 && stride <= 8 {
                    let [upper, lower] = [shape, shape >> (8 * stride - 1) >> 1];
                    let [upper, lower] = [upper, lower].map(|rows| bytes(rows.low_word(), stride));
                    let tower = Tower::new(upper, lower);
                    let oriented = tower.canonical();
                    count(oriented.shape == tower, oriented.symmetries)
                } else {
                    let shape = Shape::from_rows(shape.rows(stride));
                    let oriented = shape.canonical();
                    count(oriented.shape == shape, oriented.symmetries)
                };
            }
        },
    );
}

#[cfg(test)]
#[path = "worker_tests.rs"]
mod tests;
