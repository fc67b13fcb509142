//! Labels the chunks of a board, in passes by the number of empty squares in their keys.
//!
//! A move covers two squares, so a pass reads only the two passes before it. Its own chunks are
//! independent, and the memory of older passes is used again.

use rayon::prelude::*;

use super::kernel::Kernel;
use crate::board::{BitLayout, Chunk};
use crate::error::Result;

pub(super) struct Passes<'a> {
    layout: &'a BitLayout,
    kernel: Kernel<'a>,
    /// By key. Those that are not held are empty.
    chunks: Vec<Chunk>,
}

impl<'a> Passes<'a> {
    pub fn new(layout: &'a BitLayout, misere: bool) -> Self {
        let chunks = vec![Chunk::default(); 1 << layout.key_bits()];
        Self { layout, kernel: Kernel::new(layout, misere), chunks }
    }

    /// Labels a pass, and gives what `each` makes of its chunks in order of their keys. Passes
    /// that it needs and that did not run here come from `load`.
    pub fn run<T: Send>(
        &mut self,
        pass: u32,
        load: impl Fn(u32) -> Result<Chunk> + Sync,
        each: impl Fn(u32, &Chunk) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let needed = |key: usize| (pass.saturating_sub(2)..pass).contains(&key.count_ones());
        let old = self.chunks.iter_mut().enumerate();
        let old = old.filter(|(key, chunk)| !needed(*key) && !chunk.vectors.is_empty());
        let mut spare: Vec<Chunk> = old.map(|(_, chunk)| std::mem::take(chunk)).collect();
        let work = self.layout.keys(pass).map(|key| (key, spare.pop().unwrap_or_default()));
        let mut work: Vec<(u32, Chunk)> = work.collect();
        drop(spare);
        self.chunks.par_iter_mut().enumerate().try_for_each(|(key, chunk)| {
            if needed(key) && chunk.vectors.is_empty() {
                *chunk = load(key as u32)?;
            }
            Result::<()>::Ok(())
        })?;
        // Short runs, because `each` has far more to do for some keys than for others.
        let results = work.par_iter_mut().with_max_len(8).map(|(key, chunk)| {
            if chunk.vectors.is_empty() {
                *chunk = Chunk::new(self.layout);
            }
            self.kernel.label(*key, chunk, &self.chunks);
            each(*key, chunk)
        });
        let results = results.collect();
        work.into_iter().for_each(|(key, chunk)| self.chunks[key as usize] = chunk);
        results
    }
}
