//! The order on games: G <= H unless some left option of G is >= H or some right option of H is <= G.

use std::cmp::Ordering;

use super::{Arena, Fallible, Id, LEFT, RIGHT};

impl Arena {
    /// Whether `a <= b`.
    #[inline(always)]
    pub fn le(&mut self, a: Id, b: Id) -> Fallible<bool> {
        match self.stops(a).at_most(self.stops(b)) {
            Some(answer) => Ok(answer),
            None => self.le_unsettled(a, b),
        }
    }

    /// `le`, for two values whose stops do not settle it.
    #[inline(always)]
    fn le_unsettled(&mut self, a: Id, b: Id) -> Fallible<bool> {
        if a == b {
            return Ok(true);
        }
        match self.comparisons.get(&a.with(b)) {
            Some(answer) => Ok(answer),
            None => self.le_unknown(a, b),
        }
    }

    #[inline(never)]
    fn le_unknown(&mut self, a: Id, b: Id) -> Fallible<bool> {
        let answer = self.descend(|arena| arena.le_by_options(a, b))?;
        self.comparisons.put(a.with(b), answer);
        Ok(answer)
    }

    fn le_by_options(&mut self, a: Id, b: Id) -> Fallible<bool> {
        if let (Some(a), Some(b)) = (self.as_atom(a), self.as_atom(b)) {
            return Ok(a.at_most(b));
        }
        let (lefts, rights) = (self.sides(a)?[LEFT], self.sides(b)?[RIGHT]);
        for nth in 0..lefts.len {
            if self.le(b, self.option(lefts, nth))? {
                return Ok(false);
            }
        }
        for nth in 0..rights.len {
            if self.le(self.option(rights, nth), a)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the player on `side` likes `a` at least as much as `b`.
    #[inline]
    pub fn prefers(&mut self, side: usize, a: Id, b: Id) -> Fallible<bool> {
        if side == LEFT { self.le(b, a) } else { self.le(a, b) }
    }

    /// How `a` compares with `b`; `None` if they are confused.
    pub fn compare(&mut self, a: Id, b: Id) -> Fallible<Option<Ordering>> {
        Ok(if a == b {
            Some(Ordering::Equal)
        } else if self.le(a, b)? {
            Some(Ordering::Less)
        } else {
            self.le(b, a)?.then_some(Ordering::Greater)
        })
    }
}
