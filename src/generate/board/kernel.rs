//! Labels one chunk, 256 positions at a time.
//!
//! The mover wins wherever some move leaves a position that the other player loses. A move clears
//! two bits of the index, so over a whole run of positions it is one shifted copy of an earlier run,
//! negated and ORed in. There is no branch on the data.

use crate::board::{BitLayout, Chunk, Vector, WITH_BIT};
use crate::vector::vectorised;

pub(super) struct Kernel<'a> {
    layout: &'a BitLayout,
    /// The moves that touch the key: the plane, the key's bits, and the bit below the key if any.
    outer: Vec<(usize, u32, Option<u32>)>,
    /// The other moves, by their higher bit less the vector's bits: the plane and the lower bit.
    inner: Vec<Vec<(usize, u32)>>,
    /// In misère play, the positions of the chunk with key 0 in which the mover has no move.
    stuck: Option<Chunk>,
}

impl<'a> Kernel<'a> {
    /// No move of `layout` may lie inside a vector.
    pub fn new(layout: &'a BitLayout, misere: bool) -> Self {
        let mut outer = Vec::new();
        let mut inner = vec![Vec::new(); (layout.chunk_bits - BitLayout::VECTOR_BITS) as usize];
        let mut stuck = misere.then(|| Chunk::new(layout));
        for plane in 0..layout.planes() {
            stuck.iter_mut().for_each(|stuck| stuck.plane_mut(plane).fill(!0));
            for both in layout.moves(plane) {
                let (low, key) = (both.trailing_zeros(), (both >> layout.chunk_bits) as u32);
                if key != 0 {
                    outer.push((plane, key, (low < layout.chunk_bits).then_some(low)));
                } else {
                    inner[(both.ilog2() - BitLayout::VECTOR_BITS) as usize].push((plane, low));
                    stuck.iter_mut().for_each(|stuck| clear_where(stuck.plane_mut(plane), both));
                }
            }
        }
        Self { layout, outer, inner, stuck }
    }

    /// Fills `chunk`. `earlier` must hold, by key, every chunk that a move from it can reach.
    pub fn label(&self, key: u32, chunk: &mut Chunk, earlier: &[Chunk]) {
        vectorised(
            #[inline(always)]
            || self.label_portably(key, chunk, earlier),
        );
    }

    /// Always inlined, so that it is compiled once more for each instruction set.
    #[inline(always)]
    pub fn label_portably(&self, key: u32, chunk: &mut Chunk, earlier: &[Chunk]) {
        let length = 1 << self.inner.len();
        let outer = self.outer.iter().filter(|&&(_, bits, _)| key & bits == bits);
        if let Some(stuck) = &self.stuck {
            chunk.vectors.copy_from_slice(&stuck.vectors);
            for &(plane, _, low) in outer.clone() {
                clear_where(chunk.plane_mut(plane), low.map_or(0, |low| 1 << low));
            }
        } else {
            bytemuck::fill_zeroes(&mut chunk.vectors);
        }
        for &(plane, bits, low) in outer {
            let after = &earlier[(key ^ bits) as usize].vectors;
            let after = &after[self.layout.opponent(plane) * length..][..length];
            play(&mut chunk.vectors[plane * length..][..length], after, low);
        }
        // All before `start` is final. The run that begins there differs from the run before it in
        // one bit, so that run is where the moves with that higher bit lead.
        let step = 1 << self.inner.iter().take_while(|moves| moves.is_empty()).count();
        for start in (step..length).step_by(step) {
            let high = start.trailing_zeros();
            for &(plane, low) in &self.inner[high as usize] {
                let before = plane * length + start;
                let after = self.layout.opponent(plane) * length + start;
                let runs = [before..before + (1 << high), after - (1 << high)..after];
                let [before, after] = chunk.vectors.get_disjoint_mut(runs).expect("runs are apart");
                play(before, after, Some(low));
            }
        }
    }
}

/// Marks in `before` the wins by one move, which leads to `after` with bit `low` cleared.
#[inline(always)]
fn play(before: &mut [Vector], after: &[Vector], low: Option<u32>) {
    #[inline(always)]
    fn merge(before: &mut [Vector], after: &[Vector], wins: impl Fn([u64; 4]) -> [u64; 4]) {
        for (Vector(before), Vector(after)) in before.iter_mut().zip(after) {
            let (old, new) = (*before, wins(*after));
            *before = [old[0] | new[0], old[1] | new[1], old[2] | new[2], old[3] | new[3]];
            // An empty barrier. Without it the compiler vectorises across vectors, by shuffles.
            std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
        }
    }
    let lost = |[a, b, c, d]: [u64; 4]| [!a, !b, !c, !d];
    match low {
        None => merge(before, after, lost),
        Some(low @ ..6) => {
            let wins = |word: u64| !(word << (1 << low)) & WITH_BIT[low as usize];
            merge(before, after, |[a, b, c, d]| [wins(a), wins(b), wins(c), wins(d)]);
        }
        Some(6) => merge(before, after, |[a, _, c, _]| [0, !a, 0, !c]),
        Some(7) => merge(before, after, |[a, b, _, _]| [0, 0, !a, !b]),
        Some(low) => {
            let run = 1 << (low - BitLayout::VECTOR_BITS);
            let mut start = 0;
            while start < before.len() {
                merge(&mut before[start + run..][..run], &after[start..][..run], lost);
                start += 2 * run;
            }
        }
    }
}

/// Clears the positions whose index has all of `bits`.
#[inline(always)]
fn clear_where(words: &mut [u64], bits: u64) {
    let inside = (0..6).filter(|bit| bits >> bit & 1 == 1).fold(!0, |all, bit| all & WITH_BIT[bit]);
    let above = (bits >> 6) as usize;
    for (nth, word) in words.iter_mut().enumerate() {
        *word &= if nth & above == above { !inside } else { !0 };
    }
}
