//! Numbers the ways to put K coins on S squares, with no stored keys.
//!
//! A position of fewer coins has the rest on square 0. With its squares in rising order, coin `i`
//! from 0 on square `c` adds C(c + i, i + 1) to the rank: the combinatorial number system.

use crate::rules::Coins;

pub(crate) struct Ranks {
    pub coins: usize,
    pub squares: usize,
    /// For each coin, its term on each square and on the one past the end.
    terms: Vec<u64>,
}

impl Ranks {
    /// The longest strip that a table may have.
    pub const MAX_SQUARES: u32 = 1024;

    /// `None` past the limits. Counts that do not fit saturate.
    pub fn new(coins: u32, squares: u32) -> Option<Self> {
        if !(1..=Coins::MAX_COINS).contains(&coins) || !(1..=Self::MAX_SQUARES).contains(&squares) {
            return None;
        }
        let mut terms: Vec<u64> = (0..=squares.into()).collect();
        let (coins, squares) = (coins as usize, squares as usize);
        for at in squares + 1..coins * (squares + 1) {
            let first = at % (squares + 1) == 0;
            terms.push(if first {
                0
            } else {
                terms[at - 1].saturating_add(terms[at - squares - 1])
            });
        }
        Some(Self { coins, squares, terms })
    }

    #[inline]
    pub fn term(&self, coin: usize, square: usize) -> u64 {
        self.terms[coin * (self.squares + 1) + square]
    }

    /// The number of positions of `coins` coins.
    pub fn count(&self, coins: usize) -> u64 {
        coins.checked_sub(1).map_or(1, |top| self.term(top, self.squares))
    }

    /// The rank of a position, if it is one of these.
    pub fn rank(&self, position: &Coins) -> Option<u64> {
        let first = self.coins.checked_sub(position.squares().len())?;
        (first..).zip(position.squares()).try_fold(0_u64, |rank, (coin, &square)| {
            let square = Some(square as usize).filter(|&square| square < self.squares)?;
            rank.checked_add(self.term(coin, square))
        })
    }

    /// The squares of the position with this rank, in rising order, with those on square 0.
    #[cfg(feature = "scan")]
    pub fn unrank(&self, mut rank: u64) -> Vec<usize> {
        let mut squares = vec![0; self.coins];
        for (coin, square) in squares.iter_mut().enumerate().rev() {
            let terms = &self.terms[coin * (self.squares + 1)..][..self.squares];
            *square = terms.partition_point(|&term| term <= rank) - 1;
            rank -= terms[*square];
        }
        squares
    }
}
