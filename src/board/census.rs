//! How many positions of a board have each outcome.

use crate::game::Outcome;

/// The outcomes of all positions of one board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BoardCensus {
    /// By [`Outcome::bits`].
    pub(crate) counts: [u64; 4],
}

impl BoardCensus {
    /// The number of positions: two to the number of squares.
    pub fn positions(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The number of positions with this outcome.
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.counts[usize::from(outcome.bits())]
    }

    /// The census with the players' roles exchanged, as on the transposed board.
    pub fn swapped(self) -> Self {
        let [p, l, r, n] = self.counts;
        Self { counts: [p, r, l, n] }
    }

    #[cfg(feature = "scan")]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self { counts: std::array::from_fn(|nth| self.counts[nth] + other.counts[nth]) }
    }
}
