//! From options to a canonical form: once dominated options are gone, bypass and intern.
//!
//! Numbers are recognised first, from the stops alone. In any other game a reversible option that
//! is a number is also dominated, and so is the option of a number that reverses a move, so the
//! options of numbers are never needed.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::coarse::{Coarse, Verdict};
use super::store::Node;
use super::{Arena, Atom, Dyadic, Fallible, Id, LEFT, Options, RIGHT, Stops, Store};

/// A game that is not a number, and not yet simplified, to compare interned values with.
struct Draft<'a> {
    options: &'a [Options; 2],
    stops: Stops,
    coarse: Coarse,
    steps: u32,
    /// Most comparisons end within a few steps; only the long ones are worth a memo.
    known: FxHashMap<(usize, Id), bool>,
}

/// A canonical form, as far as it has come on the way to its id.
pub(super) enum Form {
    Known(Id),
    /// The options of whichever of it and its negative is stored, and how that one compares.
    Hashed([Options; 2], u32, Ordering),
}

impl Arena {
    /// The value of the game with these left and right options.
    pub fn game(&mut self, options: [&[Id]; 2]) -> Fallible<Id> {
        let best =
            [self.undominated(LEFT, options[LEFT])?, self.undominated(RIGHT, options[RIGHT])?];
        self.simplify(&best)
    }

    /// The value of a game that has no dominated option, and whose lists are sorted.
    pub(super) fn simplify(&mut self, best: &[Options; 2]) -> Fallible<Id> {
        let mut key = Lists::default();
        key.set(best);
        if let Some(id) = self.simplified.get(&key) {
            return Ok(id);
        }
        let form = self.canonical(best)?;
        let id = self.id_of(&form)?;
        if key != Lists::TOO_LONG {
            self.simplified.put(key, id);
        }
        Ok(id)
    }

    /// [`Arena::simplify`] up to the search for its form.
    pub(super) fn canonical(&mut self, best: &[Options; 2]) -> Fallible<Form> {
        let (stops, coarse) = self.measure([&best[LEFT], &best[RIGHT]]);
        if stops.left <= stops.right {
            let number = Dyadic::simplest_between(stops.left - 1, stops.right + 1)?;
            return self.number(number).map(Form::Known);
        }
        let mut draft =
            Draft { options: best, stops, coarse, steps: 0, known: FxHashMap::default() };
        let kept = [self.bypass(LEFT, &mut draft)?, self.bypass(RIGHT, &mut draft)?];
        self.form(kept)
    }

    /// The stops of a game with these options. They cross or meet if the game is a number.
    pub(super) fn stops_of(&self, options: [&[Id]; 2]) -> Stops {
        self.measure(options).0
    }

    /// The same, exact and coarse.
    #[inline(always)]
    pub(super) fn measure(&self, options: [&[Id]; 2]) -> (Stops, Coarse) {
        let (mut stops, mut reaches) = ([-i64::MAX; 2], [i16::MIN; 2]);
        for side in [LEFT, RIGHT] {
            for &id in options[side] {
                stops[side] = stops[side].max(self.stops(id).neg_if(side == RIGHT).right);
                reaches[side] = reaches[side].max(self.coarse(id).neg_if(side == RIGHT).left());
            }
        }
        let stops = Stops { left: stops[LEFT] + 1, right: -stops[RIGHT] - 1 };
        (stops, Coarse::new(stops, reaches))
    }

    /// One side's options once none is reversible or dominated.
    fn bypass(&mut self, side: usize, draft: &mut Draft) -> Fallible<Options> {
        let mut kept = Options::new();
        let mut pending = Options::new();
        for &option in &draft.options[side] {
            if !self.reverse(side, option, draft, &mut pending)? {
                kept.push(option);
            }
        }
        let mut nth = 0;
        while let Some(&option) = pending.get(nth) {
            nth += 1;
            if !self.reverse(side, option, draft, &mut pending)? {
                self.offer(side, &mut kept, option)?;
            }
        }
        Ok(kept)
    }

    /// Whether `option` is reversible. If so, what replaces it joins `pending`.
    #[inline(always)]
    fn reverse(
        &mut self,
        side: usize,
        option: Id,
        draft: &mut Draft,
        pending: &mut Options,
    ) -> Fallible<bool> {
        let [own, whole] = [self.coarse(option), draft.coarse].map(|it| it.neg_if(side == LEFT));
        if whole.outruns(own) {
            return Ok(false);
        }
        let replies = self.side(option, 1 - side)?;
        for nth in 0..replies.len {
            let reply = self.option(replies, nth);
            if self.prefers_to_draft(1 - side, reply, draft)? {
                let replacements = self.side(reply, side)?;
                for nth in 0..replacements.len {
                    let replacement = self.option(replacements, nth);
                    if !pending.contains(&replacement) {
                        pending.push(replacement);
                    }
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the player on `side` likes `id` at least as much as the draft.
    #[inline]
    fn prefers_to_draft(&mut self, side: usize, id: Id, draft: &mut Draft) -> Fallible<bool> {
        let [own, whole] = [self.coarse(id), draft.coarse].map(|it| it.neg_if(side == RIGHT));
        let Verdict { holds, fails } = whole.at_most(own);
        if holds | fails {
            return Ok(holds);
        }
        let [own, whole] = [self.stops(id), draft.stops].map(|it| it.neg_if(side == RIGHT));
        match whole.at_most(own) {
            Some(answer) => Ok(answer),
            None => self.descend(|arena| arena.prefers_by_options(side, id, draft)),
        }
    }

    fn prefers_by_options(&mut self, side: usize, id: Id, draft: &mut Draft) -> Fallible<bool> {
        draft.steps = draft.steps.saturating_add(1);
        let long = draft.steps > 64;
        if long && let Some(&answer) = draft.known.get(&(side, id)) {
            return Ok(answer);
        }
        let answer = 'answer: {
            for &option in &draft.options[side] {
                if self.prefers(side, option, id)? {
                    break 'answer false;
                }
            }
            let replies = self.side(id, 1 - side)?;
            for nth in 0..replies.len {
                if self.prefers_to_draft(1 - side, self.option(replies, nth), draft)? {
                    break 'answer false;
                }
            }
            true
        };
        if long {
            draft.known.insert((side, id), answer);
        }
        Ok(answer)
    }

    /// The id of a form that a table gives as canonical, unless its stops say that it is a number.
    /// Only that would upset the arena; `verify --deep` checks the rest.
    pub fn stored(&mut self, options: &mut [Options; 2]) -> Fallible<Option<Id>> {
        let stops = self.stops_of([&options[LEFT], &options[RIGHT]]);
        (stops.left > stops.right).then(|| self.intern(options)).transpose()
    }

    /// The id of a canonical form that is not a number.
    pub(super) fn intern(&mut self, options: &mut [Options; 2]) -> Fallible<Id> {
        let form = self.form(std::mem::take(options))?;
        self.id_of(&form)
    }

    #[inline(always)]
    fn form(&mut self, mut options: [Options; 2]) -> Fallible<Form> {
        if let Some(atom) = self.atom_with([&options[LEFT], &options[RIGHT]]) {
            return self.atom(atom).map(Form::Known);
        }
        options.iter_mut().for_each(|side| side.sort_unstable());
        let negative = self.negative_of([&options[LEFT], &options[RIGHT]]);
        let order = negative.cmp(&options);
        let stored = if order.is_lt() { negative } else { options };
        let hash = Store::hash([&stored[LEFT], &stored[RIGHT]]);
        Ok(Form::Hashed(stored, hash, order))
    }

    pub(super) fn id_of(&mut self, form: &Form) -> Fallible<Id> {
        let (stored, hash, order) = match *form {
            Form::Known(id) => return Ok(id),
            Form::Hashed([ref left, ref right], hash, order) => ([&left[..], right], hash, order),
        };
        let index = match self.find(hash, stored) {
            Some(index) => index,
            None => self.push_form(hash, stored, self.measure(stored), order.is_eq())?.index(),
        };
        Ok(Id::new(index, order.is_lt()))
    }

    #[inline(always)]
    pub(super) fn push_form(
        &mut self,
        hash: u32,
        options: [&[Id]; 2],
        stops: (Stops, Coarse),
        is_own_negative: bool,
    ) -> Fallible<Id> {
        let id = self.push(None, options, stops, is_own_negative)?;
        self.local.forms.insert(hash, self.local.len() - 1);
        Ok(id)
    }

    /// The sorted options of the negative of the game with these options.
    pub(super) fn negative_of(&self, options: [&[Id]; 2]) -> [Options; 2] {
        [RIGHT, LEFT].map(|side| {
            let mut negated: Options = options[side].iter().map(|&id| self.neg(id)).collect();
            negated.sort_unstable();
            negated
        })
    }

    pub(super) fn atom_with(&self, options: [&[Id]; 2]) -> Option<Atom> {
        let number =
            |&id: &Id| self.node(id).is(Node::ATOM).then(|| Dyadic::nearest(self.stops(id).left));
        let first = number(options[LEFT].first()?)?;
        if !options.iter().all(|side| side.iter().all(|id| number(id) == Some(first))) {
            return None;
        }
        let atoms = options.map(|side| {
            let mut atoms: Vec<_> = side.iter().filter_map(|&id| self.as_atom(id)).collect();
            atoms.sort_unstable();
            atoms
        });
        Atom::with_options([&atoms[LEFT], &atoms[RIGHT]])
    }
}

/// Both sorted lists of a game in full. Right options have their top bit set.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Lists([u32; 7]);

impl Lists {
    /// No lists have a left option after their end, so no memo has this.
    pub const TOO_LONG: Self = Self([u32::MAX, 0, 0, 0, 0, 0, 0]);

    /// Becomes these lists. A copy straight after the words are written would wait for them.
    #[inline(always)]
    pub fn set(&mut self, [left, right]: &[Options; 2]) {
        self.0 = [u32::MAX; 7];
        if left.len() + right.len() > self.0.len() {
            return *self = Self::TOO_LONG;
        }
        let (lefts, rights) = self.0.split_at_mut(left.len());
        lefts.iter_mut().zip(left).for_each(|(word, id)| *word = id.0);
        rights.iter_mut().zip(right).for_each(|(word, id)| *word = id.0 | 1 << 31);
    }
}

impl std::hash::Hash for Lists {
    #[inline(always)]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let [a, b, c, d, e, f, g] = self.0.map(u64::from);
        [a | b << 32, c | d << 32, (e | f << 32) ^ g << 16]
            .iter()
            .for_each(|&word| hasher.write_u64(word));
    }
}
