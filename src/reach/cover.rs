//! Covers a region's neighbours with dominoes, which is a matching on a chessboard's two colours.
//!
//! A neighbour on the rim of the region's box, or outside it, can always take a domino that points
//! outward. So only those inside the rim need a partner here, and any other square of the box may be one.

use smallvec::{SmallVec, smallvec};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Square {
    is_region: bool,
    is_needed: bool,
    partner: u32,
    /// The start of the last search that came here, and the square that it came from.
    seen: (u32, u32),
}

/// The squares of a box in reading order.
pub(super) struct Cover(Vec<Square>);

impl Cover {
    /// Pairs the squares, or else gives neighbours that have too few partners between them.
    pub fn new(
        rows: usize,
        columns: usize,
        is_region: impl Fn(usize, usize) -> bool,
    ) -> Result<Self, Vec<usize>> {
        let blank =
            Square { is_region: false, is_needed: false, partner: NONE, seen: (NONE, NONE) };
        let mut cover = Self(vec![blank; rows * columns]);
        for (row, squares) in cover.0.chunks_mut(columns).enumerate() {
            (0..columns).for_each(|column| squares[column].is_region = is_region(row, column));
        }
        let around = |at: usize| [at - columns, at - 1, at + 1, at + columns];
        let inside = (1..rows - 1).flat_map(|row| row * columns + 1..(row + 1) * columns - 1);
        for at in inside.clone() {
            let touches = around(at).iter().any(|&next| cover.0[next].is_region);
            cover.0[at].is_needed = touches && !cover.0[at].is_region;
        }
        for at in inside {
            if cover.0[at].is_needed && cover.0[at].partner == NONE {
                cover.augment(at, around)?;
            }
        }
        Ok(cover)
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        Some(self.0[at].partner).filter(|&partner| partner != NONE).map(|partner| partner as usize)
    }

    /// Finds `start` a partner, by shifting dominoes along a path that ends where one can be spared.
    fn augment(
        &mut self,
        start: usize,
        around: impl Fn(usize) -> [usize; 4],
    ) -> Result<(), Vec<usize>> {
        let mut reached: SmallVec<[usize; 16]> = smallvec![start];
        let mut nth = 0;
        while let Some(&from) = reached.get(nth) {
            nth += 1;
            for mut next in around(from) {
                if self.0[next].is_region || self.0[next].seen.0 == start as u32 {
                    continue;
                }
                self.0[next].seen = (start as u32, from as u32);
                match self.partner(next) {
                    Some(rival) if self.0[rival].is_needed => reached.push(rival),
                    spared => {
                        spared.inspect(|&spared| self.0[spared].partner = NONE);
                        while next != NONE as usize {
                            let taker = self.0[next].seen.1;
                            self.0[next].partner = taker;
                            next =
                                std::mem::replace(&mut self.0[taker as usize].partner, next as u32)
                                    as usize;
                        }
                        return Ok(());
                    }
                }
            }
        }
        reached.sort_unstable();
        Err(reached.into_vec())
    }
}
