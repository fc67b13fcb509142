//! The bitboards of the hot path: rows `stride` bits apart, with a clear guard bit after each, so
//! that a shift by one never joins two rows. A slice uses the narrowest kind that holds its box.
//! None uses `pext` or `pdep`, which are very slow on AMD processors before Zen 3.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::memo::Key;

pub(super) trait Bits:
    Copy
    + Default
    + Eq
    + From<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;

    fn wrapping_add(self, other: Self) -> Self;
    fn trailing_zeros(self) -> u32;
    fn count_ones(self) -> u32;
    fn low_word(self) -> u64;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::default()
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & (!self).wrapping_add(1.into())
    }

    /// The squares next to any of these.
    #[inline(always)]
    fn neighbours(self, stride: u32) -> Self {
        self << 1 | self >> 1 | self << stride | self >> stride
    }

    /// The place of the lowest cell, or 0.
    #[inline(always)]
    fn lowest_place(self) -> u32 {
        self.trailing_zeros() % Self::BITS
    }

    /// The same bits, if 128 hold them.
    #[inline(always)]
    fn narrowed(self) -> Option<u128> {
        let high = self >> 63 >> 1;
        let bits = u128::from(high.low_word()) << 64 | u128::from(self.low_word());
        (high >> 63 >> 1).is_empty().then_some(bits)
    }

    /// The rows, down to the last that holds a cell.
    fn rows(self, stride: u32) -> impl Iterator<Item = u64> {
        let rests = std::iter::successors(Some(self), move |&rest| Some(rest >> stride));
        let rests = rests.take_while(|rest| !rest.is_empty());
        rests.map(move |rest| rest.low_word() & ((1 << stride) - 1))
    }
}

impl<B: Bits> Key for B {
    #[inline(always)]
    fn hash(self) -> u64 {
        let high = (self >> 63 >> 1).low_word();
        (self.low_word() ^ high.wrapping_mul(0xd6e8_feb8_6659_fd93))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

macro_rules! word_bits {
    ($word:ty) => {
        impl Bits for $word {
            const BITS: u32 = <$word>::BITS;

            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn trailing_zeros(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn count_ones(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn low_word(self) -> u64 {
                ethnum::AsU256::as_u256(self).as_u64()
            }
        }
    };
}

word_bits!(u64);
word_bits!(u128);
word_bits!(Wide);

/// For the boxes that regions of 21 to 30 cells can have.
pub(super) type Wide = ethnum::U256;
