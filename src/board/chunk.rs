//! The labels of all positions that share a key, in memory.

use bytemuck::{Pod, Zeroable};

use super::layout::Symmetry;
use super::{BitLayout, BoardCensus};

/// For each of the six lowest bits of an index, the places in a word where it is set.
pub(crate) const WITH_BIT: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// The labels of 256 consecutive positions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Vector(pub [u64; 4]);

#[derive(Clone, Default)]
pub(crate) struct Chunk {
    /// One plane after the other.
    pub vectors: Vec<Vector>,
    /// The words in a plane.
    words: usize,
}

impl Chunk {
    pub fn new(layout: &BitLayout) -> Self {
        let vectors = bytemuck::zeroed_vec(layout.planes() << (layout.chunk_bits - 8));
        Self { vectors, words: 1 << (layout.chunk_bits - 6) }
    }

    pub fn plane(&self, plane: usize) -> &[u64] {
        &bytemuck::cast_slice(&self.vectors)[plane * self.words..][..self.words]
    }

    pub fn plane_mut(&mut self, plane: usize) -> &mut [u64] {
        &mut bytemuck::cast_slice_mut(&mut self.vectors)[plane * self.words..][..self.words]
    }

    /// The census of this stored chunk and of all the others that it stands for.
    pub fn census(&self, layout: &BitLayout, key: u32) -> BoardCensus {
        let [mut left, mut right, mut both] = [0; 3];
        for (a, b) in self.plane(0).iter().zip(self.plane(layout.planes() - 1)) {
            left += u64::from(a.count_ones());
            right += u64::from(b.count_ones());
            both += u64::from((a & b).count_ones());
        }
        let neither = (1 << layout.chunk_bits) + both - left - right;
        let spare = layout.squares.len() as u32 - layout.rows * layout.columns;
        let counts = [neither, left - both, right - both, both].map(|count| count >> spare);
        let own = BoardCensus { counts };
        let copies =
            layout.copies(key).map(|transposed| if transposed { own.swapped() } else { own });
        copies.fold(BoardCensus::default(), BoardCensus::plus)
    }

    /// The chunk that `symmetry` takes to this one.
    pub fn preimage(mut self, layout: &BitLayout, symmetry: &Symmetry) -> Self {
        if symmetry.transposes && layout.planes() == 2 {
            let half = self.vectors.len() / 2;
            let (vertical, horizontal) = self.vectors.split_at_mut(half);
            vertical.swap_with_slice(horizontal);
        }
        // Bit `at` of an index into `self` now acts as bit `held[at]` of the stored chunk.
        let mut held: Vec<u8> = (0..layout.chunk_bits as u8).collect();
        for low in 0..held.len() {
            if let Some(high) = (low + 1..held.len()).find(|&at| held[at] == symmetry.bits[low]) {
                held.swap(low, high);
                exchange(bytemuck::cast_slice_mut(&mut self.vectors), low, high);
            }
        }
        self
    }
}

/// Exchanges two bits of the index of a truth table.
fn exchange(words: &mut [u64], low: usize, high: usize) {
    if high < 6 {
        let (shift, mask) = ((1 << high) - (1 << low), WITH_BIT[low] & !WITH_BIT[high]);
        for word in words {
            let differ = (*word >> shift ^ *word) & mask;
            *word ^= differ | differ << shift;
        }
        return;
    }
    for pair in words.chunks_exact_mut(2 << (high - 6)) {
        let (without, with) = pair.split_at_mut(1 << (high - 6));
        if low < 6 {
            for (without, with) in without.iter_mut().zip(with) {
                let differ = (*without >> (1 << low) ^ *with) & !WITH_BIT[low];
                *with ^= differ;
                *without ^= differ << (1 << low);
            }
        } else {
            let run = 1 << (low - 6);
            for (without, with) in
                without.chunks_exact_mut(2 * run).zip(with.chunks_exact_mut(2 * run))
            {
                without[run..].swap_with_slice(&mut with[..run]);
            }
        }
    }
}
