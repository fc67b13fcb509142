//! Bounds from the tables on regions that are too large for them.
//!
//! A player who promises never to play across some lines can only be worse off. The board then
//! falls into strips, whose regions are small enough to look up, and their sum is a lower bound.
//! Of all the ways to cut, this takes the one with the greatest mean. Boards here are in the
//! opponent's view, so that the player is Left and a strip is a run of rows.
//!
//! Wider strips give sharper bounds. So one that is a little too large for the tables, and comes
//! up often enough to pay for a search of its value, is marked as wanted.

use smallvec::{SmallVec, smallvec};

use super::frame::Pattern;
use super::terms::{ONE, Sum, Term, Terms, ZERO};
use super::winner::Grid;
use crate::error::Result;
use crate::shape::Bitboard;
use crate::value::Cache;
use crate::vector::vectorised;

/// The most terms that a strip keeps apart. Any more are added to the first.
const TERMS: usize = 4;

/// A strip's bits and its width fit one word.
const STRIP_BITS: u32 = 57;
/// A strip with up to this many cells more than the tables' regions may be wanted.
const MOST_EXCESS: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Strip {
    /// In 2^-16ths, which is only for choosing a cut.
    mean: i32,
    terms: [Term; TERMS],
    covered: bool,
    /// The uses left until it is wanted, or 0 if it never will be.
    wait: u16,
}

impl Strip {
    fn add(&mut self, terms: &mut Terms, term: Term) -> Result<()> {
        self.mean += (terms.facts(term).mean / (ONE >> 16)) as i32;
        let place = self.terms.iter().position(|&term| term == ZERO).unwrap_or(0);
        terms.add(self.terms[place], term).map(|sum| self.terms[place] = sum)
    }
}

/// The mean of a cut, and the first line and the terms of its last strip.
type Cut = (i32, usize, [Term; TERMS]);

/// What is known of strips and regions.
pub(super) struct Strips {
    strips: Cache<u64, Strip>,
    regions: Cache<Pattern, Option<Term>>,
    /// The latest strip to be wanted, for [`Strips::learn`].
    pub wanted: Option<(u64, u32)>,
}

#[inline(always)]
fn key(bits: u64, width: u32) -> u64 {
    // Folding can be undone, and lets the hash see the high bits as well as the low.
    (bits ^ bits >> 32) << 7 | u64::from(width)
}

impl Default for Strips {
    fn default() -> Self {
        Self { strips: Cache::new(1 << 20), regions: Cache::new(1 << 18), wanted: None }
    }
}

impl Strips {
    pub fn bytes(&self) -> usize {
        self.strips.bytes() + self.regions.bytes()
    }

    /// The value of one region whose rows are `width` bits apart, if the tables have it.
    #[inline]
    pub fn region(&mut self, terms: &mut Terms, region: u128, width: u32) -> Result<Option<Term>> {
        if region.count_ones() > terms.cells {
            return Ok(None);
        }
        // Rows are not marked off, so only a shift by whole rows is sure to keep the shape.
        let region = region >> (region.trailing_zeros() / width * width);
        if let Some(term) = self.regions.get(&Pattern::new(region, width)) {
            return Ok(term);
        }
        let term = terms.probe(region, width)?;
        self.regions.put(Pattern::new(region, width), term);
        Ok(term)
    }

    #[inline(always)]
    fn strip(&mut self, terms: &mut Terms, grid: Grid, bits: u64) -> Result<Strip> {
        let Some(strip) = self.strips.get_mut(&key(bits, grid.width)) else {
            return self.look_up(terms, grid, bits);
        };
        if strip.wait == 1 {
            self.wanted = Some((bits, grid.width));
        }
        strip.wait -= u16::from(strip.wait > 1);
        Ok(*strip)
    }

    #[inline(never)]
    fn look_up(&mut self, terms: &mut Terms, grid: Grid, bits: u64) -> Result<Strip> {
        let (mut strip, mut largest) = (Strip { covered: true, ..Strip::default() }, 0);
        let whole = Bitboard::new(u128::from(bits) ^ grid.lone(bits.into()), grid.width)?;
        for region in whole.regions() {
            let mut sum =
                self.region(terms, region.bits(), grid.width)?.map(|term| smallvec![term]);
            if sum.is_none() {
                largest = largest.max(region.cells());
                // A region that is too large can be cut without cutting those beside it.
                sum = (region != whole)
                    .then(|| self.cut(terms, grid, region.bits()))
                    .transpose()?
                    .flatten();
            }
            strip.covered &= sum.is_some();
            sum.into_iter().flatten().try_for_each(|term| strip.add(terms, term))?;
        }
        if let excess @ 1..=MOST_EXCESS = largest.saturating_sub(terms.cells) {
            // Each two cells more make the search of a value about four times as long.
            strip.wait = 4 << excess;
        }
        self.strips.put(key(bits, grid.width), strip);
        Ok(strip)
    }

    /// Takes the exact values of the regions of a strip that was wanted.
    pub fn learn(
        &mut self,
        terms: &mut Terms,
        (bits, width): (u64, u32),
        values: &[Term],
    ) -> Result<()> {
        let mut strip = Strip { covered: true, ..Strip::default() };
        values.iter().try_for_each(|&term| strip.add(terms, term))?;
        self.strips.put(key(bits, width), strip);
        Ok(())
    }

    /// The values of the best cut of `empty`, if any is covered. Their sum is a lower bound on it.
    #[inline(never)]
    pub fn cut(&mut self, terms: &mut Terms, grid: Grid, empty: u128) -> Result<Option<Sum>> {
        if terms.cells == 0 {
            return Ok(None);
        }
        vectorised(
            #[inline(always)]
            || self.best_cut(terms, grid, empty),
        )
    }

    #[inline(always)]
    fn best_cut(&mut self, terms: &mut Terms, grid: Grid, empty: u128) -> Result<Option<Sum>> {
        let (width, crossings) = (grid.width, empty & grid.up(empty));
        // For each line, the best cut above it.
        let mut best: SmallVec<[Option<Cut>; 24]> = smallvec![Some(Default::default())];
        let (mut highest, mut at) = (0, 0);
        while at < 128 && empty >> at != 0 {
            let row = (empty >> at) as u64 & u64::MAX >> (64 - width);
            let (mut choice, mut bits, mut length) = (None::<Cut>, 0, 0);
            for top in (highest..best.len()).rev() {
                length += width;
                let strip = match length <= STRIP_BITS {
                    true => {
                        bits = bits << width
                            | (empty >> (top as u32 * width)) as u64 & ((1 << width) - 1);
                        self.strip(terms, grid, bits)?
                    }
                    false => Strip::default(),
                };
                if !strip.covered {
                    highest = top + 1;
                    break;
                }
                if let Some((above, ..)) = best[top]
                    && choice.is_none_or(|(mean, ..)| mean <= above + strip.mean)
                {
                    choice = Some((above + strip.mean, top, strip.terms));
                }
            }
            best.push(choice);
            // A line that nothing crosses is a cut for free.
            if (crossings >> at) as u64 & row == 0 {
                highest = best.len() - 1;
            }
            at += width;
        }
        let (mut sum, mut end) = (Sum::new(), best.len() - 1);
        while end > 0 {
            let Some((_, top, terms)) = best[end] else { return Ok(None) };
            sum.extend(terms.into_iter().filter(|&term| term != ZERO));
            end = top;
        }
        Ok(Some(sum))
    }
}
