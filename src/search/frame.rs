//! Regions as bitboards with a guard column, in the box of the region that a search began with.
//!
//! With the guard, a region's bits from its lowest cell on tell its shape wherever it stands.

use super::winner::Grid;
use crate::shape::{Bits, Region, Shape};
use crate::vector::ones;

/// A bitboard that the processor has instructions for.
pub(super) trait Word: Bits + Ord + Into<u128> {
    fn from_wide(bits: u128) -> Self;
    fn reversed(self) -> Self;
    /// The place of the highest cell.
    fn top(self) -> u32;

    /// The region that holds the lowest cell.
    #[inline(always)]
    fn first_region(self, stride: u32) -> Self {
        let (mut region, mut grown) = (Self::default(), self.lowest());
        while grown != region {
            region = grown;
            for _ in 0..2 {
                let near = (grown | grown >> 1 | grown << stride | grown >> stride) & self;
                // A carry runs on from each cell that is reached to the end of its run.
                grown = near | self & !self.wrapping_add(near);
            }
        }
        region
    }

    /// The regions of more than one cell.
    #[inline(always)]
    fn regions(self, stride: u32) -> impl Iterator<Item = Self> {
        let mut rest = self & self.neighbours(stride);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let region = (!rest.is_empty()).then(|| rest.first_region(stride))?;
                rest = rest ^ region;
                Some(region)
            },
        )
    }

    /// Each cell alone, lowest first.
    #[inline(always)]
    fn cells(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = (!self.is_empty()).then(|| self.lowest())?;
            self = self ^ cell;
            Some(cell)
        })
    }
}

macro_rules! word {
    ($word:ty) => {
        impl Word for $word {
            #[inline(always)]
            fn from_wide(bits: u128) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }

            #[inline(always)]
            fn top(self) -> u32 {
                (self | 1).ilog2()
            }
        }
    };
}

word!(u64);
word!(u128);

/// A board and its stride as the key of a memo.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Pattern([u32; 4], u32);

impl Pattern {
    #[inline(always)]
    pub fn new(bits: u128, stride: u32) -> Self {
        Self(bytemuck::cast(bits), stride)
    }
}

impl std::hash::Hash for Pattern {
    #[inline(always)]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let [low, high]: [u64; 2] = bytemuck::cast(self.0);
        hasher.write_u64(high ^ u64::from(self.1) << 32);
        hasher.write_u64(low ^ low >> 32);
    }
}

/// A box that is no wider than high.
pub(super) struct Frame {
    pub stride: u32,
    height: u32,
    /// The box as it is, and transposed, each with its guard.
    pub grids: [Grid; 2],
    /// The place of each cell in the transpose.
    turns: [u8; 128],
    first_column: u128,
    /// The outermost squares of the box.
    pub rim: u128,
    /// For a square box, the cells that are one, two and more columns right of the diagonal.
    diagonals: Vec<u128>,
}

impl Frame {
    /// The frame of a canonical shape and its bits there, if it and its transpose fit.
    pub fn of(shape: &Shape) -> Option<(Self, u128)> {
        let frame = Self::new(shape.width(), shape.height())?;
        let bits =
            shape.rows().iter().rfold(0, |bits, &row| bits << frame.stride | u128::from(row));
        Some((frame, bits))
    }

    /// The same for any squares, transposed if that makes their box no wider than high.
    pub fn around(squares: &[(usize, usize)]) -> Option<(Self, u128)> {
        let board = Region::enclosing(squares)?.position;
        let board = if board.columns() > board.rows() { board.transposed() } else { board };
        let frame = Self::new(board.columns() as u32, board.rows() as u32)?;
        let bits = board.squares().map(|(row, column)| 1 << (row * frame.stride as usize + column));
        let bits = bits.sum();
        Some((frame, bits))
    }

    fn new(width: u32, height: u32) -> Option<Self> {
        let stride = width + 1;
        (height * stride <= 128 && height < 64).then(|| {
            let diagonal =
                |right: u32| (0..width - right).map(|row| 1 << (row * (stride + 1) + right)).sum();
            let diagonals = (1..width).filter(|_| width == height).map(diagonal).collect();
            let first_column: u128 = (0..height).map(|row| 1 << (row * stride)).sum();
            let first_row = (1 << width) - 1;
            let rim = first_column
                | first_column << (width - 1)
                | first_row
                | first_row << ((height - 1) * stride);
            let grids = [stride, height + 1].map(Grid::with_width);
            let turns = std::array::from_fn(|at| {
                (at as u32 % stride * (height + 1) + at as u32 / stride) as u8
            });
            Self { stride, height, grids, turns, first_column, rim, diagonals }
        })
    }

    pub fn fits_one_word(&self) -> bool {
        self.height * self.stride <= 64
    }

    /// The same board with rows and columns exchanged, on the second grid.
    #[inline]
    pub fn turned(&self, board: u128) -> u128 {
        let word = |word: u128, first: usize| {
            ones(word as u64).fold(0, |all, place| all | 1 << self.turns[first + place as usize])
        };
        word(board, 0) | word(board >> 64, 64)
    }

    #[inline(always)]
    fn least_image<W: Word, const N: usize>(&self, boards: [W; N]) -> [W; N] {
        let (mut mirrored, width) = (boards, self.stride - 1);
        for column in 0..width / 2 {
            for bits in &mut mirrored {
                *bits = swapped(
                    *bits,
                    W::from_wide(self.first_column) << column,
                    width - 1 - 2 * column,
                );
            }
        }
        lesser(
            lesser(lowered(boards), half_turn(boards)),
            lesser(lowered(mirrored), half_turn(mirrored)),
        )
    }

    /// The pattern of one image of a region, the same for most of its images, and whether that is
    /// transposed.
    #[inline(always)]
    pub fn pattern<W: Word>(&self, region: W) -> (W, bool) {
        let ([pattern], is_turned) = self.patterns([region]);
        (pattern, is_turned)
    }

    /// The same for a board and some sets of its cells, which move with it.
    #[inline(always)]
    pub fn patterns<W: Word, const N: usize>(&self, mut boards: [W; N]) -> ([W; N], bool) {
        let upright = self.least_image(boards);
        if self.diagonals.is_empty() {
            return (upright, false);
        }
        for (right, &cells) in (1..).zip(&self.diagonals) {
            for bits in &mut boards {
                *bits = swapped(*bits, W::from_wide(cells), right * (self.stride - 1));
            }
        }
        let least = lesser(upright, self.least_image(boards));
        (least, least != upright)
    }
}

/// Moves all as the first is lowered.
#[inline(always)]
fn lowered<W: Word, const N: usize>(mut boards: [W; N]) -> [W; N] {
    let place = boards[0].lowest_place();
    boards.iter_mut().for_each(|bits| *bits = *bits >> place);
    boards
}

/// The patterns of a board and of sets of its cells, after a half turn.
#[inline(always)]
pub(super) fn half_turn<W: Word, const N: usize>(mut boards: [W; N]) -> [W; N] {
    boards.iter_mut().for_each(|bits| *bits = bits.reversed());
    lowered(boards)
}

/// For one or two boards, with no branch.
#[inline(always)]
fn lesser<W: Word, const N: usize>(a: [W; N], b: [W; N]) -> [W; N] {
    let is_less = (a[0] < b[0]) | (a[0] == b[0]) & (a[N - 1] < b[N - 1]);
    std::array::from_fn(|nth| std::hint::select_unpredictable(is_less, a[nth], b[nth]))
}

/// Exchanges the bits of `mask` with those that are `distance` above them.
#[inline(always)]
fn swapped<W: Word>(bits: W, mask: W, distance: u32) -> W {
    let differing = (bits ^ bits >> distance) & mask;
    bits ^ differing ^ differing << distance
}
