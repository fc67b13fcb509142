//! Which values match, at one byte a value, and so which orientations of a shape do.
//!
//! Those of a dictionary are judged all at once, and those of an arena as they are met.

use std::ops::ControlFlow;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::found::{KEPT_BYTES, Origin, TRANSPOSE, image};
use super::{Filter, Hit, ValueKind, Visitor};
use crate::error::Result;
use crate::progress::Progress;
use crate::table::{BLOCK_VALUES, Facts, ValuesFile};
use crate::tablebase::{LONGEST_GAME, Tablebase, Workspace};
use crate::value::{Arena, Budget, Dyadic, Id, LEFT, Options, RIGHT, Record, Value};

/// A stored value's flags. The two lowest say whether it matches, and whether its negative does.
const BOTH: u8 = 3;
const OWN_NEGATIVE: u8 = 4;
const JUDGED: u8 = 8;

fn flags_of(filter: &Filter, facts: Facts) -> u8 {
    let [own, negative] = [facts.summary, -facts.summary].map(|it| u8::from(filter.admits(it)));
    own | negative << 1 | (u8::from(facts.is_own_negative) * OWN_NEGATIVE) | JUDGED
}

/// Whether the form of a value passes the filter's tests, and whether that of its negative does.
fn form_flags(filter: &Filter, arena: &mut Arena, id: Id) -> Result<u8> {
    if !filter.kind.and_then(ValueKind::test).map_or(Ok(true), |test| test(arena, id))? {
        return Ok(0);
    }
    let Some(wanted) = &filter.atomic_weight else { return Ok(BOTH) };
    let weight = arena.export(id)?.atomic_weight()?;
    Ok(weight.map_or(0, |weight| u8::from(weight == *wanted) | u8::from(-weight == *wanted) << 1))
}

pub(super) struct Wanted<'a> {
    pub filter: &'a Filter,
    flags: Vec<u8>,
    exact: Option<Exact>,
    /// The filter's value, in the arena of the values that are judged as they are met.
    target: Option<Id>,
    /// Whether any value has matched so far.
    pub any: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(filter: &'a Filter) -> Result<Self> {
        Ok(Self { exact: Exact::new(filter)?, ..Self::on_demand(filter) })
    }

    /// For the values of an arena alone.
    pub fn on_demand(filter: &'a Filter) -> Self {
        Self { filter, flags: Vec::new(), exact: None, target: None, any: false }
    }

    /// Takes in a value of an arena, which must always be the same, and tells whether it or its
    /// negative is wanted.
    #[inline]
    pub fn judge(&mut self, arena: &mut Arena, id: Id) -> Result<bool> {
        if self.flags.get(id.index()).is_none_or(|flags| flags & JUDGED == 0) {
            self.flags.resize(self.flags.len().max(id.index() + 1), 0);
            self.flags[id.index()] = self.work_out_flags(arena, Id::new(id.index(), false))?;
        }
        Ok(self.flags[id.index()] & BOTH != 0)
    }

    /// The filter's value, if it has one, in that arena.
    pub fn target(&mut self, arena: &mut Arena) -> Result<Option<Id>> {
        if let (None, Some(value)) = (self.target, &self.filter.value) {
            self.target = Some(arena.import(value)?);
        }
        Ok(self.target)
    }

    fn work_out_flags(&mut self, arena: &mut Arena, id: Id) -> Result<u8> {
        let (filter, negative) = (self.filter, arena.neg(id));
        let mut flags = flags_of(
            filter,
            Facts { summary: arena.summary(id)?, is_own_negative: negative == id },
        );
        if flags & BOTH != 0
            && let Some(target) = self.target(arena)?
        {
            flags &= !BOTH | u8::from(id == target) | u8::from(negative == target) << 1;
        }
        if flags & BOTH != 0 && filter.kind == Some(ValueKind::Switch) {
            let sides = arena.options(id)?;
            let is_number = |side: &Options| side.len() == 1 && arena.stops(side[0]).is_number();
            flags &= if sides.iter().all(is_number) { !0 } else { !BOTH };
        }
        Ok(if flags & BOTH == 0 { flags } else { flags & (!BOTH | form_flags(filter, arena, id)?) })
    }

    /// What stands for P, L, R and N where there are no values.
    pub const OUTCOME_IDS: [Id; 4] = [Id(0), Id(2), Id(3), Id(4)];

    /// For tables without values: the dictionary of 0, 1 and `*`, which have those outcomes.
    pub fn outcomes(filter: &'a Filter) -> Self {
        let flags = [Value::default(), Dyadic::from(1).into(), Value::nimber(1)].map(|value| {
            flags_of(filter, Facts { summary: value.summary(), is_own_negative: -&value == value })
        });
        Self { flags: flags.into(), any: true, ..Self::on_demand(filter) }
    }

    /// Takes in the values of the next layer.
    pub fn extend(
        &mut self,
        tables: &Tablebase,
        set: usize,
        values: &ValuesFile,
        progress: &dyn Progress,
    ) -> Result<()> {
        let first = self.flags.len();
        self.flags.resize(values.indices.end as usize, 0);
        let blocks = self.flags[first..].par_chunks_mut(BLOCK_VALUES as usize).enumerate();
        blocks.try_for_each(|(block, all)| {
            progress.step(0)?;
            let mut flags = all.iter_mut();
            values.read_facts(block as u64, |facts| {
                flags.next().into_iter().for_each(|flags| *flags = flags_of(self.filter, facts));
            })?;
            if self.filter.kind != Some(ValueKind::Switch) {
                return Ok(());
            }
            let is_number = |side: &Options| match side[..] {
                [only] => tables.summary_of(set, only).map(|summary| summary.is_number()),
                _ => Ok(false),
            };
            for (flags, record) in all.iter_mut().zip(values.read_records(block as u64)?) {
                if let (1.., Record::Options(words)) = (*flags & BOTH, record) {
                    let [left, right] = Record::sides(&words);
                    *flags &= if is_number(&left)? && is_number(&right)? { !0 } else { !BOTH };
                }
            }
            Result::<()>::Ok(())
        })?;
        if self.filter.kind.and_then(ValueKind::test).is_some()
            || self.filter.atomic_weight.is_some()
        {
            let mut space = Workspace::new(Budget::UNLIMITED);
            for (index, flags) in
                (first..).zip(&mut self.flags[first..]).filter(|it| *it.1 & BOTH != 0)
            {
                progress.step(0)?;
                if space.arena.bytes() > KEPT_BYTES {
                    space = Workspace::new(Budget::UNLIMITED);
                }
                let id = space.import(tables, set, Id::new(index, false))?;
                *flags &= !BOTH | form_flags(self.filter, &mut space.arena, id)?;
            }
        }
        if let Some(exact) = &mut self.exact {
            for (block, flags) in self.flags[first..].chunks_mut(BLOCK_VALUES as usize).enumerate()
            {
                progress.step(0)?;
                let records =
                    if exact.is_done() { Vec::new() } else { values.read_records(block as u64)? };
                for (nth, flags) in flags.iter_mut().enumerate() {
                    let index = first + block * BLOCK_VALUES as usize + nth;
                    let signs = records.get(nth).map(|record| exact.signs(index, record));
                    *flags &= !BOTH | signs.transpose()?.unwrap_or(0);
                }
            }
        }
        self.any |= self.flags[first..].iter().any(|flags| flags & BOTH != 0);
        Ok(())
    }

    /// Whether a slot's shape matches as it is stored, and whether its transpose does. An alias,
    /// whose id is past every dictionary, matches neither way.
    #[inline]
    pub fn ways(&self, id: Id) -> [bool; 2] {
        let flags = self.flags.get(id.index()).copied().unwrap_or(0);
        [id.0 & 1, !id.0 & 1].map(|sign| flags >> sign & 1 == 1)
    }

    /// The id of a slot's value, or of its transpose's.
    #[inline]
    fn turned(&self, id: Id, transposed: bool) -> Id {
        let negated = id.is_negated() != transposed && self.flags[id.index()] & OWN_NEGATIVE == 0;
        Id::new(id.index(), negated)
    }

    /// Stops wanting a value, and tells whether it was wanted until now.
    fn take(&mut self, id: Id) -> bool {
        let (wanted, flags) = (self.ways(id)[0], &mut self.flags[id.index()]);
        *flags &= !if *flags & OWN_NEGATIVE == 0 { 1 << (id.0 & 1) } else { BOTH };
        wanted
    }

    /// Visits the orientations of a shape that are wanted. `fits` says whether it may come as it
    /// stands, and whether transposed.
    #[inline]
    pub fn offer(
        &mut self,
        origin: &Origin,
        stored: Hit,
        fits: [bool; 2],
        visit: &mut Visitor,
    ) -> Result<ControlFlow<()>> {
        let ways = self.ways(stored.id);
        let ways = [ways[0] & fits[0], ways[1] & fits[1]];
        if ways == [false; 2] {
            Ok(ControlFlow::Continue(()))
        } else if self.filter.every_orientation || self.filter.distinct {
            self.offer_several(origin, stored, ways, visit)
        } else {
            let [id, turned] = [!ways[0], ways[1]].map(|way| self.turned(stored.id, way));
            visit(Hit { symmetry: u8::from(!ways[0]) * TRANSPOSE, id, turned, ..stored })
        }
    }

    /// The same for a shape whose orientation is the user's own.
    pub fn offer_as_given(
        &mut self,
        origin: &Origin,
        hit: Hit,
        visit: &mut Visitor,
    ) -> Result<ControlFlow<()>> {
        let fits = match self.filter.board {
            Some(_) => self.filter.fits_as_given(&origin.shape(hit)?),
            None => [true, self.filter.turns_given_shapes()],
        };
        self.offer(origin, hit, fits, visit)
    }

    fn offer_several(
        &mut self,
        origin: &Origin,
        stored: Hit,
        ways: [bool; 2],
        visit: &mut Visitor,
    ) -> Result<ControlFlow<()>> {
        let (distinct, mut seen) = (self.filter.distinct, Vec::new());
        let shape = (!distinct).then(|| origin.shape(stored)).transpose()?;
        for symmetry in (0..8).step_by(if distinct { TRANSPOSE.into() } else { 1 }) {
            let transposed = symmetry & TRANSPOSE != 0;
            let id = self.turned(stored.id, transposed);
            if !ways[usize::from(transposed)] || (distinct && !self.take(id)) {
                continue;
            }
            if let Some(image) = shape.as_ref().map(|shape| image(shape, symmetry)) {
                if seen.contains(&image) {
                    continue;
                }
                seen.push(image);
            }
            let flow = visit(Hit { symmetry, id, turned: id, ..stored })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// Finds a given value in a dictionary. Options are stored before their games, so one pass that
/// follows only the subgames of that value finds it.
struct Exact {
    arena: Arena,
    target: Id,
    /// The indices, in `arena`, of the target and its subgames.
    subgames: FxHashSet<usize>,
    /// The subgames that have been met, by their index in the dictionary.
    met: FxHashMap<usize, Id>,
}

impl Exact {
    fn new(filter: &Filter) -> Result<Option<Self>> {
        let Some(value) = &filter.value else { return Ok(None) };
        let mut arena = Arena::new(Budget::UNLIMITED);
        let target = arena.import(value)?;
        let (mut level, mut subgames) = (vec![target], FxHashSet::default());
        for _ in 0..=LONGEST_GAME {
            for id in std::mem::take(&mut level) {
                let possible = arena.as_atom(id).is_none_or(|atom| atom.star <= LONGEST_GAME);
                if possible && subgames.insert(id.index()) {
                    level.extend(arena.options(id)?.into_iter().flatten());
                }
            }
        }
        Ok(Some(Self { arena, target, subgames, met: FxHashMap::default() }))
    }

    fn is_done(&self) -> bool {
        self.met.len() == self.subgames.len()
    }

    /// Whether the value stored at `index` is the target, and whether its negative is, as two bits.
    fn signs(&mut self, index: usize, record: &Record) -> Result<u8> {
        let id = match record {
            Record::Number(number) => self.arena.number(*number)?,
            Record::Options(words) => {
                let known =
                    |id: &Id| Some(self.arena.neg_if(id.is_negated(), *self.met.get(&id.index())?));
                let sides = Record::sides(words)
                    .map(|side| side.iter().map(known).collect::<Option<Options>>());
                let (Some(left), Some(right)) = (&sides[LEFT], &sides[RIGHT]) else { return Ok(0) };
                self.arena.game([left, right])?
            }
        };
        if self.subgames.contains(&id.index()) {
            self.met.insert(index, id);
        }
        let is_target = |id| u8::from(self.target == id);
        Ok(is_target(id) | is_target(self.arena.neg(id)) << 1)
    }
}
