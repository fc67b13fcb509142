//! Ruling out Domineering shapes by bounds on their means, with no arithmetic on values.
//!
//! A line between two rows cuts only Left's links. So a shape is at least the sum of its two halves,
//! and after any move of Right's it is at least that sum after the same move. Means keep order and
//! add, so the halves' heats bound the shape's mean and those of its right options from below. A
//! line between columns bounds its mean and those of its left options from above.
//!
//! At a tax t, Left's scaffold is at most the best mean of a left option less t, and Right's at least
//! the best of a right option plus t. They have not crossed at the temperature, so those two means
//! differ by at least twice that.

use std::ops::{Bound, Range};

use super::flood::first_regions;
use super::heat::{Heat, Heats, ONE};
use super::lookup::Lookup;
use super::lower::Lower;
use super::memo::Memo;
use super::ruleset::Working;
use crate::error::Result;
use crate::index::Extent;
use crate::scratch::{Picker, Scratch};
use crate::shape::Bits;
use crate::value::{Dyadic, LEFT, RIGHT};
use crate::vector::vectorised;

/// Beyond every mean.
const FAR: i32 = 1 << 20;
/// Worse than the score of any line.
const NO_LINE: i64 = 0xffff00;
const MEMO_ENTRIES: usize = 1 << 18;
/// The shapes that go through the rounds together.
const BATCH: usize = 1024;

/// What a shape must be able to have, in one orientation or the other, to be worth its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Window {
    /// The least difference between the players' best options.
    gap: i32,
    /// The most of a mean, and the most of its negative.
    means: [i32; 2],
}

impl Window {
    pub const ALL: Self = Self { gap: -4 * FAR, means: [FAR; 2] };

    /// For temperatures from this one up, and means in this range.
    pub fn new(temperature: Bound<Dyadic>, (least, most): (Bound<Dyadic>, Bound<Dyadic>)) -> Self {
        let far = f64::from(FAR);
        let scaled =
            |number: Dyadic| (number.to_f64() * f64::from(ONE)).clamp(-far / 4.0, far / 4.0);
        let gap = match temperature {
            Bound::Included(least) if least > Dyadic::ZERO => (2.0 * scaled(least)).ceil() as i32,
            Bound::Excluded(least) if least >= Dyadic::ZERO => (2.0 * scaled(least)) as i32 + 1,
            _ => Self::ALL.gap,
        };
        let means = [most, least.map(|least| -least)].map(|bound| match bound {
            Bound::Included(most) | Bound::Excluded(most) => scaled(most).floor() as i32,
            Bound::Unbounded => FAR,
        });
        Self { gap, means }
    }

    pub fn needs_heat(self) -> bool {
        self.gap > 0
    }

    /// In the steps of a mean, rounded up.
    pub(super) fn least_temperature(self) -> i32 {
        (self.gap + 1) / 2
    }

    #[inline(always)]
    fn admits(self, Bounds { means, options }: Bounds) -> bool {
        let meets = |way: usize| {
            (means[way] + self.means[RIGHT] >= 0) & (means[1 - way] + self.means[LEFT] >= 0)
        };
        (options[LEFT] + options[RIGHT] >= self.gap) & (meets(LEFT) | meets(RIGHT))
    }
}

/// For each player, as they see it, the most that a shape's mean can be, and that of an option.
#[derive(Clone, Copy, Default)]
struct Bounds {
    means: [i32; 2],
    options: [i32; 2],
}

/// Each list belongs to the batch in hand, and is kept only for its memory.
#[derive(Default)]
struct Lists<B: Bits> {
    /// The shapes that are still in, with their places and bounds.
    shapes: Scratch<B>,
    places: Scratch<u32>,
    bounds: Scratch<Bounds>,
    /// For each player's bounds, the score of the line that was tried last. Then that of the next.
    tried: [Scratch<i64>; 2],
    scores: Scratch<i64>,
    halves: Scratch<B>,
    patterns: Scratch<B>,
    heats: Scratch<Working>,
    /// What is being split into regions, for whom, and the totals.
    boards: Scratch<B>,
    owners: Scratch<u32>,
    totals: Scratch<Working>,
    regions: Scratch<B>,
    found: Scratch<Working>,
    movers: Scratch<u32>,
    best: Scratch<i32>,
    picker: Picker,
}

pub(super) struct Sieve<'a, B: Bits> {
    lookup: Lookup<'a, B>,
    /// The most cells of a half.
    cells: u32,
    stride: u32,
    /// The heats of halves, by their patterns.
    memo: Memo<B>,
    own: Lists<B>,
}

impl<'a, B: Bits> Sieve<'a, B> {
    pub fn new(lower: &'a Lower, heats: &'a Heats) -> Self {
        let (lookup, (memo, own)) = (Lookup::of_heats(lower, heats), Default::default());
        Self { lookup, cells: heats.cells(), stride: 0, memo, own }
    }

    /// Gets ready for shapes whose rows are `stride` bits apart.
    pub fn begin(&mut self, stride: u32) {
        self.lookup.begin(stride);
        if std::mem::replace(&mut self.stride, stride) != stride {
            self.memo.reset(MEMO_ENTRIES);
        }
    }

    /// Sets `images` to 0 for the shapes of a slice that cannot be in the window.
    #[inline(never)]
    pub fn sift(
        &mut self,
        window: Window,
        extent: Extent,
        shapes: &[B],
        images: &mut [u8],
    ) -> Result<()> {
        self.begin(extent.width + 1);
        let lines = lines(extent);
        for (shapes, images) in shapes.chunks(BATCH).zip(images.chunks_mut(BATCH)) {
            let own = &mut self.own;
            let places = own.picker.pick(images.iter().map(|&images| images != 0));
            own.places.set(places.iter().copied());
            own.shapes.set(places.iter().map(|&nth| shapes[nth as usize]));
            own.bounds.sized(places.len()).fill(Bounds { means: [FAR; 2], options: [FAR; 2] });
            own.tried.iter_mut().for_each(|tried| tried.sized(places.len()).fill(NO_LINE));
            for round in 0..2 {
                for side in [LEFT, RIGHT] {
                    // The first round has every shape, so it tries only the lines near the middle.
                    let spare = if round == 0 { lines[side].len().saturating_sub(3) } else { 0 };
                    let some = spare / 2..lines[side].len() - spare.div_ceil(2);
                    self.bound_by_a_line(side, extent.cells, &lines[side], some)?;
                }
                self.keep(window);
            }
            for side in [LEFT, RIGHT].into_iter().filter(|_| window.needs_heat()) {
                let shapes = std::mem::take(&mut self.own.shapes);
                self.best_moves(&shapes, side)?;
                for (bounds, &best) in self.own.bounds.iter_mut().zip(&*self.own.best) {
                    bounds.options[side] = bounds.options[side].min(best);
                }
                self.own.shapes = shapes;
                self.keep(window);
            }
            let mut kept = [0; BATCH];
            self.own.places.iter().for_each(|&nth| kept[nth as usize] = !0);
            images.iter_mut().zip(kept).for_each(|(images, kept)| *images &= kept);
        }
        Ok(())
    }

    /// Drops the shapes whose bounds are outside the window.
    #[inline(never)]
    fn keep(&mut self, window: Window) {
        fn gather<T: Copy + Default>(list: &mut Scratch<T>, places: &[u32]) {
            places.iter().enumerate().for_each(|(kept, &nth)| list[kept] = list[nth as usize]);
            list.sized(places.len());
        }
        let own = &mut self.own;
        let kept = own.picker.pick(own.bounds.iter().map(|&bounds| window.admits(bounds)));
        gather(&mut own.shapes, kept);
        gather(&mut own.places, kept);
        gather(&mut own.bounds, kept);
        own.tried.iter_mut().for_each(|tried| gather(tried, kept));
    }

    /// Tightens a player's bounds by the best of `some` of `lines`, other than a shape's last: one that
    /// cuts few links, and evenly.
    #[inline(never)]
    fn bound_by_a_line(
        &mut self,
        side: usize,
        cells: u32,
        lines: &[[B; 2]],
        some: Range<usize>,
    ) -> Result<()> {
        let (most, along) = (self.cells, if side == LEFT { 1 } else { self.stride });
        vectorised(
            #[inline(always)]
            || {
                let own = &mut self.own;
                let (shapes, tried) = (&own.shapes[..], &mut own.tried[side][..]);
                let scores = own.scores.sized(shapes.len());
                scores.fill(NO_LINE);
                for (number, [before, edge]) in some.map(|nth| (nth as i64, lines[nth])) {
                    for ((best, &shape), &tried) in scores.iter_mut().zip(shapes).zip(&*tried) {
                        let first = i64::from((shape & before).count_ones());
                        let links = i64::from((shape & shape >> along & edge).count_ones());
                        let larger = first.max(i64::from(cells) - first);
                        let score = (4 * links + larger) << 8 | number;
                        let is_barred = (larger > i64::from(most)) | (score == tried);
                        *best = (*best).min(score | i64::from(is_barred) << 32);
                    }
                }
                tried.copy_from_slice(scores);
                let halves = own.halves.sized(2 * shapes.len());
                for ((halves, &shape), &score) in
                    halves.as_chunks_mut().0.iter_mut().zip(shapes).zip(&*scores)
                {
                    let shape =
                        std::hint::select_unpredictable(score == NO_LINE, B::default(), shape);
                    let before = lines.get(score as usize & 0xff).map_or(shape, |line| line[0]);
                    *halves = [shape & before, shape & !before];
                }
                let stride = self.stride;
                for half in halves {
                    *half = without_lone_cells(*half, stride);
                }
                own.patterns.set(own.halves.iter().map(|&half| half >> half.lowest_place()));
                let misses = self.memo.sift(&own.patterns, own.heats.sized(own.halves.len()));
                own.boards.set(misses.iter().map(|&nth| own.halves[nth as usize]));
                self.add_regions()?;
                let own = &mut self.own;
                self.memo.resolve(&own.totals, &mut own.heats);
                let all = own.bounds.iter_mut().zip(own.heats.as_chunks().0).zip(&*own.scores);
                for ((bounds, &[first, second]), &score) in all {
                    let heat = Heat(first).plus(Heat(second));
                    let is_known = heat.is_known() & (score != NO_LINE);
                    let mean = if is_known { seen_by(side, heat.mean()) } else { FAR };
                    bounds.means[side] = bounds.means[side].min(mean);
                    bounds.options[side] = bounds.options[side].min(mean + heat.gain(side));
                }
                Ok(())
            },
        )
    }

    /// For each shape, the best mean that a player can move to, as they see it. It is beyond every
    /// mean if one is not known, and below them all if there is no move.
    #[inline(never)]
    pub fn best_moves(&mut self, shapes: &[B], side: usize) -> Result<&[i32]> {
        let (stride, own) = (self.stride, &mut self.own);
        let (along, across) = if side == LEFT { (stride, 1) } else { (1, stride) };
        own.boards.sized(0);
        own.movers.sized(0);
        for (nth, &shape) in (0..).zip(shapes) {
            for cell in shape.undominated(along, across).each() {
                own.boards.more(1)[0] = without_lone_cells(shape ^ cell ^ cell << along, stride);
                own.movers.more(1)[0] = nth;
            }
        }
        self.add_regions()?;
        let best = self.own.best.sized(shapes.len());
        best.fill(-FAR);
        for (&nth, heat) in self.own.movers.iter().zip(self.own.totals.iter().map(|&it| Heat(it))) {
            let mean = if heat.is_known() { seen_by(side, heat.mean()) } else { FAR };
            best[nth as usize] = best[nth as usize].max(mean);
        }
        Ok(best)
    }

    /// The heats of some boards.
    pub fn heats(&mut self, boards: &[B]) -> Result<&[Working]> {
        self.own.boards.set(boards.iter().map(|&board| without_lone_cells(board, self.stride)));
        self.add_regions()?;
        Ok(&self.own.totals)
    }

    /// Sets `totals` to the heats of `boards`, taking one region off each board in a round.
    #[inline(never)]
    fn add_regions(&mut self) -> Result<()> {
        let own = &mut self.own;
        own.totals.sized(own.boards.len()).fill(0);
        own.owners.set(0..own.boards.len() as u32);
        while !own.boards.is_empty() {
            first_regions(&own.boards, self.stride, own.regions.sized(own.boards.len()));
            self.lookup.values(&own.regions, &mut own.found)?;
            let (boards, owners, mut kept) = (&mut own.boards[..], &mut own.owners[..], 0);
            for (nth, (&region, &heat)) in own.regions.iter().zip(&*own.found).enumerate() {
                let (rest, owner) = (boards[nth] ^ region, owners[nth]);
                own.totals[owner as usize] = Heat(own.totals[owner as usize]).plus(Heat(heat)).0;
                (boards[kept], owners[kept]) = (rest, owner);
                kept += usize::from(!rest.is_empty());
            }
            own.boards.sized(kept);
        }
        Ok(())
    }
}

#[inline(always)]
fn seen_by(side: usize, mean: i32) -> i32 {
    if side == LEFT { mean } else { -mean }
}

/// Lone cells are worth nothing. One stands in for a board that has nothing else.
#[inline(always)]
fn without_lone_cells<B: Bits>(board: B, stride: u32) -> B {
    let joined = board & board.neighbours(stride);
    joined | u64::from(joined.is_empty()).into()
}

/// The lines that cut only the links of each player's opponent. Each has the squares before it, and
/// the last column or row of those.
fn lines<B: Bits>(Extent { width, height, .. }: Extent) -> [Vec<[B; 2]>; 2] {
    let stride = width + 1;
    let column = (0..height).fold(B::default(), |all, row| all | B::from(1) << (row * stride));
    [(column, 1, width), (B::from((1 << width) - 1), stride, height)].map(|(first, step, count)| {
        let mut before = B::default();
        Vec::from_iter((0..count - 1).map(|nth| {
            before = before | first << (nth * step);
            [before, first << (nth * step)]
        }))
    })
}
