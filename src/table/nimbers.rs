//! The table of a Nimble strip: one section, with the nim-value of each position by rank.

use super::{TableFile, TableSet};
use crate::error::Result;
use crate::nimble::Ranks;

pub(crate) struct Nimbers {
    pub ranks: Ranks,
}

impl Nimbers {
    pub const PER_BLOCK: u64 = 4096;

    /// Checks the header against the strip that the file is named for.
    pub fn read(file: &TableFile) -> Result<Self> {
        let ranks = match file.id.set {
            TableSet::Nimble { coins, squares } => Ranks::new(coins, squares),
            _ => None,
        };
        let section = file.section(0);
        let ranks = ranks.filter(|ranks| {
            (ranks.count(ranks.coins), Self::PER_BLOCK) == (section.items, section.per_block)
        });
        ranks
            .map(|ranks| Self { ranks })
            .ok_or_else(|| file.damaged("it has the wrong number of positions"))
    }

    /// The bytes of one nim-value.
    pub fn width(&self) -> usize {
        if self.ranks.squares <= 256 { 1 } else { 2 }
    }

    pub fn block(&self, file: &TableFile, block: u64) -> Result<Vec<u16>> {
        let length = (file.section(0).items_in(block) as usize).saturating_mul(self.width());
        let value = |bytes: &[u8]| bytes.iter().rfold(0, |all, &byte| all << 8 | u16::from(byte));
        file.read(0, block, |bytes| {
            Some(bytes.take(length)?.chunks(self.width()).map(value).collect())
        })
    }
}
