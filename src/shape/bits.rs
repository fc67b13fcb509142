//! The bitboards of the hot paths: rows `stride` bits apart, with a clear guard bit after each, so
//! that a shift by one never joins two rows. Each box takes the narrowest kind that holds it.
//! None uses `pext` or `pdep`, which are very slow on AMD processors before Zen 3.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

pub(crate) trait Bits:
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

    /// The cells with at most one neighbour.
    #[inline(always)]
    fn leaves(self, stride: u32) -> Self {
        let (left, right, up, down) = (self << 1, self >> 1, self << stride, self >> stride);
        self & !(left & right | up & down | (left | right) & (up | down))
    }

    /// The first cells of the dominoes that lie `along` a shape, less some that are sure to be
    /// dominated in Domineering.
    ///
    /// Take cells a, b and c in line, where a ends its run and c has no link `across`. To play a and b
    /// leaves c, which only the mover can use. To play b and c leaves a, which only the other can.
    #[inline(always)]
    fn undominated(self, along: u32, across: u32) -> Self {
        self.undominated_beside(Self::default(), along, across)
    }

    /// The same where the cell `port` has a further link, either way, and so is never a or c.
    #[inline(always)]
    fn undominated_beside(self, port: Self, along: u32, across: u32) -> Self {
        let all = self & self >> along;
        let private = self & !(self << across | self >> across | port);
        let (first, last) = (all & !(all << along | port), all & !(all >> along | port >> along));
        let seconds = first << along & all & private >> along;
        // In a run of three each move may dominate the other, and then one must stay.
        all & !seconds & !((last & !seconds) >> along & private)
    }

    /// Each cell alone, lowest first.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = (!self.is_empty()).then(|| self.lowest())?;
            self = self ^ cell;
            Some(cell)
        })
    }

    /// The regions that hold any of `seeds`.
    #[inline(always)]
    fn flooded(self, seeds: Self, stride: u32) -> Self {
        let (mut region, mut grown) = (Self::default(), seeds & self);
        while grown != region {
            region = grown;
            let near = (grown | grown >> 1 | grown << stride | grown >> stride) & self;
            // A carry runs on from each cell that is reached to the end of its run.
            grown = near | self & !self.wrapping_add(near);
        }
        region
    }

    /// For each link without which a region falls in two: the side of its first cell, that cell, and
    /// the step to its second.
    fn cut_links(self, stride: u32) -> impl Iterator<Item = (Self, Self, u32)> {
        [(stride, 1), (1, stride)].into_iter().flat_map(move |(along, across)| {
            let links = self & self >> along;
            (links & !(links << across | links >> across)).each().filter_map(move |cell| {
                let side = (self ^ cell << along).flooded(cell, stride);
                let touching = side & (cell << along).neighbours(stride);
                (touching == cell).then_some((side, cell, along))
            })
        })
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
pub(crate) type Wide = ethnum::U256;
