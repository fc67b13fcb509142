//! A disposable workspace for arithmetic, above an optional store of sealed values.
//!
//! This file interns and reads values. Comparison, simplification, sums and thermographs add their
//! methods in files of their own. A method that fails leaves the arena sound.

use std::hint::select_unpredictable;
use std::sync::Arc;
use std::time::Instant;

use smallvec::SmallVec;

use super::canonical::Lists;
use super::coarse::Coarse;
use super::store::Node;
use super::{Atom, Budget, Cache, Dyadic, Exceeded, Fallible, Id, LEFT, RIGHT, Stops, Store};
use crate::memory::Gauge;
use crate::pages::reserve;
use crate::progress::Watcher;
use crate::vector::prefetch;

/// The options on one side of a game.
pub(crate) type Options = SmallVec<[Id; 12]>;

const MAX_DEPTH: u32 = 20_000;

pub(crate) struct Arena {
    pub(super) sealed: Arc<Store>,
    pub(super) local: Store,
    pub(super) comparisons: Cache<u64, bool>,
    pub(super) sums: Cache<u64, Id>,
    pub(super) simplified: Cache<Lists, Id>,
    /// Asked with the budget whether to stop.
    pub watcher: Watcher,
    deadline: Option<Instant>,
    memory: u64,
    gauge: Gauge,
    /// Memory that the arena's user holds on the same budget.
    held: usize,
    depth: u32,
    steps: u32,
}

/// One side's options, as a place that stays valid while the arena grows. Its flags are whole words,
/// since a copy of fields that were written as bytes waits for them.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    sealed: u32,
    negated: u32,
    start: u32,
    pub len: u32,
}

impl Side {
    /// [`Arena::option`] without a read of its node, so a value that is its own negative may get
    /// an odd id. That serves only comparisons and prefetches.
    #[inline(always)]
    pub fn signed(self, stored: Id) -> Id {
        Id(stored.0 ^ self.negated)
    }
}

/// The item at this place of a sealed list that a local one goes on from.
#[inline(always)]
fn joined<'a, T>(sealed: &'a [T], local: &'a [T], place: usize) -> &'a T {
    let own = (local, place.wrapping_sub(sealed.len()));
    let (items, place) = select_unpredictable(place < sealed.len(), (sealed, place), own);
    &items[place]
}

impl Arena {
    /// An empty arena whose `budget` starts now.
    pub fn new(budget: Budget) -> Self {
        let mut arena = Self::above(Arc::default());
        arena.restart(budget);
        arena.watcher = Budget::watcher();
        arena
    }

    /// An arena with no budget in which the values of `sealed` keep their ids.
    pub fn above(sealed: Arc<Store>) -> Self {
        let mut arena = Self::with_stores(sealed, Store::default());
        let zero = arena.atom(Atom::default());
        debug_assert_eq!(zero, Ok(Id::ZERO));
        arena
    }

    pub(super) fn with_stores(sealed: Arc<Store>, local: Store) -> Self {
        // Sealed values have memos of their own, so these can stay in the processor's cache.
        let (comparisons, sums) =
            if sealed.len() == 0 { (1 << 16, 1 << 22) } else { (1 << 13, 1 << 20) };
        Self {
            sealed,
            local,
            comparisons: Cache::new(comparisons),
            sums: Cache::new(sums),
            simplified: Cache::new(1 << 18),
            watcher: Watcher::default(),
            deadline: None,
            memory: u64::MAX,
            gauge: Gauge::default(),
            held: 0,
            depth: 0,
            steps: 0,
        }
    }

    /// Starts a fresh budget, and keeps the values.
    pub fn restart(&mut self, budget: Budget) {
        self.deadline = Instant::now().checked_add(budget.time);
        self.memory = budget.memory;
    }

    /// Counts `bytes` that the caller holds against the memory budget.
    pub fn charge(&mut self, bytes: usize) {
        self.held += bytes;
    }

    /// The memory that dropping the arena would free, with what was charged to it.
    pub fn bytes(&self) -> usize {
        let caches = self.comparisons.bytes() + self.sums.bytes() + self.simplified.bytes();
        self.local.bytes() + caches + self.held
    }

    /// Counts one step of work, and now and then checks the budget.
    #[inline]
    pub fn tick(&mut self) -> Fallible<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(1024) { self.check_budget() } else { Ok(()) }
    }

    /// Runs one level of a recursion, within the budget and on a stack that is large enough.
    #[inline]
    pub fn descend<T, E: From<Exceeded>>(
        &mut self,
        level: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.tick()?;
        self.depth += 1;
        let result = if self.depth.is_multiple_of(32) { self.deepen(level) } else { level(self) };
        self.depth -= 1;
        result
    }

    #[cold]
    fn deepen<T, E: From<Exceeded>>(
        &mut self,
        level: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.depth > MAX_DEPTH {
            return Err(Exceeded::Size.into());
        }
        stacker::maybe_grow(256 << 10, 4 << 20, || level(self))
    }

    #[cold]
    fn check_budget(&mut self) -> Fallible<()> {
        if self.watcher.progress().cancelled() {
            Err(Exceeded::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Exceeded::Time)
        } else if self.bytes() as u64 > self.memory {
            Err(Exceeded::Memory)
        } else if self.memory < u64::MAX && !self.gauge.has_room(self.bytes() as u64) {
            Err(Exceeded::FreeMemory)
        } else {
            Ok(())
        }
    }

    /// How many nodes are sealed. Their ids come before all others.
    pub fn sealed_len(&self) -> usize {
        self.sealed.len()
    }

    #[inline(always)]
    pub(super) fn store(&self, sealed: bool) -> &Store {
        select_unpredictable(sealed, &self.sealed, &self.local)
    }

    #[inline(always)]
    pub(super) fn node(&self, id: Id) -> &Node {
        joined(&self.sealed.nodes, &self.local.nodes, id.index())
    }

    /// [`Arena::node`] for a loop, which then keeps the two lists in registers.
    #[inline(always)]
    pub(super) fn nodes<'a>(&'a self) -> impl Fn(Id) -> &'a Node + Copy {
        let (sealed, local) = (&self.sealed.nodes[..], &self.local.nodes[..]);
        #[inline(always)]
        move |id| joined(sealed, local, id.index())
    }

    /// The node of a value that is not sealed.
    pub(super) fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.local.nodes[id.index() - self.sealed.len()]
    }

    #[inline(always)]
    pub fn neg(&self, id: Id) -> Id {
        self.neg_if(true, id)
    }

    #[inline(always)]
    pub fn neg_if(&self, negate: bool, id: Id) -> Id {
        Id(id.0 ^ u32::from(negate & !self.node(id).is(Node::OWN_NEGATIVE)))
    }

    #[inline(always)]
    pub(super) fn store_of(&self, id: Id) -> &Store {
        self.store(id.index() < self.sealed_len())
    }

    #[inline(always)]
    pub(super) fn coarse(&self, id: Id) -> Coarse {
        self.node(id).coarse.neg_if(id.is_negated())
    }

    #[inline(always)]
    pub fn stops(&self, id: Id) -> Stops {
        if self.node(id).is(Node::ROUNDED) {
            self.fine_stops(id)
        } else {
            self.coarse(id).widened()
        }
    }

    #[cold]
    fn fine_stops(&self, id: Id) -> Stops {
        let node = self.node(id);
        let end = node.start as usize - 2 * usize::from(node.is(Node::ATOM));
        let words = bytemuck::cast_slice(&self.store_of(id).words[end - 4..end]);
        let [left, right] = bytemuck::pod_read_unaligned(words);
        Stops { left, right }.neg_if(id.is_negated())
    }

    /// The value as a number plus ups plus a nimber, if it is one.
    #[inline(always)]
    pub fn as_atom(&self, id: Id) -> Option<Atom> {
        let node = self.node(id);
        node.is(Node::ATOM).then(|| {
            let [ups, star] =
                [2, 1].map(|back| self.store_of(id).words[node.start as usize - back].0);
            let ups = if id.is_negated() { -(ups as i32) } else { ups as i32 };
            Atom { number: Dyadic::nearest(self.stops(id).left), ups, star }
        })
    }

    /// One side of a value. Numbers have no options here: no algorithm moves in a number.
    #[inline(always)]
    pub(super) fn side(&mut self, id: Id, side: usize) -> Fallible<Side> {
        let mut start = self.node(id).start;
        let mut counts = self.store_of(id).words[start as usize].0;
        if counts == 0 && !self.stops(id).is_number() {
            start = self.unfold(Id::new(id.index(), false))?;
            counts = self.local.words[start as usize].0;
        }
        let (sealed, negated) = (id.index() < self.sealed_len(), id.is_negated());
        // A choice between two whole sides would go through memory, and stall on it.
        let second = u32::from(negated != (side == RIGHT));
        let (skipped, len) = (second * (counts & 0xffff), counts >> (16 * second) & 0xffff);
        Ok(Side { sealed: sealed.into(), negated: negated.into(), start: start + 1 + skipped, len })
    }

    #[inline(always)]
    pub(super) fn sides(&mut self, id: Id) -> Fallible<[Side; 2]> {
        Ok([self.side(id, LEFT)?, self.side(id, RIGHT)?])
    }

    #[inline(always)]
    pub(super) fn option(&self, side: Side, nth: u32) -> Id {
        self.neg_if(
            side.negated != 0,
            self.store(side.sealed != 0).words[(side.start + nth) as usize],
        )
    }

    /// The options of a side as they are stored: negated, if the side is of a negative.
    #[inline(always)]
    pub(super) fn stored_options(&self, side: Side) -> &[Id] {
        &self.store(side.sealed != 0).words[side.start as usize..][..side.len as usize]
    }

    #[inline(always)]
    pub(crate) fn prefetch_node(&self, id: Id) {
        prefetch(self.node(id));
    }

    /// Starts loading the list of a value's options.
    #[inline(always)]
    pub(super) fn prefetch_options(&self, id: Id) {
        prefetch(self.store_of(id).words.as_ptr().wrapping_add(self.node(id).start as usize));
    }

    /// The options of the node of `id`, whatever its sign. An atom may have none yet.
    #[inline(always)]
    pub(super) fn node_options(&self, id: Id) -> [&[Id]; 2] {
        self.store_of(id).options(self.node(id).start)
    }

    /// The canonical left and right options of a value, or none for a number.
    pub fn options(&mut self, id: Id) -> Fallible<[Options; 2]> {
        let sides = self.sides(id)?;
        Ok(sides.map(|side| (0..side.len).map(|nth| self.option(side, nth)).collect()))
    }

    /// The canonical left and right options of any value, a number included.
    pub fn all_options(&mut self, id: Id) -> Fallible<[Options; 2]> {
        let mut sides = self.options(id)?;
        if let Some(Atom { number, .. }) = self.as_atom(id).filter(|atom| atom.is_number()) {
            let (numerator, exponent) = (number.numerator(), number.exponent());
            for (side, step) in [(LEFT, -1), (RIGHT, 1)] {
                // An integer has only the move toward 0.
                if exponent > 0 || numerator * step < 0 {
                    let option = Dyadic::new(numerator + step, exponent).ok_or(Exceeded::Number)?;
                    sides[side].push(self.number(option)?);
                }
            }
        }
        Ok(sides)
    }

    /// Whether `id`, which may be any number at all, is one of this arena's values.
    pub fn holds(&self, id: Id) -> bool {
        id.index() < self.sealed_len() + self.local.len()
            && !(id.is_negated() && self.node(id).is(Node::OWN_NEGATIVE))
    }

    /// Stores the options of an atom that had none yet, and tells where.
    #[cold]
    fn unfold(&mut self, id: Id) -> Fallible<u32> {
        let atom = self.as_atom(id).filter(|atom| atom.ups != 0 || atom.star <= u16::MAX.into());
        let atom = atom.ok_or(Exceeded::Size)?;
        let mut options = [Options::new(), Options::new()];
        for side in [LEFT, RIGHT] {
            for option in atom.options(side) {
                options[side].push(self.atom(option)?);
            }
        }
        let fine = self.node(id).is(Node::ROUNDED).then(|| atom.stops());
        let start = self.push_words(fine, Some(atom), [&options[LEFT], &options[RIGHT]])?;
        self.node_mut(id).start = start;
        Ok(start)
    }

    pub fn number(&mut self, number: Dyadic) -> Fallible<Id> {
        self.atom(Atom::number(number))
    }

    pub fn atom(&mut self, atom: Atom) -> Fallible<Id> {
        match self.sealed.by_atom.get(&atom).or_else(|| self.local.by_atom.get(&atom)) {
            Some(&id) => Ok(id),
            None => self.push_atom(atom, [&[], &[]]),
        }
    }

    pub(super) fn push_atom(&mut self, atom: Atom, options: [&[Id]; 2]) -> Fallible<Id> {
        // A mean may be finer than the number of a value can be.
        Dyadic::from_raw(atom.number.raw())?;
        let stops = (atom.stops(), Coarse::of_atom(atom.stops()));
        let id = self.push(Some(atom), options, stops, atom == -atom)?;
        self.local.by_atom.insert(-atom, self.neg(id));
        self.local.by_atom.insert(atom, id);
        Ok(id)
    }

    #[inline(always)]
    fn push_words(
        &mut self,
        fine: Option<Stops>,
        atom: Option<Atom>,
        both: [&[Id]; 2],
    ) -> Fallible<u32> {
        let words = &mut self.local.words;
        let counts = both.map(|side| u16::try_from(side.len()).map(u32::from));
        let ([Ok(lefts), Ok(rights)], true) = (counts, words.len() < 0xfff0_0000) else {
            return Err(Exceeded::Size);
        };
        reserve(words, 7 + both[LEFT].len() + both[RIGHT].len());
        if let Some(Stops { left, right }) = fine {
            words.extend(bytemuck::cast::<_, [Id; 4]>([left, right]));
        }
        if let Some(atom) = atom {
            words.extend([Id(atom.ups as u32), Id(atom.star)]);
        }
        let start = words.len() as u32;
        words.push(Id(lefts | rights << 16));
        both.into_iter().for_each(|side| words.extend_from_slice(side));
        Ok(start)
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        atom: Option<Atom>,
        options: [&[Id]; 2],
        (stops, coarse): (Stops, Coarse),
        is_own_negative: bool,
    ) -> Fallible<Id> {
        let index = self.sealed_len() + self.local.len();
        if index + 1 >= Id::MAX_NODES {
            return Err(Exceeded::Size);
        }
        let fine = (coarse.widened() != stops).then_some(stops);
        let start = self.push_words(fine, atom, options)?;
        let tag = (u32::from(is_own_negative) * Node::OWN_NEGATIVE)
            | (u32::from(atom.is_some()) * Node::ATOM)
            | (u32::from(fine.is_some()) * Node::ROUNDED);
        reserve(&mut self.local.nodes, 1);
        self.local.nodes.push(Node { coarse, start, tag });
        Ok(Id::new(index, false))
    }

    /// Whether a node with these sorted options could be a sealed one.
    #[inline(always)]
    pub(super) fn may_be_sealed(&self, options: [&[Id]; 2]) -> bool {
        options.iter().all(|side| side.last().is_some_and(|id| id.index() < self.sealed_len()))
    }

    /// The index of the node with exactly these options.
    pub(super) fn find(&self, hash: u32, options: [&[Id]; 2]) -> Option<usize> {
        let found = self.may_be_sealed(options).then(|| self.sealed.find(hash, options)).flatten();
        found.or_else(|| Some(self.sealed_len() + self.local.find(hash, options)?))
    }
}
