//! Sums and games in batches, for the generator.
//!
//! Each step is one flat loop over the whole batch. Lists of options are short and their lengths
//! unpredictable, so loops over single lists would spend most of their time on wrong guesses. And
//! the memos are far larger than the processor's caches, so a step asks for what the next will read.

use std::hint::select_unpredictable;

use super::canonical::{Form, Lists};
use super::coarse::{Coarse, Verdict};
use super::compare::key;
use super::dominance::question;
use super::{Arena, Fallible, Id, LEFT, Options, RIGHT};
use crate::scratch::{Picker, Scratch};
use crate::vector::{prefetch, vectorised};

/// An option and its rank, as its player sees them. The greatest of a list is its leader.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i64);

impl Ranked {
    /// The leader of an empty list.
    const NONE: Self = Self(i64::MIN);

    #[inline(always)]
    fn new(id: Id, stops: Coarse) -> Self {
        Self(i64::from(stops.rank()) << 32 | i64::from(id.0))
    }

    #[inline(always)]
    fn id(self) -> Id {
        Id(self.0 as u32)
    }
}

/// What is kept between batches.
#[derive(Default)]
pub(crate) struct Batch {
    /// The stops of each option and of each list's leader, as their player sees them.
    stops: Scratch<Coarse>,
    leading: Scratch<Coarse>,
    leaders: Scratch<Ranked>,

    /// For each option, whether its leader is known not to dominate it.
    is_rival: Scratch<bool>,
    /// The options about which stops leave that open.
    open: Picker,
    /// What a memo is asked, and which of that it does not know.
    keys: Scratch<u64>,
    unknown: Picker,
    rivals: Picker,
    /// For each game, its options that no other dominates.
    best: Vec<[Options; 2]>,
    lists: Scratch<Lists>,
    forms: Vec<Form>,
    searches: Scratch<(bool, u32)>,
}

impl Batch {
    /// Adds each of `terms` to the one of `totals` that `owners` names. No owner comes twice.
    #[inline(never)]
    pub fn add(
        &mut self,
        arena: &mut Arena,
        totals: &mut [Id],
        owners: &[u32],
        terms: &[Id],
    ) -> Fallible<()> {
        vectorised(
            #[inline(always)]
            || {
                let sums = arena.sealed.shared.sums();
                let keys = self.keys.set(owners.iter().zip(terms).map(|(&owner, &term)| {
                    let total = totals[owner as usize];
                    sums.prefetch([term.min(total), term.max(total)]);
                    term.min(total).with(term.max(total))
                }));
                let unknown = self.unknown.pick(keys.iter().zip(owners).map(|(&key, &owner)| {
                    let terms @ [low, high] = Id::pair(key);
                    let (known, sum) = sums.peek(terms);
                    totals[owner as usize] = select_unpredictable(low == Id::ZERO, high, sum);
                    !known & (low != Id::ZERO)
                }));
                for &nth in unknown {
                    let key = arena.sums.view().prefetch(keys[nth as usize]);
                    Id::pair(key).into_iter().for_each(|id| arena.prefetch_node(id));
                }
                for &nth in unknown {
                    Id::pair(keys[nth as usize])
                        .into_iter()
                        .for_each(|id| arena.prefetch_options(id));
                }
                for nth in unknown.iter().map(|&nth| nth as usize) {
                    let [low, high] = Id::pair(keys[nth]);
                    totals[owners[nth] as usize] = arena.add(low, high)?;
                }
                Ok(())
            },
        )
    }

    /// Sets `values` to [`Arena::game`] for each game. An option's list is twice the place of its
    /// game, plus its side, and `lists` only rises.
    #[inline(always)]
    pub fn games(
        &mut self,
        arena: &mut Arena,
        options: &[Id],
        lists: &[u32],
        values: &mut [Id],
    ) -> Fallible<()> {
        self.leaders.sized(2 * values.len()).fill(Ranked::NONE);
        self.choose_leaders(arena, options, lists);
        self.find_rivals(arena, options, lists)?;
        self.simplify(arena, options, lists, values)
    }

    #[inline(never)]
    fn choose_leaders(&mut self, arena: &Arena, options: &[Id], lists: &[u32]) {
        vectorised(
            #[inline(always)]
            || {
                let (stops_for, leaders) = (arena.stops_for(), &mut self.leaders[..]);
                let all = options.iter().zip(lists);
                let stops =
                    self.stops.set(all.clone().map(|(&id, &list)| stops_for(list as usize, id)));
                for ((&option, &list), &stops) in all.zip(&*stops) {
                    leaders[list as usize] = Ranked::new(option, stops).max(leaders[list as usize]);
                }
                self.leading.set(
                    leaders.iter().enumerate().map(|(list, leader)| stops_for(list, leader.id())),
                );
            },
        );
    }

    #[inline(never)]
    fn find_rivals(&mut self, arena: &mut Arena, options: &[Id], lists: &[u32]) -> Fallible<()> {
        let (leaders, leading) = (&self.leaders[..], &self.leading[..]);
        vectorised(
            #[inline(always)]
            || {
                let is_rival = self.is_rival.sized(lists.len());
                let all = options.iter().zip(lists).zip(&*self.stops).zip(&mut *is_rival);
                let open = self.open.pick(all.map(|(((&option, &list), stops), is_rival)| {
                    let Verdict { holds, fails } = stops.at_most(leading[list as usize]);
                    *is_rival = fails;
                    !fails & !holds & (option != leaders[list as usize].id())
                }));
                let comparisons = arena.sealed.shared.comparisons();
                let keys = self.keys.set(open.iter().map(|&nth| {
                    let (option, list) = (options[nth as usize], lists[nth as usize] as usize);
                    let (a, b) = question(list % 2, option, leaders[list].id());
                    prefetch(comparisons.entry(key(a, b)));
                    key(a, b)
                }));
                let unknown = self.unknown.pick(keys.iter().zip(open).map(|(&key, &nth)| {
                    let (known, dominated) = comparisons.peek(key);
                    is_rival[nth as usize] = !dominated;
                    !known
                }));
                for &nth in unknown {
                    Id::pair(keys[nth as usize])
                        .into_iter()
                        .for_each(|id| arena.prefetch_options(id));
                }
                for &nth in unknown {
                    let [a, b] = Id::pair(keys[nth as usize]);
                    for (id, side) in [(a, LEFT), (b, RIGHT)] {
                        let options = arena.node_options(id)[side ^ usize::from(id.is_negated())];
                        // Most have one or two, and a loop over them would be guessed wrong.
                        for option in [options.first(), options.last()] {
                            arena.prefetch_node(*option.unwrap_or(&Id::ZERO));
                        }
                    }
                }
                for nth in unknown.iter().map(|&nth| nth as usize) {
                    let [a, b] = Id::pair(keys[nth]);
                    let dominated = arena.le_unsettled(a, b)?;
                    is_rival[open[nth] as usize] = !dominated;
                    if a.max(b).index() < arena.sealed_len() {
                        arena.sealed.shared.comparisons().put(keys[nth], dominated);
                    }
                }
                self.rivals.pick(is_rival.iter().copied());
                Ok(())
            },
        )
    }

    #[inline(never)]
    fn simplify(
        &mut self,
        arena: &mut Arena,
        options: &[Id],
        lists: &[u32],
        values: &mut [Id],
    ) -> Fallible<()> {
        self.best.resize_with(self.best.len().max(values.len()), Default::default);
        let (best, mut rivals) = (&mut self.best[..values.len()], &self.rivals[..]);
        for (list, (best, &leader)) in
            best.as_flattened_mut().iter_mut().zip(&*self.leaders).enumerate()
        {
            let count =
                rivals.iter().take_while(|&&nth| lists[nth as usize] as usize == list).count();
            best.clear();
            if count != 0 {
                let own = rivals[..count].iter().map(|&nth| options[nth as usize]);
                arena.sort_out(list % 2, leader.id(), own, best)?;
                rivals = &rivals[count..];
            } else if leader != Ranked::NONE {
                best.push(leader.id());
            }
        }
        // Apart from the loop that wrote the keys, which a read straight after would wait for.
        let keys = self.lists.sized(best.len());
        keys.iter_mut().zip(&*best).for_each(|(key, best)| key.set(best));
        let simplified = arena.simplified.view();
        keys.iter().for_each(|&key| _ = simplified.prefetch(key));
        let unknown = self.unknown.pick(values.iter_mut().zip(&*keys).map(|(value, &key)| {
            let known;
            (known, *value) = simplified.peek(key);
            !known
        }));
        for &nth in unknown {
            best[nth as usize].iter().flatten().for_each(|&id| arena.prefetch_options(id));
        }
        self.forms.clear();
        for &nth in unknown {
            self.forms.push(arena.canonical(&best[nth as usize])?);
        }
        Self::prefetch_forms(arena, &self.forms, &mut self.searches);
        for (&nth, form) in unknown.iter().zip(&self.forms) {
            values[nth as usize] = arena.id_of(form)?;
            if keys[nth as usize] != Lists::TOO_LONG {
                arena.simplified.put(keys[nth as usize], values[nth as usize]);
            }
        }
        Ok(())
    }

    /// Asks for the three reads of the searches for these forms, each of which needs the one before.
    #[inline(always)]
    fn prefetch_forms(arena: &Arena, forms: &[Form], searches: &mut Scratch<(bool, u32)>) {
        // Whether a search is among the sealed nodes, and its hash.
        let (all, mut count) = (searches.sized(2 * forms.len()), 0);
        for form in forms {
            if let Form::Hashed([left, right], hash, _) = form {
                (all[count], all[count + 1]) = ((false, *hash), (true, *hash));
                count += 1 + usize::from(arena.may_be_sealed([left, right]));
            }
        }
        let all = &mut all[..count];
        all.iter().for_each(|&(sealed, hash)| arena.store(sealed).forms.prefetch(hash));
        // Each hash gives way to the id that has it, or to that of zero.
        for (sealed, word) in &mut *all {
            let first = if *sealed { 0 } else { arena.sealed_len() };
            let place = arena.store(*sealed).forms.find(*word, |_| true);
            *word = Id::new(place.map_or(0, |place| first + place), false).0;
        }
        all.iter().for_each(|&(_, id)| arena.prefetch_node(Id(id)));
        all.iter().for_each(|&(_, id)| arena.prefetch_options(Id(id)));
    }
}
