//! *Pivots*: the cells of a stored region without which its mean is much worse for one player.
//!
//! A region that is hotter than all its followers has one in an option. docs/ports.md has the proof.

use std::ops::Range;

use super::heat::{Heat, Heats, ONE};
use super::lower::Lower;
use super::sieve::{Sieve, Window};
use crate::error::Result;
use crate::index::{Automaton, Extent, Walk};
use crate::scratch::{Picker, Scratch};
use crate::shape::{Bits, Shape, Wide};
use crate::table::ALIAS;
use crate::value::{Id, LEFT, RIGHT};
use crate::vector::vectorised;

/// The shapes whose lookups overlap.
const BATCH: usize = 512;

/// A region, turned so that its pivot is Left's, and the row and column of that.
pub(crate) type Pivot = (Shape, [u32; 2]);

/// One thread's search, in one slice after another.
pub(crate) struct Pivots<'a> {
    narrow: Stage<'a, u64>,
    middle: Stage<'a, u128>,
    wide: Stage<'a, Wide>,
}

impl<'a> Pivots<'a> {
    pub(super) fn new(lower: &'a Lower, heats: &'a Heats, window: Window) -> Self {
        let least = window.least_temperature();
        Self {
            narrow: Stage::new(lower, heats, least),
            middle: Stage::new(lower, heats, least),
            wide: Stage::new(lower, heats, least),
        }
    }

    /// Those among some ranks of a slice, which have these values.
    pub fn find(
        &mut self,
        slice: (Extent, &'a Automaton),
        ranks: Range<u64>,
        ids: &[Id],
    ) -> Result<Vec<Pivot>> {
        match slice.0.bits() {
            ..=64 => self.narrow.find(slice, ranks, ids),
            65..=128 => self.middle.find(slice, ranks, ids),
            _ => self.wide.find(slice, ranks, ids),
        }
    }
}

struct Stage<'a, B: Bits> {
    heats: &'a Heats,
    /// The least that a pivot is worth to its player.
    least: i32,
    sieve: Sieve<'a, B>,
    walk: Option<Walk<'a, B>>,
    shapes: Scratch<B>,
    picker: Picker,
    /// For each shape and player, the cells to try.
    marks: Scratch<B>,
    /// For each of those, the shape without it, and its place in `marks`.
    boards: Vec<B>,
    owners: Vec<u32>,
}

impl<'a, B: Bits> Stage<'a, B> {
    fn new(lower: &'a Lower, heats: &'a Heats, least: i32) -> Self {
        let (walk, shapes, picker, marks, boards, owners) = Default::default();
        let sieve = Sieve::new(lower, heats);
        Self { heats, least, sieve, walk, shapes, picker, marks, boards, owners }
    }

    fn find(
        &mut self,
        (extent, automaton): (Extent, &'a Automaton),
        ranks: Range<u64>,
        ids: &[Id],
    ) -> Result<Vec<Pivot>> {
        let (stride, mut found) = (extent.width + 1, Vec::new());
        let links = self.least.cast_unsigned().div_ceil(ONE as u32).min(extent.cells);
        self.sieve.begin(stride);
        self.walk.take_if(|walk| !walk.is_over(automaton));
        let walk = self.walk.get_or_insert_with(|| Walk::new(automaton, stride));
        let all = self.shapes.sized(ids.len());
        walk.fill(ranks.start, all);
        for (shapes, ids) in all.chunks(BATCH).zip(ids.chunks(BATCH)) {
            let marks = self.marks.sized(2 * shapes.len());
            vectorised(
                #[inline(always)]
                || {
                    for (marks, &shape) in marks.as_chunks_mut().0.iter_mut().zip(shapes) {
                        *marks = [(stride, 1), (1, stride)]
                            .map(|(along, across)| suspects(shape, along, across, links));
                    }
                },
            );
            self.boards.clear();
            self.owners.clear();
            for &nth in self.picker.pick(ids.iter().map(|&id| id != ALIAS)) {
                self.heats.prefetch_mean(ids[nth as usize]);
                for owner in [2 * nth, 2 * nth + 1] {
                    for cell in marks[owner as usize].each() {
                        self.boards.push(shapes[nth as usize] ^ cell);
                        self.owners.push(owner);
                    }
                }
            }
            let tried = self.sieve.heats(&self.boards)?.iter().zip(&self.owners).zip(&self.boards);
            for ((&without, &owner), &board) in tried {
                let (nth, side) = (owner as usize / 2, owner as usize % 2);
                let (with, without) = (self.heats.of_value(ids[nth]), Heat(without));
                let worth = (with.mean() - without.mean()) * if side == LEFT { 1 } else { -1 };
                if worth >= self.least || !with.is_known() || !without.is_known() {
                    let place = (shapes[nth] ^ board).lowest_place();
                    let (row, column) = (place / stride, place % stride);
                    let shape = Shape::from_rows(shapes[nth].rows(stride));
                    found.push(match side {
                        RIGHT => (shape.transposed(), [column, row]),
                        _ => (shape, [row, column]),
                    });
                }
            }
        }
        Ok(found)
    }
}

/// The cells that may be pivots for the player whose links lie `along` a shape.
///
/// A cell is worth no more than the links of its longest zigzag that starts with one of that player's.
/// And the player's last move must have lain beside it.
#[inline(always)]
fn suspects<B: Bits>(shape: B, along: u32, across: u32, links: u32) -> B {
    let zigzags = (0..links).rev().fold(shape, |ends, nth| {
        let step = if nth % 2 == 0 { along } else { across };
        shape & (ends << step | ends >> step)
    });
    let has_room = |beside: B| !beside & !(beside << along & beside >> along);
    zigzags & (has_room(shape << across) | has_room(shape >> across))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Dyadic, Position, Tablebase};

    #[test]
    fn an_option_of_mazurs_region_has_a_suspect_that_is_worth_more_than_two() {
        let text =
            ".#######.|.#######.|....#....|###.#.###|###...###|#....####|##...####|#..######";
        let (region, stride): (Position, u32) = (text.parse().unwrap(), 10);
        let cell = |(row, column)| 1_u128 << (row * stride as usize + column);
        let (region, folder) =
            (region.squares().map(cell).sum::<u128>(), tempfile::tempdir().unwrap());
        let mut prober = Tablebase::open(&folder).unwrap().prober();
        let mut mean = |board: u128| {
            let board = Position::draw(8, 9, |row, column| board & cell((row, column)) != 0);
            prober.query(&board).unwrap().value.unwrap().summary().mean().to_f64()
        };
        let mut most = 0_f64;
        for (along, across, sign) in [(stride, 1, 1.0), (1, stride, -1.0)] {
            for first in (region & region >> along).each() {
                let option = region ^ first ^ first << along;
                for pivot in suspects(option, along, across, 3).each() {
                    most = most.max(sign * (mean(option) - mean(option ^ pivot)));
                }
            }
        }
        assert!(most >= Dyadic::new(33, 4).unwrap().to_f64(), "{most}");
    }
}
