//! Splitting many boards into regions, by flood fills that run side by side in vector lanes.
//!
//! Vector units have no lanes wider than 64 bits, so a board floods as an array of words. The loops
//! run over slices of unknown length: the compiler unrolls a fixed one, and then seldom vectorises it.

use std::array::from_fn;

use crate::shape::Bits;
use crate::vector::vectorised;

/// The boards that flood together until all have settled. That wastes some steps, but leaves no
/// branch that depends on one board.
const GROUP: usize = 32;

/// Sets each of `regions` to the region of the matching board that holds its lowest cell.
#[inline(never)]
pub(super) fn first_regions<B: Bits>(boards: &[B], stride: u32, regions: &mut [B]) {
    vectorised(
        #[inline(always)]
        || match B::BITS {
            64 => flood::<B, 1>(boards, stride, regions),
            128 => flood::<B, 2>(boards, stride, regions),
            _ => flood::<B, 4>(boards, stride, regions),
        },
    );
}

#[inline(always)]
fn flood<B: Bits, const WORDS: usize>(boards: &[B], stride: u32, regions: &mut [B]) {
    for (boards, regions) in boards.chunks(GROUP).zip(regions.chunks_mut(GROUP)) {
        let (mut all, mut reached) = ([[0; GROUP]; WORDS], [[0; GROUP]; WORDS]);
        // A whole number of vectors. The lanes past the last board stay empty.
        let lanes = boards.len().div_ceil(16) * 16;
        for (lane, &board) in (0..GROUP.min(boards.len())).zip(boards) {
            for word in 0..WORDS {
                all[word][lane] = (board >> (64 * word as u32)).low_word();
                reached[word][lane] = (board.lowest() >> (64 * word as u32)).low_word();
            }
        }
        grow::<WORDS, 4>(&all, &mut reached, lanes, stride);
        while grow::<WORDS, 2>(&all, &mut reached, lanes, stride) {}
        for (lane, region) in (0..GROUP.min(regions.len())).zip(regions) {
            let word = |word: usize| B::from(reached[word][lane]) << (64 * word as u32);
            *region = (0..WORDS).fold(B::default(), |region, nth| region | word(nth));
        }
    }
}

/// Takes some steps in each lane, and tells whether the last one reached any new cell.
#[inline(always)]
fn grow<const WORDS: usize, const STEPS: usize>(
    boards: &[[u64; GROUP]; WORDS],
    regions: &mut [[u64; GROUP]; WORDS],
    lanes: usize,
    stride: u32,
) -> bool {
    let (mut growth, lanes) = (0, std::hint::black_box(lanes).min(GROUP));
    for lane in 0..lanes {
        let board: [u64; WORDS] = from_fn(|word| boards[word][lane]);
        let mut region: [u64; WORDS] = from_fn(|word| regions[word][lane]);
        let mut before = region;
        for _ in 0..STEPS {
            before = region;
            step(&board, &mut region, stride);
        }
        for word in 0..WORDS {
            growth |= region[word] ^ before[word];
            regions[word][lane] = region[word];
        }
    }
    growth != 0
}

/// Reaches one cell up, down and to the left, and then to the right end of each run.
#[inline(always)]
fn step<const WORDS: usize>(board: &[u64; WORDS], region: &mut [u64; WORDS], stride: u32) {
    for word in 0..WORDS {
        let own = region[word];
        let mut near = own | own >> 1 | own << stride | own >> stride;
        if word > 0 {
            near |= region[word - 1] >> 63 | region[word - 1] >> (64 - stride);
        }
        if word + 1 < WORDS {
            near |= region[word + 1] << 63 | region[word + 1] << (64 - stride);
        }
        // A carry runs on from each cell that is reached to the end of its run.
        let (board, near) = (board[word], near & board[word]);
        region[word] = near | board & !board.wrapping_add(near);
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::StdRng};

    use super::*;
    use crate::shape::{Position, Wide};

    fn agrees_with_a_walk<B: Bits>() {
        let mut random = StdRng::seed_from_u64(1);
        for stride in 2..=17 {
            let (rows, columns) = (((B::BITS + 1) / stride) as usize, stride as usize - 1);
            let (mut boards, mut expected) = (Vec::new(), Vec::new());
            for _ in 0..random.random_range(40..100) {
                let share = random.random_range(0.55..1.0);
                let board = Position::draw(rows, columns, |_, _| random.random_bool(share));
                let cell = |(row, column)| B::from(1) << (row as u32 * stride + column as u32);
                let all = board.squares().fold(B::default(), |all, square| all | cell(square));
                let (mut reached, mut open) = (B::default(), Vec::from_iter(board.squares().min()));
                while let Some((row, column)) = open.pop() {
                    if row < rows && column < columns {
                        let new = cell((row, column)) & all & !reached;
                        reached = reached | new;
                        if !new.is_empty() {
                            open.extend([(row + 1, column), (row.wrapping_sub(1), column)]);
                            open.extend([(row, column + 1), (row, column.wrapping_sub(1))]);
                        }
                    }
                }
                boards.push(all);
                expected.push(reached);
            }
            let mut regions = vec![B::default(); boards.len()];
            first_regions(&boards, stride, &mut regions);
            assert!(regions == expected, "{} bits, stride {stride}", B::BITS);
        }
    }

    #[test]
    fn floods_of_every_width_reach_what_a_walk_over_the_squares_does() {
        agrees_with_a_walk::<u64>();
        agrees_with_a_walk::<u128>();
        agrees_with_a_walk::<Wide>();
    }
}
