//! The boards from which a region of a given value V can be made with one vertical domino.
//!
//! Let O be a left option in V's canonical form. Left wins V - O by moving first, and O has no reply
//! that reverses it. So a region worth V has a left option that is at least O, and not at least V. That
//! option is a *witness*: a *seed*, which is its largest region, and a *rest* of up to three more.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pieces::{Kind, MOST_PIECES, Pieces};
use crate::error::Result;
use crate::generate::{ARENA_BYTES, Sweeper};
use crate::progress::Progress;
use crate::tablebase::{LONGEST_GAME, RegionSet, Tablebase, Workspace};
use crate::value::{Arena, Budget, Fallible, Id, RIGHT, Stops, Value};

/// The regions up to this size tell how common a witness is.
const SAMPLED: u32 = 10;
/// With more than one witness among this many regions, it is quicker to value every shape.
const RARE: usize = 10_000;

/// O and V, where V is the value that is wanted or its negative.
pub(super) struct Question([Value; 2]);

/// The kinds of a rest's regions, largest first.
type Rest<'a> = Vec<&'a Kind>;

fn is_witness(arena: &mut Arena, [option, value]: [Id; 2], board: Id) -> Fallible<bool> {
    Ok(arena.le(option, board)? && !arena.le(value, board)?)
}

impl Question {
    /// That of the option with the fewest witnesses, if they are rare.
    pub fn new(
        tables: &Tablebase,
        set: usize,
        pieces: &Pieces,
        value: &Value,
    ) -> Result<Option<Self>> {
        let (mut space, mut sample) = (Workspace::new(Budget::UNLIMITED), Vec::new());
        for cells in 1..=tables.0.regions[set].cells().min(SAMPLED) {
            for kind in pieces.kinds(cells)? {
                sample.push((space.import(tables, set, kind.id)?, kind.shapes.len()));
            }
        }
        let (arena, mut choices) = (&mut space.arena, Vec::new());
        let value = arena.import(value)?;
        if arena.as_atom(value).is_some_and(|atom| atom.star > LONGEST_GAME) {
            return Ok(None);
        }
        for (side, options) in arena.all_options(value)?.into_iter().enumerate() {
            for option in options {
                let question = [option, value].map(|id| arena.neg_if(side == RIGHT, id));
                let mut witnesses = 0;
                for &(id, shapes) in &sample {
                    witnesses += shapes * usize::from(is_witness(arena, question, id)?);
                }
                // Of those that have none so far, the one with most options is likely to be the rarest.
                let intricacy = arena.options(option)?.iter().map(|side| side.len()).sum::<usize>();
                choices.push((witnesses, std::cmp::Reverse(intricacy), question));
            }
        }
        let most = sample.iter().map(|kind| kind.1).sum::<usize>() / RARE;
        let Some((.., [option, value])) = choices.into_iter().min().filter(|it| it.0 <= most)
        else {
            return Ok(None);
        };
        Ok(Some(Self([arena.export(option)?, arena.export(value)?])))
    }

    /// What a seed must be at least, and must not be, to make a witness with a rest.
    fn less(&self, arena: &mut Arena, rest: &Rest) -> Fallible<[Id; 2]> {
        let negative =
            rest.iter().try_fold(Id::ZERO, |sum, it| arena.add(sum, arena.neg(it.id)))?;
        let [option, value] = [arena.import(&self.0[0])?, arena.import(&self.0[1])?];
        Ok([arena.add(option, negative)?, arena.add(value, negative)?])
    }
}

/// The values of the seeds and rests that make witnesses of up to some size.
pub(super) struct Witnesses<'a> {
    /// Those of one value are together, and the first of them has the fewest cells.
    rests: Vec<Vec<Rest<'a>>>,
    /// For the value of a stored region, the places of its rests, and whether it is transposed for each.
    seeds: FxHashMap<Id, Vec<(bool, u32)>>,
}

fn cells_of(rest: &Rest) -> u32 {
    rest.iter().map(|kind| kind.cells).sum()
}

impl<'a> Witnesses<'a> {
    pub fn new(
        (question, pieces): (&Question, &'a Pieces),
        (regions, sweeper): (&RegionSet, &Sweeper),
        cells: u32,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (mut all, mut nth) = (vec![Rest::new()], 0);
        while let Some(rest) = all.get(nth).cloned() {
            for size in 1..=rest.last().map_or(cells / 2, |last| last.cells) {
                let seed = rest.first().map_or(size, |first| first.cells);
                if rest.len() < MOST_PIECES - 1 && seed + cells_of(&rest) + size <= cells {
                    let is_next = |kind: &&Kind| {
                        rest.last().is_none_or(|last| (size, kind.id) <= (last.cells, last.id))
                    };
                    let kinds = pieces.kinds(size)?.iter().filter(is_next);
                    all.extend(kinds.map(|kind| rest.iter().copied().chain([kind]).collect()));
                }
            }
            nth += 1;
        }
        all.sort_by_key(cells_of);
        let (mut arena, mut places) = (sweeper.arena(), FxHashMap::default());
        let (mut rests, mut stops) = (Vec::<Vec<Rest>>::new(), Vec::new());
        for rest in all {
            progress.step(0)?;
            let bounds = question.less(&mut arena, &rest)?;
            let place = *places.entry(bounds[0]).or_insert_with(|| {
                stops.push(bounds.map(|id| arena.stops(id)));
                rests.push(Vec::new());
                rests.len() - 1
            });
            rests[place].push(rest);
        }

        // A value is in the dictionary of the first layer that has it, so its seeds are no smaller.
        let mut blocks = Vec::new();
        for (size, layer) in (1..=cells).zip(regions.layers()) {
            let fitting = rests.partition_point(|rests| size + cells_of(&rests[0]) <= cells);
            let indices = layer.values()?.indices.clone();
            let step = ((1 << 22) / fitting).max(1);
            let starts = (indices.start as usize..indices.end as usize).step_by(step);
            blocks.extend(starts.map(|at| (at..(at + step).min(indices.end as usize), fitting)));
        }
        progress.stage("choosing the seeds", blocks.len() as u64);
        let seeds = blocks.into_par_iter().map(|(indices, fitting)| {
            progress.step(1)?;
            let (mut arena, mut seeds) = (sweeper.arena(), FxHashMap::<Id, Vec<_>>::default());
            for (place, &bounds) in (0..).zip(&stops[..fitting]) {
                let mut less = None;
                for id in indices.clone().flat_map(|at| [false, true].map(|it| Id::new(at, it))) {
                    let is_other = id.is_negated() && arena.is_own_negative(id);
                    if is_other || !may_be_witness(bounds, arena.stops(id)) {
                        continue;
                    } else if arena.bytes() > ARENA_BYTES {
                        (arena, less) = (sweeper.arena(), None);
                    }
                    let new = || question.less(&mut arena, &rests[place as usize][0]);
                    let less = *less.insert(less.map_or_else(new, Ok)?);
                    if is_witness(&mut arena, less, id)? {
                        for is_turned in [false, true] {
                            let stored = arena.neg_if(is_turned, id);
                            seeds.entry(stored).or_default().push((is_turned, place));
                        }
                    }
                }
            }
            Ok(seeds)
        });
        let seeds = seeds.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        Ok(Self { rests, seeds })
    }

    pub fn has_seed(&self, id: Id) -> bool {
        self.seeds.contains_key(&id)
    }

    /// The rests that make a witness of `cells` cells with a stored region of this size and value, or
    /// with its transpose.
    pub fn rests(
        &self,
        (size, id): (u32, Id),
        is_turned: bool,
        cells: u32,
    ) -> impl Iterator<Item = &[&'a Kind]> {
        let places = self.seeds.get(&id).into_iter().flatten().filter(move |it| it.0 == is_turned);
        let all = places.flat_map(|it| &self.rests[it.1 as usize]);
        let fits = move |rest: &&Rest| {
            size + cells_of(rest) == cells && rest.iter().all(|kind| kind.cells <= size)
        };
        all.filter(fits).map(|rest| &rest[..])
    }
}

fn may_be_witness([option, value]: [Stops; 2], board: Stops) -> bool {
    option.at_most(board) != Some(false) && value.at_most(board) != Some(true)
}
