//! Games with a port, in canonical form.
//!
//! Such a game has its options and, while its port is *open*, a *leftover*: the value that is left
//! if the port's cell is taken from outside. Once the port is closed it is just a value. Write G:X
//! for G joined to X. It has the moves of both and, while both ports are open, the move on the link,
//! to the sum of the leftovers. Here the link is Left's, or else both players', and G <= H means
//! that G:X <= H:X for every X. So a game may stand for any other of its class.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::game::Player;
use crate::value::{Arena, Cache, Exceeded, Fallible, Id, LEFT, Options, RIGHT};

/// A game with a port: the place of an open one among the [`Classes`], or else the id of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Class(u32);

const OPEN: u32 = 1 << 31;

impl Class {
    /// That of no cells.
    pub const NONE: Self = Self(Id::ZERO.0);

    pub fn closed(value: Id) -> Self {
        Self(value.0)
    }

    /// The place of an open class. Its options have earlier places.
    #[inline]
    pub fn place(self) -> Option<usize> {
        self.0.checked_sub(OPEN).map(|place| place as usize)
    }

    fn with(self, other: u32) -> u64 {
        u64::from(self.0) << 32 | u64::from(other)
    }
}

/// A class plus a value. Many sides differ only in that value, and then share all their joins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Side {
    pub class: Class,
    pub offset: Id,
}

impl Side {
    pub fn closed(value: Id) -> Self {
        Self { class: Class::NONE, offset: value }
    }
}

impl From<Class> for Side {
    fn from(class: Class) -> Self {
        Self { class, offset: Id::ZERO }
    }
}

pub(crate) type Choices = SmallVec<[Class; 8]>;

#[derive(Clone, Copy)]
struct Node {
    /// Its value with nothing joined to it.
    plain: Id,
    leftover: Id,
    /// Where its left options start, where its right options start, and where they end.
    bounds: [u32; 3],
    /// An earlier class and a value whose sum this is, or else itself and zero.
    split: Side,
    /// How many ways there are to play on with the port open, which tells what its joins cost.
    weight: u32,
}

/// The open classes that have been met. Their values are in one arena, which every call is given,
/// and which is charged for their memory.
pub(crate) struct Classes {
    /// Whether both players can move on the link.
    is_shared: bool,
    nodes: Vec<Node>,
    options: Vec<Class>,
    /// By leftover, count of left options, and options. Some of these forms are not yet simplified.
    forms: FxHashMap<Choices, Class>,
    order: Cache<u64, bool>,
    sums: FxHashMap<u64, Class>,
    joins: FxHashMap<u64, Id>,
    pub(super) forks: FxHashMap<[Class; 3], Side>,
}

impl Classes {
    pub fn new(is_shared: bool) -> Self {
        let (nodes, options, forms, sums, joins, forks) = Default::default();
        Self { is_shared, nodes, options, forms, order: Cache::new(1 << 18), sums, joins, forks }
    }

    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    /// Whether the players are exchanged in the sides of a link that lies this way.
    pub fn is_turned(&self, way: Player) -> bool {
        way == Player::Horizontal && !self.is_shared
    }

    pub(super) fn weight(&self, class: Class) -> u32 {
        self.node(class).map_or(0, |node| node.weight)
    }

    #[inline]
    fn node(&self, class: Class) -> Option<&Node> {
        Some(&self.nodes[class.place()?])
    }

    /// The value with nothing joined at the port.
    #[inline]
    pub fn plain(&self, class: Class) -> Id {
        self.node(class).map_or(Id(class.0), |node| node.plain)
    }

    /// `None` if the port is closed.
    pub fn leftover(&self, class: Class) -> Option<Id> {
        Some(self.node(class)?.leftover)
    }

    /// Where the options of an open class are. A closed one has none here.
    #[inline]
    fn span(&self, class: Class, side: usize) -> std::ops::Range<usize> {
        self.node(class).map_or(0..0, |it| it.bounds[side] as usize..it.bounds[side + 1] as usize)
    }

    /// The options of an open class.
    pub fn options(&self, class: Class, side: usize) -> Choices {
        Choices::from_slice(&self.options[self.span(class, side)])
    }

    /// The same with the side that has each. An impartial class has the same for both, and gives Left's.
    pub(super) fn moves(&self, class: Class) -> SmallVec<[(usize, Class); 8]> {
        let sides = [LEFT, RIGHT].into_iter().take(2 - usize::from(self.is_shared));
        sides
            .flat_map(|side| self.options[self.span(class, side)].iter().map(move |&it| (side, it)))
            .collect()
    }

    /// [`Self::split`], with all of a closed side in the offset.
    #[inline]
    pub fn settled(&self, arena: &mut Arena, side: Side) -> Fallible<Side> {
        let side = self.split(arena, side)?;
        match side.class.place() {
            Some(_) => Ok(side),
            None => arena.add(Id(side.class.0), side.offset).map(Side::closed),
        }
    }

    /// The same side, with as much of its class in the offset as is known to come apart.
    pub fn split(&self, arena: &mut Arena, mut side: Side) -> Fallible<Side> {
        while let Some(node) = self.node(side.class).filter(|it| it.split.class != side.class) {
            side = Side { offset: arena.add(side.offset, node.split.offset)?, ..node.split };
        }
        Ok(side)
    }

    /// Whether `g` is shown to be at most `h`, whatever is joined at the port.
    ///
    /// With nothing joined they are their plain values, so those must be in order. That is enough
    /// for a closed `g`, since an open port only gives Left a further move. For two open ports,
    /// take Left moving second in H:X - G:X, by induction on all three. She copies a move in X.
    /// She copies a move on the link, and wins since the leftovers are in order. She answers a move
    /// in G or H as [`Self::answers`] has found.
    #[inline]
    pub(super) fn le(&mut self, arena: &mut Arena, g: Class, h: Class) -> Fallible<bool> {
        if g == h {
            return Ok(true);
        }
        let (low, high) = (self.leftover(g), self.leftover(h));
        let ports_allow = low.is_some() == high.is_some() || (high.is_some() && !self.is_shared);
        if !ports_allow || !arena.le(self.plain(g), self.plain(h))? {
            return Ok(false);
        }
        let (Some(low), Some(high)) = (low, high) else { return Ok(true) };
        if !arena.le(low, high)? {
            return Ok(false);
        }
        if let Some(answer) = self.order.get(&g.with(h.0)) {
            return Ok(answer);
        }
        let answer = arena.descend(|arena| {
            Fallible::Ok(self.answers(arena, RIGHT, h, g)? && self.answers(arena, LEFT, g, h)?)
        })?;
        self.order.put(g.with(h.0), answer);
        Ok(answer)
    }

    /// Whether the player on `side` likes `a` at least as much as `b`.
    #[inline]
    fn prefers(&mut self, arena: &mut Arena, side: usize, a: Class, b: Class) -> Fallible<bool> {
        let (low, high) = if side == LEFT { (b, a) } else { (a, b) };
        self.le(arena, low, high)
    }

    /// Whether each move of `side` in `game` is matched by as good a move in `other`, or has a reply
    /// that is no better for the mover than `other`.
    fn answers(
        &mut self,
        arena: &mut Arena,
        side: usize,
        game: Class,
        other: Class,
    ) -> Fallible<bool> {
        'moves: for at in self.span(game, side) {
            let option = self.options[at];
            // The plain values are in order, so this is not at least `other` even with no link.
            if side == LEFT && option.place().is_none() && !self.is_shared {
                continue;
            }
            for at in self.span(other, side) {
                if self.prefers(arena, side, self.options[at], option)? {
                    continue 'moves;
                }
            }
            if self.reply(arena, side, option, other)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A reply to an option of `side` that the opponent likes at least as much as the open `game`.
    fn reply(
        &mut self,
        arena: &mut Arena,
        side: usize,
        option: Class,
        game: Class,
    ) -> Fallible<Option<Class>> {
        for reply in self.all_options(arena, option, 1 - side)? {
            if self.prefers(arena, 1 - side, reply, game)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// The options of any class. Those of numbers count, since the whole may be a number too.
    fn all_options(&self, arena: &mut Arena, class: Class, side: usize) -> Fallible<Choices> {
        if class.place().is_some() {
            return Ok(self.options(class, side));
        }
        Ok(arena.all_options(Id(class.0))?[side].iter().map(|&id| Class::closed(id)).collect())
    }

    /// Adds `option` to a list in which no option dominates another, and keeps it so.
    fn offer(
        &mut self,
        arena: &mut Arena,
        side: usize,
        best: &mut Choices,
        option: Class,
    ) -> Fallible<()> {
        let mut nth = 0;
        while let Some(&rival) = best.get(nth) {
            if self.prefers(arena, side, rival, option)? {
                return Ok(());
            }
            if self.prefers(arena, side, option, rival)? {
                best.swap_remove(nth);
            } else {
                nth += 1;
            }
        }
        best.push(option);
        Ok(())
    }

    /// The class of the open game with this leftover and these options. If the link is shared, the
    /// game is impartial, and both players have them all.
    ///
    /// What is dominated or reversible here is so in G:X for every X. A reversal there also brings
    /// the reply's moves in X and on the link, which those of G:X itself dominate, since the reply
    /// compares with G.
    pub fn game(
        &mut self,
        arena: &mut Arena,
        leftover: Id,
        options: [Choices; 2],
    ) -> Fallible<Class> {
        let mut best = [Choices::new(), Choices::new()];
        for side in [LEFT, RIGHT] {
            let own = if self.is_shared { &options[..] } else { &options[side..=side] };
            own.iter()
                .flatten()
                .try_for_each(|&it| self.offer(arena, side, &mut best[side], it))?;
        }
        let first = form(leftover, &mut best);
        if let Some(&class) = self.forms.get(&first) {
            return Ok(class);
        }
        let plains =
            best.each_ref().map(|it| Options::from_iter(it.iter().map(|&it| self.plain(it))));
        let plain = arena.game([&plains[LEFT], &plains[RIGHT]])?;
        arena.charge(256);
        let draft = self.push(plain, leftover, &best)?;
        for side in [LEFT, RIGHT] {
            let (mut pending, mut nth) = (std::mem::take(&mut best[side]), 0);
            let given = pending.len();
            while let Some(&option) = pending.get(nth) {
                nth += 1;
                match self.reply(arena, side, option, draft)? {
                    Some(reply) => {
                        let mut new = self.all_options(arena, reply, side)?;
                        new.retain(|it| !pending.contains(it));
                        pending.extend(new);
                    }
                    None if nth <= given => best[side].push(option),
                    None => self.offer(arena, side, &mut best[side], option)?,
                }
            }
        }
        let last = form(leftover, &mut best);
        let class = match self.forms.get(&last) {
            Some(&class) => class,
            None if last == first => draft,
            None => self.push(plain, leftover, &best)?,
        };
        self.forms.extend([(first, class), (last, class)]);
        Ok(class)
    }

    fn push(&mut self, plain: Id, leftover: Id, options: &[Choices; 2]) -> Fallible<Class> {
        if self.nodes.len().max(self.options.len()) >= OPEN as usize / 2 {
            return Err(Exceeded::Size);
        }
        let (class, mut bounds) = (Class(OPEN | self.nodes.len() as u32), [0; 3]);
        for side in [LEFT, RIGHT] {
            bounds[side] = self.options.len() as u32;
            self.options.extend_from_slice(&options[side]);
        }
        bounds[2] = self.options.len() as u32;
        let weight =
            options.iter().flatten().fold(1, |sum, &it| self.weight(it).saturating_add(sum));
        self.nodes.push(Node { plain, leftover, bounds, split: class.into(), weight });
        Ok(class)
    }

    /// A side as one class.
    pub fn sum(&mut self, arena: &mut Arena, side: Side) -> Fallible<Class> {
        let whole @ Side { class, offset } = self.split(arena, side)?;
        let Some(leftover) = self.leftover(class) else {
            return arena.add(Id(class.0), offset).map(Class::closed);
        };
        if offset == Id::ZERO {
            return Ok(class);
        } else if let Some(&sum) = self.sums.get(&class.with(offset.0)) {
            return Ok(sum);
        }
        let sum = arena.descend(|arena| {
            let mut options = [Choices::new(), Choices::new()];
            for (side, offsets) in arena.all_options(offset)?.into_iter().enumerate() {
                for class in self.options(class, side) {
                    options[side].push(self.sum(arena, Side { class, offset })?);
                }
                for offset in offsets {
                    options[side].push(self.sum(arena, Side { class, offset })?);
                }
            }
            let leftover = arena.add(leftover, offset)?;
            self.game(arena, leftover, options)
        })?;
        // Splits and options both lead to earlier places, so every recursion over them ends.
        if let Some(place) = sum.place().filter(|_| class < sum) {
            self.nodes[place].split = whole;
        }
        arena.charge(32);
        self.sums.insert(class.with(offset.0), sum);
        Ok(sum)
    }

    /// The value of two sides that are joined by their link.
    pub fn join(&mut self, arena: &mut Arena, sides: [Side; 2]) -> Fallible<Id> {
        let (a, b) = (self.split(arena, sides[0])?, self.split(arena, sides[1])?);
        let joined = self.join_classes(arena, a.class.min(b.class), a.class.max(b.class))?;
        let offset = arena.add(a.offset, b.offset)?;
        arena.add(joined, offset)
    }

    fn join_classes(&mut self, arena: &mut Arena, a: Class, b: Class) -> Fallible<Id> {
        let (Some(first), Some(second)) = (self.leftover(a), self.leftover(b)) else {
            return arena.add(self.plain(a), self.plain(b));
        };
        if let Some(&value) = self.joins.get(&a.with(b.0)) {
            return Ok(value);
        }
        let value = arena.descend(|arena| {
            let (mut options, on_link) =
                ([Options::new(), Options::new()], arena.add(first, second)?);
            for side in [LEFT, RIGHT] {
                options[side].extend((side == LEFT || self.is_shared).then_some(on_link));
                for (own, other) in [(a, b), (b, a)] {
                    for option in self.options(own, side) {
                        let sides = [option, other].map(Side::from);
                        options[side].push(self.join(arena, sides)?);
                    }
                }
            }
            arena.game([&options[LEFT], &options[RIGHT]])
        })?;
        arena.charge(32);
        self.joins.insert(a.with(b.0), value);
        Ok(value)
    }
}

/// Sorts the options, and gives the key of their game.
fn form(leftover: Id, options: &mut [Choices; 2]) -> Choices {
    options.iter_mut().for_each(|side| side.sort_unstable());
    let head = [Class::closed(leftover), Class(options[LEFT].len() as u32)];
    head.into_iter().chain(options.iter().flatten().copied()).collect()
}
