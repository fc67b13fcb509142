//! What the sieve knows of a board in Domineering: its mean, and how far one move can change that.

use rayon::prelude::*;

use super::lower::Lower;
use super::ruleset::Working;
use super::sieve::Sieve;
use crate::error::Result;
use crate::index::{Automaton, Slice, Spot, Walk};
use crate::progress::Progress;
use crate::shape::Bits;
use crate::value::{Arena, Id, LEFT, RIGHT};
use crate::vector::prefetch;

/// The number 1 among the sieve's means, and the step of its gains.
pub(super) const ONE: i32 = 256;
const STEP: i32 = 16;

/// A mean in 15 bits, which is exact, above a byte for each player's *gain*: the most that a move of
/// theirs improves the mean, rounded up, and at least 0. A full byte says that neither is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Heat(pub Working);

impl Heat {
    pub const UNKNOWN: Self = Self(0xffff);

    /// That of a board whose best moves lead to these means, each as its player sees it.
    pub fn new(mean: i32, best: [i32; 2]) -> Self {
        let steps = |gain: i32| ((gain + STEP - 1) / STEP).clamp(0, 0xff) as u32;
        let gains = steps(best[LEFT] - mean) | steps(best[RIGHT] + mean) << 8;
        Self((mean as u32 & 0x7fff) << 16 | gains)
    }

    #[inline(always)]
    pub fn is_known(self) -> bool {
        (self.0 & 0xff != 0xff) & (self.0 & 0xff00 != 0xff00)
    }

    #[inline(always)]
    pub fn mean(self) -> i32 {
        (self.0 << 1) as i32 >> 17
    }

    #[inline(always)]
    pub fn gain(self, side: usize) -> i32 {
        (self.0 >> (8 * side) & 0xff) as i32 * STEP
    }

    /// That of two boards together: means add, and a move is made in one of them.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let most = |mask: u32| (self.0 & mask).max(other.0 & mask);
        Self(((self.0 & !0xffff) + other.0) & 0x7fff_0000 | most(0xff00) | most(0xff))
    }

    #[inline(always)]
    fn neg_if(self, negate: bool) -> Self {
        let mean = (self.0 & !0xffff).wrapping_neg() & 0x7fff_0000;
        let negative = mean | u32::from((self.0 as u16).swap_bytes());
        Self(std::hint::select_unpredictable(negate, negative, self.0))
    }
}

/// The heats of the regions in a [`Lower`]. Those of more than [`Heats::cells`] have no gains.
pub(super) struct Heats {
    /// For each stored value, its mean, or `i16::MIN` if that is too fine.
    means: Vec<i16>,
    layers: Vec<Vec<Heat>>,
}

impl Heats {
    pub fn new(lower: &Lower, cells: u32, progress: &dyn Progress) -> Result<Self> {
        let mut means = vec![0; lower.store.len()];
        means.par_chunks_mut(1 << 16).enumerate().try_for_each(|(nth, means)| {
            let mut arena = Arena::above(lower.store.clone());
            for (index, place) in (nth << 16..).zip(means) {
                let mean = arena.summary(Id::new(index, false))?.mean().to_f64() * f64::from(ONE);
                // Only damage could give a region of up to 64 cells a mean past 32.
                let is_exact = mean.fract() == 0.0 && mean.abs() <= f64::from(32 * ONE);
                *place = if is_exact { mean as i16 } else { i16::MIN };
            }
            progress.step(0)
        })?;
        let only_means = Self { means, layers: Vec::new() };
        let layers = (1..=cells).zip(lower.layers()).map(|(cells, slices)| {
            let pieces = slices.all().iter().flat_map(|slice| {
                (0..slice.data.slots()).step_by(PIECE as usize).map(move |first| (slice, first))
            });
            let pieces = Vec::from_iter(pieces).into_par_iter().map(|(slice, first)| {
                progress.step(0)?;
                match slice.extent.bits() {
                    ..=64 => only_means.piece::<u64>(lower, cells, slice, first),
                    _ => only_means.piece::<u128>(lower, cells, slice, first),
                }
            });
            Ok(pieces.collect::<Result<Vec<_>>>()?.concat())
        });
        Ok(Self { layers: layers.collect::<Result<_>>()?, means: only_means.means })
    }

    /// The heats of a slice's shapes from a rank on, by their moves.
    fn piece<B: Bits>(
        &self,
        lower: &Lower,
        cells: u32,
        slice: &Slice<Automaton>,
        first: u64,
    ) -> Result<Vec<Heat>> {
        let mut shapes = vec![B::default(); PIECE.min(slice.data.slots() - first) as usize];
        let (stride, mut sieve) = (slice.extent.width + 1, Sieve::new(lower, self));
        Walk::new(&slice.data, stride).fill(first, &mut shapes);
        sieve.begin(stride);
        let (mut heats, mut slots) = (Vec::new(), slice.slots.start + first..);
        for shapes in shapes.chunks(256) {
            let lefts = sieve.best_moves(shapes, LEFT)?.to_vec();
            let best = lefts.into_iter().zip(sieve.best_moves(shapes, RIGHT)?);
            heats.extend(best.zip(&mut slots).map(|((left, &right), slot)| {
                let own = self.at(lower, Spot { cells, slot, transposed: false }).map(Heat);
                let own = own.filter(|own| own.is_known());
                own.map_or(Heat::UNKNOWN, |own| Heat::new(own.mean(), [left, right]))
            }));
        }
        Ok(heats)
    }

    pub fn cells(&self) -> u32 {
        self.layers.len() as u32
    }

    #[inline(always)]
    pub fn prefetch(&self, lower: &Lower, spot: Spot) {
        match self.layers.get(spot.cells as usize - 1) {
            Some(heats) => prefetch(heats.as_ptr().wrapping_add(spot.slot as usize)),
            None => lower.prefetch(spot),
        }
    }

    /// The heat of the region at a spot.
    #[inline(always)]
    pub fn at(&self, lower: &Lower, spot: Spot) -> Option<Working> {
        if let Some(heats) = self.layers.get(spot.cells as usize - 1) {
            return Some(heats.get(spot.slot as usize)?.neg_if(spot.transposed).0);
        }
        Some(self.of_value(Id(lower.at(spot)?)).0)
    }

    #[inline(always)]
    pub fn prefetch_mean(&self, id: Id) {
        prefetch(self.means.as_ptr().wrapping_add(id.index()));
    }

    /// The heat, with no gains, of a stored value.
    #[inline(always)]
    pub fn of_value(&self, id: Id) -> Heat {
        let mean = self.means.get(id.index()).copied().unwrap_or(i16::MIN);
        let heat = Heat((mean as u32 & 0x7fff) << 16).neg_if(id.is_negated());
        if mean == i16::MIN { Heat::UNKNOWN } else { heat }
    }
}

/// The slots that one thread takes at a time.
const PIECE: u64 = 1 << 15;
