//! One thread's walk over slots: it turns them into shapes, skips the aliases, and has the rest
//! evaluated in batches. A shape with a cut goes by its classes, and any other by its moves.

use std::ops::Range;

use super::cuts::Cuts;
use super::evaluate::Evaluator;
use super::heat::Heats;
use super::joins::Joiner;
use super::lower::Lower;
use super::ruleset::{Ruleset, Working};
use super::sieve::{Sieve, Window};
use super::twins::Twins;
use crate::error::Result;
use crate::index::{Automaton, Extent, Slice, Slices, Walk};
use crate::scratch::{Picker, Scratch};
use crate::shape::{Bits, Wide};
use crate::shape::{Shape, Tile, Tower, bytes};
use crate::value::Arena;
use crate::vector::vectorised;

/// Enough shapes for reads to overlap, and few enough for the stages' lists to stay in cache.
const BATCH: usize = 256;

/// Whether to evaluate the shape with this slot and these rows.
pub(crate) type Keep<'a> = &'a dyn Fn(u64, &[u64]) -> bool;

/// The contents of a range of slots.
#[derive(Default)]
pub(super) struct Filled {
    /// For each slot, how many orientations its shape has. That is 0 for an alias, and for a shape
    /// that was ruled out.
    pub images: Scratch<u8>,
    /// The values of the other slots.
    pub values: Scratch<Working>,
}

pub(super) struct Worker<'a, R> {
    pub arena: Arena,
    /// For the part in hand: for each value, its place in the palette, or 0.
    pub places: Vec<u32>,
    joiner: Joiner<'a, R>,
    narrow: Stages<'a, u64, R>,
    middle: Stages<'a, u128, R>,
    wide: Stages<'a, Wide, R>,
}

impl<'a, R: Ruleset> Worker<'a, R> {
    pub fn new(lower: &'a Lower) -> Self {
        Self::sieving(lower, None)
    }

    /// One that skips what cannot be in a window.
    pub fn sieving(lower: &'a Lower, sieve: Option<(&'a Heats, Window)>) -> Self {
        Self {
            arena: Arena::above(lower.store.clone()),
            places: Vec::new(),
            joiner: Joiner::new(&lower.catalogue),
            narrow: Stages::new(lower, sieve),
            middle: Stages::new(lower, sieve),
            wide: Stages::new(lower, sieve),
        }
    }

    /// Sets `filled` to the contents of these slots of a layer.
    pub fn fill(
        &mut self,
        layer: &'a Slices<Automaton>,
        slots: Range<u64>,
        keep: Option<Keep>,
        filled: &mut Filled,
    ) -> Result<()> {
        filled.images.sized(0);
        filled.values.sized(0);
        let (arena, joiner) = (&mut self.arena, &mut self.joiner);
        joiner.begin(arena, layer.slots())?;
        for (slice, ranks) in layer.covering(slots) {
            match slice.extent.bits() {
                ..=64 => self.narrow.fill(arena, joiner, (slice, ranks), keep, filled)?,
                65..=128 => self.middle.fill(arena, joiner, (slice, ranks), keep, filled)?,
                _ => self.wide.fill(arena, joiner, (slice, ranks), keep, filled)?,
            }
        }
        Ok(())
    }
}

/// What a worker keeps for one kind of bitboard.
struct Stages<'a, B: Bits, R> {
    walk: Option<Walk<'a, B>>,
    sieve: Option<(Sieve<'a, B>, Window)>,
    /// The most cells of a side in the catalogue.
    classified: u32,
    cuts: Cuts,
    twins: Twins<B>,
    evaluator: Evaluator<'a, B, R>,
    own: Lists<B>,
}

#[derive(Default)]
struct Lists<B: Bits> {
    /// The shapes of all slots, then without the aliases, then with no cut, then without the twins.
    all: Scratch<B>,
    shapes: Scratch<B>,
    uncut: Scratch<B>,
    firsts: Scratch<B>,
    /// The places of the shapes that go one way, their values, and those of the firsts.
    picker: Picker,
    values: Scratch<Working>,
    found: Scratch<Working>,
    rows: Vec<u64>,
}

const UNKNOWN: Working = Working::MAX;

impl<'a, B: Bits, R: Ruleset> Stages<'a, B, R> {
    fn new(lower: &'a Lower, sieve: Option<(&'a Heats, Window)>) -> Self {
        let (walk, cuts, twins, own) = Default::default();
        let sieve = sieve.map(|(heats, window)| (Sieve::new(lower, heats), window));
        let (evaluator, classified) = (Evaluator::new(lower), lower.catalogue.cells);
        Self { walk, sieve, classified, cuts, twins, evaluator, own }
    }

    /// Adds these ranks of a slice to `filled`.
    #[inline(never)]
    fn fill(
        &mut self,
        arena: &mut Arena,
        joiner: &mut Joiner<R>,
        (slice, ranks): (&'a Slice<Automaton>, Range<u64>),
        keep: Option<Keep>,
        filled: &mut Filled,
    ) -> Result<()> {
        let (extent, stride, own) = (slice.extent, slice.extent.width + 1, &mut self.own);
        self.walk.take_if(|walk| !walk.is_over(&slice.data));
        let all = own.all.sized((ranks.end - ranks.start) as usize);
        self.walk.get_or_insert_with(|| Walk::new(&slice.data, stride)).fill(ranks.start, all);
        let images = filled.images.more(all.len());
        count_orientations(extent, all, images);
        if let Some((sieve, window)) = &mut self.sieve {
            sieve.sift(*window, extent, all, images)?;
        }
        if let Some(keep) = keep {
            for &nth in own.picker.pick(images.iter().map(|&n| n != 0)) {
                own.rows.clear();
                own.rows.extend(all[nth as usize].rows(stride));
                images[nth as usize] *=
                    u8::from(keep(slice.slots.start + ranks.start + u64::from(nth), &own.rows));
            }
        }
        let places = own.picker.pick(images.iter().map(|&n| n != 0));
        let shapes = own.shapes.set(places.iter().map(|&nth| all[nth as usize]));
        let values = filled.values.more(shapes.len());
        values.fill(UNKNOWN);
        if Cuts::suit(extent, self.classified) {
            self.settle_by_classes(arena, joiner, extent, values)?;
        }
        self.twins.begin(stride, slice.data.slots());
        self.evaluator.begin(stride);
        self.settle_the_rest(arena, values)
    }

    #[inline(always)]
    fn settle_by_classes(
        &mut self,
        arena: &mut Arena,
        joiner: &mut Joiner<R>,
        extent: Extent,
        values: &mut [Working],
    ) -> Result<()> {
        // Few pairs are new, so a batch here is larger.
        let own = &mut self.own;
        for (shapes, values) in own.shapes.chunks(4 * BATCH).zip(values.chunks_mut(4 * BATCH)) {
            let places = own.picker.pick(self.cuts.cut(extent, self.classified, shapes));
            let found = own.values.sized(places.len());
            joiner.evaluate(arena, (&self.cuts, places), found)?;
            places.iter().zip(found).for_each(|(&nth, value)| values[nth as usize] = *value);
        }
        Ok(())
    }

    #[inline(always)]
    fn settle_the_rest(&mut self, arena: &mut Arena, values: &mut [Working]) -> Result<()> {
        let own = &mut self.own;
        for places in own.picker.pick(values.iter().map(|&value| value == UNKNOWN)).chunks(BATCH) {
            let shapes = own.uncut.set(places.iter().map(|&nth| own.shapes[nth as usize]));
            let found = own.values.sized(shapes.len());
            if R::PIECE == 2 {
                self.twins.sift(shapes, &mut own.firsts, found);
                self.evaluator.evaluate(arena, &own.firsts, own.found.sized(own.firsts.len()))?;
                self.twins.resolve(&own.found, found);
            } else {
                // Which way a loose end points matters to any piece but a domino.
                self.evaluator.evaluate(arena, shapes, found)?;
            }
            places.iter().zip(found).for_each(|(&nth, value)| values[nth as usize] = *value);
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
