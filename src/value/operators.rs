//! Heating, overheating, the reduced canonical form, powers of up, and what a move gains.

use rustc_hash::FxHashMap;

use super::{Arena, Atom, Dyadic, Fallible, Id, LEFT, Options, RIGHT, Value};
use crate::error::Result;
use crate::game::Player;

type Known = FxHashMap<Id, Id>;

impl Value {
    /// The options of one player in the canonical form, in the order in which they print.
    ///
    /// ```
    /// use domtb::{Player, Value};
    ///
    /// let game: Value = "{3|1}".parse()?;
    /// assert_eq!(game.options(Player::Horizontal)?, ["1".parse()?]);
    /// assert_eq!(game.incentives(Player::Vertical)?, ["{2|0}".parse()?]);
    /// # Ok::<(), domtb::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error) if they are too many or the budget runs out.
    pub fn options(&self, player: Player) -> Result<Vec<Self>> {
        self.work(|arena, id| {
            let options = &arena.all_options(id)?[player as usize];
            arena.export_all(options)
        })
    }

    /// What a player's moves gain: `G^L - G` for Left, and `G - G^R` for Right. In a canonical form
    /// none of them is above another.
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error) if a number does not fit or the budget runs out.
    pub fn incentives(&self, player: Player) -> Result<Vec<Self>> {
        self.work(|arena, id| {
            let own = arena.neg_if(player == Player::Horizontal, id);
            let [mut gains, _] = arena.all_options(own)?;
            for gain in &mut gains {
                *gain = arena.add(*gain, arena.neg(own))?;
            }
            arena.export_all(&gains)
        })
    }

    /// The value when every move gains `by`, until a number is reached.
    ///
    /// ```
    /// let star = domtb::Value::nimber(1);
    /// assert_eq!(star.heated(&"2".parse()?)?.to_string(), "+-2");
    /// # Ok::<(), domtb::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error) if a number does not fit or the budget runs out.
    pub fn heated(&self, by: &Self) -> Result<Self> {
        self.work(|arena, id| {
            let by = arena.import(by)?;
            let heated = arena.heat(id, None, by, &mut Known::default())?;
            arena.export(heated)
        })
    }

    /// The value when every move gains `to`, until an integer n is reached, which counts as n
    /// copies of `from`.
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error) if a number does not fit or the budget runs out.
    pub fn overheated(&self, from: &Self, to: &Self) -> Result<Self> {
        self.work(|arena, id| {
            let (from, to) = (arena.import(from)?, arena.import(to)?);
            let heated = arena.heat(id, Some(from), to, &mut Known::default())?;
            arena.export(heated)
        })
    }

    /// The reduced canonical form: the simplest value that differs from this by an infinitesimal.
    ///
    /// ```
    /// assert_eq!("{2*|^}".parse::<domtb::Value>()?.reduced()?.to_string(), "{2|0}");
    /// # Ok::<(), domtb::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error) if a number does not fit or the budget runs out.
    pub fn reduced(&self) -> Result<Self> {
        self.work(|arena, id| {
            let reduced = arena.reduce(id, &mut Known::default())?;
            arena.export(reduced)
        })
    }
}

impl Arena {
    /// Heats by `gain`, or with a `unit` overheats from that to `gain`.
    pub(super) fn heat(
        &mut self,
        id: Id,
        unit: Option<Id>,
        gain: Id,
        known: &mut Known,
    ) -> Fallible<Id> {
        match (self.as_atom(id).filter(|atom| atom.is_number()), unit) {
            (Some(_), None) => Ok(id),
            (Some(Atom { number, .. }), Some(unit)) if number.denominator() == 1 => {
                self.multiple(number.numerator(), unit)
            }
            _ if known.contains_key(&id) => Ok(known[&id]),
            _ => {
                let mut sides = self.all_options(id)?;
                for (side, shift) in sides.iter_mut().zip([gain, self.neg(gain)]) {
                    for option in side {
                        let heated =
                            self.descend(|arena| arena.heat(*option, unit, gain, known))?;
                        *option = self.add(heated, shift)?;
                    }
                }
                let heated = self.game([&sides[LEFT], &sides[RIGHT]])?;
                known.insert(id, heated);
                Ok(heated)
            }
        }
    }

    /// Grossman and Siegel's rule, from the stops up: a game whose stops meet is that number, and
    /// in any other, options that are dominated or reversible but for an infinitesimal go.
    pub(super) fn reduce(&mut self, id: Id, known: &mut Known) -> Fallible<Id> {
        let ([left, right], _) = self.stops(id).parts();
        if left == right {
            return self.number(left);
        }
        if let Some(&reduced) = known.get(&id) {
            return Ok(reduced);
        }
        let mut sides = [Options::new(), Options::new()];
        for side in [LEFT, RIGHT] {
            // Each side is worked on as Left's, in the game or in its negative.
            let own = self.neg_if(side == RIGHT, id);
            let [mut pending, _] = self.options(own)?;
            let mut kept = Options::new();
            'options: while let Some(option) = pending.pop() {
                let option = self.descend(|arena| arena.reduce(option, known))?;
                for reply in &self.options(option)?[RIGHT] {
                    if self.nearly_at_most(*reply, own)? {
                        pending.extend(self.options(*reply)?[LEFT].iter().copied());
                        continue 'options;
                    }
                }
                let mut others = Options::new();
                for &other in &kept {
                    if self.nearly_at_most(option, other)? {
                        continue 'options;
                    } else if !self.nearly_at_most(other, option)? {
                        others.push(other);
                    }
                }
                kept = others;
                kept.push(option);
            }
            sides[side] = kept.iter().map(|&option| self.neg_if(side == RIGHT, option)).collect();
        }
        let reduced = self.game([&sides[LEFT], &sides[RIGHT]])?;
        known.insert(id, reduced);
        Ok(reduced)
    }

    /// Whether `a` is at most `b` plus some infinitesimal.
    fn nearly_at_most(&mut self, a: Id, b: Id) -> Fallible<bool> {
        let difference = self.add(a, self.neg(b))?;
        Ok(self.stops(difference).parts().0[LEFT] <= Dyadic::ZERO)
    }

    /// The sum of the powers of up from the first to the `count`th, which is `*:count` plus star.
    pub(super) fn ups_to(&mut self, count: u32) -> Fallible<Id> {
        let star = self.atom(Atom::nimber(1))?;
        (0..count)
            .try_fold(Id::ZERO, |sum, _| self.tick().and_then(|()| self.game([&[sum], &[star]])))
    }
}
