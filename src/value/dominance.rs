//! Dropping dominated options.
//!
//! The option with the best stops usually dominates the rest, so it meets them first. Only one
//! with the very same stops can dominate it in turn.

use std::hint::select_unpredictable;

use super::arena::joined;
use super::coarse::Coarse;
use super::{Arena, Fallible, Id, LEFT, Options};
use crate::vector::ones;

/// The options of one side that have a bit each. Any more are rivals.
const COVERED: usize = 64;

/// Whether the leader dominates an option, as the arguments of `le`.
#[inline(always)]
pub(super) fn question(side: usize, option: Id, leader: Id) -> (Id, Id) {
    select_unpredictable(side == LEFT, (option, leader), (leader, option))
}

impl Arena {
    /// The stops of an id as the player on a side sees them: greater is better.
    #[inline(always)]
    pub(super) fn stops_for(&self) -> impl Fn(usize, Id) -> Coarse {
        let (sealed, local) = (&self.store(true).coarse[..], &self.local.coarse[..]);
        #[inline(always)]
        move |side, id| *joined(sealed, local, id.0 as usize ^ side)
    }

    /// The options of one side that no other dominates, sorted.
    pub(super) fn undominated(&mut self, side: usize, options: &[Id]) -> Fallible<Options> {
        let stops = |arena: &Self, id| arena.stops_for()(side, id);
        let mut best = Options::new();
        let Some(&leader) = options.iter().max_by_key(|&&id| stops(self, id)) else {
            return Ok(best);
        };
        let (leading, mut rivals) = (stops(self, leader), 0);
        for (nth, &option) in options.iter().take(COVERED).enumerate() {
            let (own, (a, b)) = (stops(self, option), question(side, option, leader));
            let is_rival = own.rivals(leading) || !own.yields(leading) && !self.le(a, b)?;
            rivals |= u64::from(is_rival) << nth;
        }
        let rivals = ones(rivals).map(|nth| options[nth as usize]);
        let rivals = rivals.chain(options.iter().skip(COVERED).copied());
        self.sort_out(side, leader, rivals, &mut best)?;
        Ok(best)
    }

    /// Fills the empty list `best`, given the options that the leader does not dominate.
    #[inline(always)]
    pub(super) fn sort_out(
        &mut self,
        side: usize,
        leader: Id,
        rivals: impl Iterator<Item = Id>,
        best: &mut Options,
    ) -> Fallible<()> {
        let (leading, mut tied) = (self.stops_for()(side, leader), false);
        for rival in rivals {
            tied |= !leading.rivals(self.stops_for()(side, rival));
            self.offer(side, best, rival)?;
        }
        if tied {
            self.offer(side, best, leader)?;
        } else {
            best.push(leader);
        }
        best.sort_unstable();
        Ok(())
    }

    /// Adds `option` to a list in which no option dominates another, and keeps it so.
    pub(super) fn offer(&mut self, side: usize, best: &mut Options, option: Id) -> Fallible<()> {
        let mut nth = 0;
        while let Some(&rival) = best.get(nth) {
            if self.prefers(side, rival, option)? {
                return Ok(());
            }
            if self.prefers(side, option, rival)? {
                best.swap_remove(nth);
            } else {
                nth += 1;
            }
        }
        best.push(option);
        Ok(())
    }
}
