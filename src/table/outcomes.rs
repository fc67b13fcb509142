//! The outcomes file of a layer: two bits a slot, in zstd blocks of a span each.

use super::cache::{BlockCache, Key};
use super::{SPAN, TableFile};
use crate::error::Result;
use crate::game::Outcome;

impl TableFile {
    /// Passes the packed bytes of a span of outcomes to `each`.
    pub fn read_outcomes<T>(&self, span: u64, each: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let length = self.section(0).items_in(span).div_ceil(4) as usize;
        self.read(0, span, |bytes| bytes.take(length).map(each))
    }

    pub fn outcome(&self, slot: u64, cache: &BlockCache) -> Result<Outcome> {
        let (span, nth) = (slot / SPAN, (slot % SPAN) as usize);
        let [word] = cache.words(Key::new(self, 0, span), nth / 32, |page| {
            self.read_outcomes(span, |bytes| {
                bytemuck::cast_slice_mut(page)[..bytes.len()].copy_from_slice(bytes);
                bytes.len().div_ceil(8)
            })
        })?;
        Ok(Outcome::from_bits(word.to_ne_bytes()[nth / 4 % 8] >> (nth % 4 * 2)))
    }
}

/// The block of a span of `count` slots, from the bits of each outcome and then zeros.
#[cfg(feature = "generate")]
pub(crate) fn pack_outcomes(bits: &[u8; SPAN as usize], count: usize) -> Result<super::Block> {
    let fours = bits[..count.next_multiple_of(4)].as_chunks().0.iter();
    let packed: Vec<u8> = fours.map(|[a, b, c, d]| a | b << 2 | c << 4 | d << 6).collect();
    super::Block::pack(&packed, count as u64, 3)
}
