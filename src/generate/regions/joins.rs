//! The values of shapes that have a cut, from the classes of their two sides.
//!
//! Most pairs of classes have been met before. The others need no shape either: an option of a pair
//! is a smaller pair plus a value. This is `Classes::join` for a batch, with a memo that may forget.

use std::hint::select_unpredictable;

use super::catalogue::{CLASS_BITS, Catalogue, Numbered};
use super::cuts::Cuts;
use super::ruleset::{Ruleset, Working};
use crate::scratch::{Picker, Scratch};
use crate::value::{Arena, Fallible, LEFT, RIGHT};
use crate::vector::{prefetch, vectorised};

/// Marks a value that is being worked out. Below it are the depth, and a place among its misses.
const PENDING: Working = 1 << 31;
const PLACE_BITS: u32 = 24;

/// Two open classes, the lesser first.
type Pair = [u32; 2];

/// How many items ahead of the one in hand a loop asks for memory.
const AHEAD: usize = 24;

/// A pair as a memo of `size` entries knows it: the place of its entry, above what that keeps beside
/// the value. No two pairs have the same. A class has a number close to those of its options, so
/// the pairs of one lesser class lie in order, and those that a join reads share pages.
#[inline(always)]
fn key([lesser, greater]: Pair, size: usize) -> u64 {
    let place = ((lesser.wrapping_mul(0x9e37_79b9) >> 9) + greater) & (size as u32 - 1);
    u64::from(place) << 32 | u64::from((greater / LEAST_ENTRIES as u32) << CLASS_BITS | lesser)
}

/// Enough for the place to hold the bits of a pair that the entry does not.
const LEAST_ENTRIES: u64 = 1 << (2 * CLASS_BITS - 32);

/// The lists of one depth of the recursion.
#[derive(Default)]
struct Depth {
    keys: Scratch<u64>,
    misses: Scratch<u32>,
    /// For each option of a missed pair: the pair or else the value that it starts from, what is
    /// added to that, and its list as [`Ruleset::values`] takes it.
    pairs: Scratch<Pair>,
    totals: Scratch<Working>,
    terms: Scratch<Working>,
    lists: Scratch<u32>,
    picker: Picker,
    asked: Scratch<Pair>,
    found: Scratch<Working>,
}

pub(super) struct Joiner<'a, R> {
    catalogue: &'a Catalogue,
    /// The catalogue's values in this thread's arena.
    values: Vec<Working>,
    memo: Vec<u64>,
    depths: Vec<Depth>,
    /// For each shape, its pair and its two offsets.
    sides: Depth,
    picker: Picker,
    added: Scratch<Working>,
    rules: R,
}

impl<'a, R: Ruleset> Joiner<'a, R> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let (values, memo, depths, sides, picker, added, rules) = Default::default();
        Self { catalogue, values, memo, depths, sides, picker, added, rules }
    }

    /// Gets ready for a layer of this many slots.
    pub fn begin(&mut self, arena: &mut Arena, slots: u64) -> Fallible<()> {
        if self.memo.is_empty() && self.catalogue.cells > 0 {
            for value in &self.catalogue.values {
                let id = arena.import(value)?;
                self.values.extend(R::working(arena, id));
            }
            let size = (slots / 8).clamp(LEAST_ENTRIES, 1 << 23).next_power_of_two() as usize;
            crate::pages::reserve(&mut self.memo, size);
            self.memo.resize(size, 0);
        }
        Ok(())
    }

    /// Sets `values` to those of the shapes at these places among `cuts`. The catalogue must have
    /// their sides.
    #[inline(never)]
    pub fn evaluate(
        &mut self,
        arena: &mut Arena,
        (cuts, places): (&Cuts, &[u32]),
        values: &mut [Working],
    ) -> Fallible<()> {
        let (catalogue, mut own) = (self.catalogue, std::mem::take(&mut self.sides));
        let count = places.len();
        let (pairs, offsets) = (own.pairs.sized(count), own.totals.sized(count));
        let (terms, [uppers, lowers]) = (own.terms.sized(count), &cuts.keys);
        let keys = |nth: usize| [uppers[places[nth] as usize], lowers[places[nth] as usize]];
        vectorised(
            #[inline(always)]
            || {
                // Each pair first holds the homes of its keys.
                for (nth, homes) in pairs.iter_mut().enumerate() {
                    *homes = [catalogue.home(keys(nth)[0]), catalogue.home(keys(nth)[1])];
                }
                for nth in 0..count {
                    for home in pairs[(nth + AHEAD).min(count - 1)] {
                        catalogue.prefetch(home);
                    }
                    let a = catalogue.side(keys(nth)[0], pairs[nth][0]);
                    let b = catalogue.side(keys(nth)[1], pairs[nth][1]);
                    pairs[nth] = [a.class.min(b.class), a.class.max(b.class)];
                    (offsets[nth], terms[nth]) =
                        (self.values[a.offset as usize], self.values[b.offset as usize]);
                }
            },
        );
        self.join(arena, pairs, values, 0)?;
        self.add(arena, offsets, terms)?;
        self.add(arena, values, offsets)?;
        for (value, &nth) in values.iter_mut().zip(places) {
            *value ^= Working::from(R::PARTISAN & cuts.is_turned(nth as usize));
        }
        self.sides = own;
        Ok(())
    }

    #[inline(always)]
    fn add(
        &mut self,
        arena: &mut Arena,
        totals: &mut [Working],
        terms: &[Working],
    ) -> Fallible<()> {
        // Most terms are zero, and so is one of most pairs of offsets.
        let owners = self.picker.pick(totals.iter_mut().zip(terms).map(|(total, &term)| {
            let is_sum = (*total != 0) & (term != 0);
            *total |= select_unpredictable(is_sum, 0, term);
            is_sum
        }));
        let terms = self.added.set(owners.iter().map(|&nth| terms[nth as usize]));
        self.rules.add(arena, totals, owners, terms)
    }

    /// Sets `values` to those of `pairs`.
    #[inline(never)]
    fn join(
        &mut self,
        arena: &mut Arena,
        pairs: &[Pair],
        values: &mut [Working],
        depth: u32,
    ) -> Fallible<()> {
        let mut own = self.depths.pop().unwrap_or_default();
        vectorised(
            #[inline(always)]
            || {
                self.sift(&mut own, pairs, values, depth);
                let Some(last) = own.misses.len().checked_sub(1) else { return Ok(()) };
                self.list_options(&mut own, pairs);
                let open = own.picker.pick(own.pairs.iter().map(|pair| pair[0] != 0));
                let asked = own.asked.set(open.iter().map(|&nth| own.pairs[nth as usize]));
                let found = own.found.sized(asked.len());
                self.join(arena, asked, found, depth + 1)?;
                open.iter().zip(found).for_each(|(&nth, value)| own.totals[nth as usize] = *value);
                self.add(arena, &mut own.totals, &own.terms)?;
                let found = own.found.sized(last + 1);
                self.rules.values(arena, &own.totals, &own.lists, found)?;

                for (nth, &value) in own.misses.iter().map(|&nth| nth as usize).zip(&*found) {
                    let key = own.keys[nth];
                    self.memo[(key >> 32) as usize] = key << 32 | u64::from(!value);
                }
                for value in values {
                    let answer = found[(*value as usize % (1 << PLACE_BITS)).min(last)];
                    *value = select_unpredictable(*value & PENDING != 0, answer, *value);
                }
                Fallible::Ok(())
            },
        )?;
        self.depths.push(own);
        Ok(())
    }

    /// Sets `values` to what the memo has, and marks the rest as pending. A pair that is pending at
    /// this depth is missed only once; one that an outer depth waits for is missed again.
    #[inline(always)]
    fn sift(&mut self, own: &mut Depth, pairs: &[Pair], values: &mut [Working], depth: u32) {
        let memo = &mut self.memo[..];
        let keys = &*own.keys.set(pairs.iter().map(|&pair| key(pair, memo.len())));
        let start = memo.as_ptr();
        let ask = |key: &u64| prefetch(start.wrapping_add((key >> 32) as usize));
        keys.iter().take(AHEAD).for_each(ask);
        let first = PENDING | depth << PLACE_BITS;
        let (mut next, misses) = (first, own.misses.sized(keys.len()));
        for (nth, (&key, value)) in keys.iter().zip(values).enumerate() {
            keys.get(nth + AHEAD).map(ask);
            let entry = &mut memo[(key >> 32) as usize];
            // Values are kept inverted, so that an empty entry is pending at no depth that there is.
            let known = !*entry as u32;
            let is_waited_for = (known >= PENDING) & (known >> PLACE_BITS != first >> PLACE_BITS);
            let missed = ((*entry >> 32) as u32 != key as u32) | is_waited_for;
            *value = select_unpredictable(missed, next, known);
            *entry = key << 32 | u64::from(!*value);
            misses[(next - first) as usize] = nth as u32;
            next += Working::from(missed);
        }
        own.misses.sized((next - first) as usize);
    }

    /// Lists the options of the missed pairs: the move on the link, and those of each class.
    #[inline(always)]
    fn list_options(&self, own: &mut Depth, pairs: &[Pair]) {
        let (Catalogue { classes, options, .. }, values) = (self.catalogue, &self.values[..]);
        let missed = own.misses.iter().map(|&nth| pairs[nth as usize]);
        let sizes = missed.clone().flatten().map(|class| {
            let [start, _, end] = classes[class as usize].bounds;
            prefetch(options.as_ptr().wrapping_add(start as usize));
            (end - start) as usize
        });
        let total = own.misses.len() + sizes.sum::<usize>();
        let (pairs, totals) = (own.pairs.sized(total), own.totals.sized(total));
        let (terms, lists, mut next) = (own.terms.sized(total), own.lists.sized(total), 0);
        let mut push = |pair: Pair, total: u32, term: u32, list: usize| {
            (pairs[next], lists[next]) = (pair, list as u32);
            (totals[next], terms[next]) = (values[total as usize], values[term as usize]);
            next += 1;
        };
        for (nth, pair) in missed.enumerate() {
            let both = pair.map(|class| classes[class as usize]);
            push([0; 2], both[0].leftover, both[1].leftover, 2 * nth + LEFT);
            for side in [LEFT, RIGHT] {
                for (mover, other) in [(0, 1), (1, 0)] {
                    let bounds = both[mover].bounds.map(|bound| bound as usize);
                    for &Numbered { class, offset } in &options[bounds[side]..bounds[side + 1]] {
                        let pair = [class.min(pair[other]), class.max(pair[other])];
                        push(pair, both[other].plain, offset, 2 * nth + side);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_pairs_have_one_key_even_in_the_smallest_memo() {
        let near = |bit: u32| [(1_u32 << bit) - 1, 1 << bit, (1 << bit) + 1];
        let classes: HashSet<u32> = (1..CLASS_BITS).flat_map(near).collect();
        let pairs = classes.iter().flat_map(|&a| classes.iter().map(move |&b| [a, b]));
        let keys: HashSet<u64> = pairs.map(|pair| key(pair, LEAST_ENTRIES as usize)).collect();
        assert_eq!(keys.len(), classes.len().pow(2));
    }
}
