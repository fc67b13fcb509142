//! The few numbers that describe a value without its options.

use std::cmp::Ordering;
use std::ops::Neg;

use super::Dyadic;
use crate::Outcome;

/// Both stops of a game G, adorned so that comparing G with a number is one integer comparison.
///
/// `left` is the raw left stop, plus one unless G is at most that stop. `right` is the raw right
/// stop, less one unless G is at least that stop. So G <= x exactly when `left <= x`, and x <= G
/// exactly when `x <= right`. The two are equal for numbers alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Stops {
    pub(super) left: i64,
    pub(super) right: i64,
}

impl Stops {
    /// From the left and right stops, and whether the game reaches past each.
    pub fn new(stops: [Dyadic; 2], past: [bool; 2]) -> Self {
        Self {
            left: stops[0].raw() + i64::from(past[0]),
            right: stops[1].raw() - i64::from(past[1]),
        }
    }

    /// The arguments of [`Stops::new`].
    pub fn parts(self) -> ([Dyadic; 2], [bool; 2]) {
        let both = [self.left, self.right];
        (both.map(Dyadic::nearest), both.map(|raw| raw & 1 == 1))
    }

    #[inline(always)]
    pub(super) fn neg_if(self, negate: bool) -> Self {
        let pick = |negative: i64, own| std::hint::select_unpredictable(negate, -negative, own);
        Self { left: pick(self.right, self.left), right: pick(self.left, self.right) }
    }

    pub fn is_number(self) -> bool {
        self.left == self.right
    }

    pub fn outcome(self) -> Outcome {
        Outcome::from_first_move_wins(self.left > 0, self.right < 0)
    }

    /// Whether a game with these stops is at most one with `other`, where the stops settle it.
    /// They always do if either game is a number.
    #[inline]
    pub fn at_most(self, other: Self) -> Option<bool> {
        if (self.left > other.left) | (self.right > other.right) {
            Some(false)
        } else {
            (self.left <= other.right).then_some(true)
        }
    }
}

impl Neg for Stops {
    type Output = Self;

    fn neg(self) -> Self {
        Self { left: -self.right, right: -self.left }
    }
}

/// The outcome, stops, temperature and mean of a value.
///
/// ```
/// # use domtb::*;
/// let summary = "{3|1}".parse::<Value>()?.summary();
/// assert_eq!((summary.outcome(), summary.is_number()), (Outcome::L, false));
/// assert_eq!((summary.left_stop(), summary.right_stop()), (Dyadic::from(3), Dyadic::from(1)));
/// assert_eq!((summary.mean(), summary.temperature()), (Dyadic::from(2), Dyadic::from(1)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Summary {
    pub(crate) stops: Stops,
    pub(crate) temperature: Dyadic,
    pub(crate) mean: Dyadic,
}

impl Summary {
    pub(crate) fn of_number(number: Dyadic) -> Self {
        let stops = Stops::new([number; 2], [false; 2]);
        Self { stops, temperature: number.temperature(), mean: number }
    }

    /// The summary of the value or of its negative, with no branch.
    #[inline(always)]
    pub(crate) fn neg_if(self, negate: bool) -> Self {
        let mean = std::hint::select_unpredictable(negate, -self.mean, self.mean);
        Self { stops: self.stops.neg_if(negate), mean, ..self }
    }

    pub(crate) fn to_words(self) -> [u64; 4] {
        let Self { stops, temperature, mean } = self;
        [stops.left, stops.right, temperature.raw(), mean.raw()].map(i64::cast_unsigned)
    }

    #[inline]
    pub(crate) fn from_words(words: [u64; 4]) -> Self {
        let [left, right, temperature, mean] = words.map(u64::cast_signed);
        let [temperature, mean] = [temperature, mean].map(Dyadic::from_fine);
        Self { stops: Stops { left, right }, temperature, mean }
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.stops.outcome()
    }

    /// The number that best play reaches when Left starts. The value is below every greater number.
    pub fn left_stop(&self) -> Dyadic {
        if self.is_number() { self.mean } else { Dyadic::nearest(self.stops.left) }
    }

    /// The number that best play reaches when Right starts. The value is above every lesser number.
    pub fn right_stop(&self) -> Dyadic {
        if self.is_number() { self.mean } else { Dyadic::nearest(self.stops.right) }
    }

    /// How much a move is worth. A number m/2^k in lowest terms has temperature -1/2^k.
    pub fn temperature(&self) -> Dyadic {
        self.temperature
    }

    /// What one copy is worth, on average, in a sum of many copies.
    pub fn mean(&self) -> Dyadic {
        self.mean
    }

    /// How the value compares with `number`; `None` if the two are confused. This is exact, even
    /// at a stop.
    ///
    /// ```
    /// use domtb::{Dyadic, Value};
    ///
    /// let star = Value::nimber(1).summary();
    /// assert_eq!(star.compare(Dyadic::ZERO), None);
    /// assert_eq!(star.compare(Dyadic::from(1)), Some(std::cmp::Ordering::Less));
    /// ```
    pub fn compare(&self, number: Dyadic) -> Option<Ordering> {
        match (self.stops.left <= number.raw(), number.raw() <= self.stops.right) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        }
    }

    /// Whether the value is a number.
    pub fn is_number(&self) -> bool {
        self.stops.is_number()
    }
}

impl Neg for Summary {
    type Output = Self;

    fn neg(self) -> Self {
        Self { stops: -self.stops, mean: -self.mean, ..self }
    }
}
