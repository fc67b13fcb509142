//! The values of a batch of shapes, from those of smaller regions. This is the hot path.
//!
//! Each stage is a short loop over the whole batch: floods then run in vector lanes, and reads of
//! large tables overlap. Most Domineering shapes never reach their moves, thanks to Conway's
//! bridge rule: let a cell c have just two neighbours, opposite each other, and be the only link
//! between parts A and B. If A with c is worth A, the whole is worth A plus B with c.

use std::hint::select_unpredictable;

use super::flood::first_regions;
use super::lookup::Lookup;
use super::lower::Lower;
use super::ruleset::{Ruleset, Working};
use crate::Result;
use crate::scratch::{Picker, Scratch};
use crate::shape::Bits;
use crate::value::Arena;
use crate::vector::vectorised;

const UNKNOWN: Working = Working::MAX;

/// Each list belongs to the batch in hand, and is kept only for its memory.
pub(super) struct Evaluator<'a, B: Bits, R> {
    lookup: Lookup<'a, B>,
    stride: u32,
    /// For each shape or list of moves, the cells at which something is to be taken away.
    marks: Scratch<B>,
    /// What is being split, and for whom.
    boards: Scratch<B>,
    owners: Scratch<u32>,
    /// What is being looked up, and the answers.
    regions: Scratch<B>,
    found: Scratch<Working>,
    /// For each bridge, the part that is to be tried next, and the same with the cell.
    parts: Scratch<[B; 2]>,
    /// The shapes that the current stage settles.
    settled: Scratch<u32>,
    picker: Picker,
    /// The value after each move, and its list as [`Ruleset::values`] takes it.
    options: Scratch<Working>,
    lists: Scratch<u32>,
    rules: R,
}

impl<'a, B: Bits, R: Ruleset> Evaluator<'a, B, R> {
    pub fn new(lower: &'a Lower) -> Self {
        let (marks, boards, owners, regions, found) = Default::default();
        let (parts, settled, picker, options, lists, rules) = Default::default();
        let (lookup, stride) = (Lookup::new(lower), 0);
        Self {
            lookup,
            stride,
            marks,
            boards,
            owners,
            regions,
            found,
            parts,
            settled,
            picker,
            options,
            lists,
            rules,
        }
    }

    /// Gets ready for shapes whose rows are `stride` bits apart.
    pub fn begin(&mut self, stride: u32) {
        self.stride = stride;
        self.lookup.begin(stride);
    }

    /// Sets `values` to those of `shapes`, which all have the size of the layer being generated.
    pub fn evaluate(
        &mut self,
        arena: &mut Arena,
        shapes: &[B],
        values: &mut [Working],
    ) -> Result<()> {
        values.fill(UNKNOWN);
        vectorised(
            #[inline(always)]
            || {
                if R::PARTISAN {
                    self.settle_by_bridges(arena, shapes, values)?;
                }
                self.settle_by_moves(arena, shapes, values)
            },
        )
    }

    /// Stage 1: settles the shapes that the bridge rule splits into two smaller regions.
    #[inline(always)]
    fn settle_by_bridges(
        &mut self,
        arena: &mut Arena,
        shapes: &[B],
        values: &mut [Working],
    ) -> Result<()> {
        // The smaller part is nearly always in the memo, so it gets the first try.
        self.find_bridges(shapes);
        self.cross_bridges(arena, shapes, values)?;
        self.turn_bridges(shapes, values);
        self.cross_bridges(arena, shapes, values)
    }

    /// Stage 2: settles the other shapes from the values that their moves leave.
    #[inline(always)]
    fn settle_by_moves(
        &mut self,
        arena: &mut Arena,
        shapes: &[B],
        values: &mut [Working],
    ) -> Result<()> {
        self.play_moves(shapes, values);
        self.add_regions(arena)?;
        let found = self.found.sized(self.settled.len());
        self.rules.values(arena, &self.options, &self.lists, found)?;
        self.settled.iter().zip(found).for_each(|(&nth, value)| values[nth as usize] = *value);
        Ok(())
    }

    /// Sets `boards` to what is left as each cell of `marks` is taken, and `owners` to their places.
    /// For a place, `taker` gives what is left without a cell.
    ///
    /// It writes `AT_ONCE` boards whether or not they are needed, so that it seldom has to branch.
    #[inline(always)]
    fn take_each_mark<const AT_ONCE: usize, F: Fn(B) -> B>(&mut self, taker: impl Fn(usize) -> F) {
        let total: usize = self.marks.iter().map(|marks| marks.count_ones() as usize).sum();
        let (boards, owners) =
            (self.boards.sized(total + AT_ONCE), self.owners.sized(total + AT_ONCE));
        let mut end = 0;
        for (owner, &marks) in self.marks.iter().enumerate() {
            let (mut next, mut rest, without) = (end, marks, taker(owner));
            end += marks.count_ones() as usize;
            loop {
                owners[next..][..AT_ONCE].fill(owner as u32);
                for place in &mut boards[next..][..AT_ONCE] {
                    *place = without(rest.lowest());
                    rest = rest ^ rest.lowest();
                }
                next += AT_ONCE;
                if next >= end {
                    break;
                }
            }
        }
        self.boards.sized(total);
        self.owners.sized(total);
    }

    /// Sets `parts` to the smaller side of each bridge, and `owners` to its shape.
    #[inline(always)]
    fn find_bridges(&mut self, shapes: &[B]) {
        let stride = self.stride;
        self.marks.set(shapes.iter().map(
            #[inline(always)]
            |&shape| straight(shape, 1, stride) | straight(shape, stride, 1),
        ));
        self.take_each_mark::<4, _>(|owner| {
            let shape = shapes[owner];
            move |cell| shape ^ cell
        });
        let firsts = self.regions.sized(self.boards.len());
        first_regions(&self.boards, stride, firsts);
        let half = shapes.first().map_or(0, |shape| shape.count_ones() / 2);
        let (parts, owners, mut count) = (self.parts.sized(firsts.len()), &mut self.owners[..], 0);
        for (nth, (&board, &first)) in self.boards.iter().zip(&*firsts).enumerate() {
            let (owner, second) = (owners[nth], board ^ first);
            let part = select_unpredictable(first.count_ones() < half, first, second);
            let with_cell = part | shapes[owner as usize] ^ board;
            (parts[count], owners[count]) = ([part, with_cell], owner);
            count += usize::from(!second.is_empty());
        }
        self.parts.sized(count);
        self.owners.sized(count);
    }

    /// Keeps the bridges of the shapes that are not settled, and takes their other parts.
    #[inline(always)]
    fn turn_bridges(&mut self, shapes: &[B], values: &[Working]) {
        let (parts, owners) = (&mut self.parts[..], &mut self.owners[..]);
        let open = self.picker.pick(owners.iter().map(|&owner| values[owner as usize] == UNKNOWN));
        for (kept, &nth) in open.iter().enumerate() {
            let ([part, with_cell], owner) = (parts[nth as usize], owners[nth as usize]);
            let shape = shapes[owner as usize];
            (parts[kept], owners[kept]) = ([shape ^ with_cell, shape ^ part], owner);
        }
        self.parts.sized(open.len());
        self.owners.sized(open.len());
    }

    /// Settles the shapes in which a bridge's part gains nothing from the cell.
    #[inline(always)]
    fn cross_bridges(
        &mut self,
        arena: &mut Arena,
        shapes: &[B],
        values: &mut [Working],
    ) -> Result<()> {
        self.lookup.values(self.parts.as_flattened(), &mut self.found)?;
        let pairs = self.found.as_chunks().0;
        let crossed = self.picker.pick(pairs.iter().map(|[part, with_cell]| part == with_cell));
        let (rests, settled) =
            (self.regions.sized(crossed.len()), self.settled.sized(crossed.len()));
        let (parts, owners, mut count) = (&self.parts[..], &self.owners[..], 0);
        // A shape's bridges are together, and any one of them will do.
        let mut last = u32::MAX;
        for nth in crossed.iter().map(|&nth| nth as usize) {
            let owner = owners[nth];
            count += usize::from(std::mem::replace(&mut last, owner) != owner);
            values[owner as usize] = pairs[nth][0];
            (rests[count - 1], settled[count - 1]) =
                (shapes[owner as usize] ^ parts[nth][0], owner);
        }
        self.lookup.values(&rests[..count], &mut self.found)?;
        Ok(self.rules.add(arena, values, &settled[..count], &self.found)?)
    }

    /// Sets `boards` to what each move leaves of the unsettled shapes, and `lists` to whose it is.
    #[inline(always)]
    fn play_moves(&mut self, shapes: &[B], values: &[Working]) {
        let steps = [self.stride, 1];
        let unknown = self.picker.pick(values.iter().map(|&value| value == UNKNOWN));
        let settled = self.settled.set(unknown.iter().copied());
        let mut left = std::mem::take(&mut self.regions);
        left.set(settled.iter().map(|&nth| shapes[nth as usize]));
        for (marks, &shape) in self.marks.sized(2 * left.len()).chunks_exact_mut(2).zip(&*left) {
            marks[0] = moves::<B, R>(shape, steps[0], steps[1]);
            marks[1] = moves::<B, R>(shape, steps[1], steps[0]);
        }
        self.take_each_mark::<8, _>(|list| {
            let (shape, along) = (left[list / 2], steps[list % 2]);
            move |cell| shape ^ (1..R::PIECE).fold(cell, |piece, _| piece | piece << along)
        });
        self.regions = left;
        std::mem::swap(&mut self.lists, &mut self.owners);
    }

    /// Sets `options` to the values of `boards`, taking one region off each board in a round.
    #[inline(always)]
    fn add_regions(&mut self, arena: &mut Arena) -> Result<()> {
        let stride = self.stride;
        // Lone cells are worth nothing. One stands in for a board that has nothing else.
        for board in self.boards.iter_mut() {
            let joined = *board & board.neighbours(stride);
            *board = joined | u64::from(joined.is_empty()).into();
        }
        self.owners.set(0..self.boards.len() as u32);
        self.take_regions()?;
        std::mem::swap(&mut self.options, &mut self.found);
        loop {
            let (boards, owners) = (&mut self.boards[..], &mut self.owners[..]);
            let rests =
                self.picker.pick(boards.iter_mut().zip(&*self.regions).map(|(board, &region)| {
                    *board = *board ^ region;
                    !board.is_empty()
                }));
            let (kept, owners) = (rests.len(), &mut owners[..boards.len()]);
            if kept == 0 {
                return Ok(());
            }
            for (place, &nth) in (0..boards.len()).zip(rests) {
                (boards[place], owners[place]) = (boards[nth as usize], owners[nth as usize]);
            }
            self.boards.sized(kept);
            self.take_regions()?;
            self.rules.add(arena, &mut self.options, &self.owners[..kept], &self.found)?;
        }
    }

    /// Sets `regions` to the first of each board, and `found` to their values.
    #[inline(always)]
    fn take_regions(&mut self) -> Result<()> {
        first_regions(&self.boards, self.stride, self.regions.sized(self.boards.len()));
        self.lookup.values(&self.regions, &mut self.found)
    }
}

/// The cells that have both neighbours `along` a shape and none `across`, and so may be bridges.
///
/// Those beside a leaf are left out, since the rest of the shape is in a layer that is not loaded.
/// Loading it keeps a sixth more shapes from their moves, and the extra lookups cost as much.
#[inline(always)]
fn straight<B: Bits>(shape: B, along: u32, across: u32) -> B {
    let private = shape & !(shape << across | shape >> across);
    let inner = shape << along & shape >> along;
    let linked = shape & (inner | !private);
    private & linked << along & linked >> along
}

/// The first cells of the moves that lie `along` a shape, less some that are sure to be dominated.
#[inline(always)]
fn moves<B: Bits, R: Ruleset>(shape: B, along: u32, across: u32) -> B {
    if R::PARTISAN {
        shape.undominated(along, across)
    } else {
        (1..R::PIECE).fold(shape, |all, _| all & all >> along)
    }
}
