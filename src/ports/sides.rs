//! The classes of the sides of links on a bitboard, and the values of regions from those.
//!
//! All that hangs on a cut link becomes an arm, from the leaves inward. So only loops are played
//! out cell by cell, and once for all the arms of one class.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::board::{Arms, Board, Port};
use super::class::{Choices, Classes, Side};
use crate::error::Error;
use crate::game::Player;
use crate::shape::Bits;
use crate::value::{Arena, Exceeded, Fallible, Id, LEFT, Options, RIGHT};

/// What [`Sides`] work on: an arena, which must stay the same.
pub(crate) trait Ground {
    type Error: From<Exceeded>;

    fn arena(&mut self) -> &mut Arena;

    /// Counts the work on one more region or side, and may end it with an error.
    fn tick(&mut self) -> Result<(), Self::Error> {
        Ok(self.arena().tick()?)
    }
}

impl Ground for Arena {
    type Error = Error;

    fn arena(&mut self) -> &mut Arena {
        self
    }
}

/// What is known of the sides and regions on bitboards, in a game with dominoes.
pub(crate) struct Sides<B> {
    pub classes: Classes,
    stride: u32,
    /// Those with no leaves: by pattern, and by the stride, and the place and way of the port.
    sides: FxHashMap<((B, Arms), u32), Side>,
    values: FxHashMap<((B, Arms), u32), Id>,
}

impl<B: Bits + Hash> Sides<B> {
    pub fn new(is_impartial: bool, stride: u32) -> Self {
        let (sides, values) = Default::default();
        Self { classes: Classes::new(is_impartial), stride, sides, values }
    }

    pub fn set_stride(&mut self, stride: u32) {
        self.stride = stride;
    }

    /// Makes an arm of each leaf but `kept`, until there is none. The simplest goes first, so that a
    /// tree ends with two sides of like weight.
    fn peel(&mut self, arena: &mut Arena, board: &mut Board<B>, kept: B) -> Fallible<()> {
        loop {
            let leaves = (board.cells.leaves(self.stride) & !kept).each();
            let Some(leaf) = leaves.min_by_key(|&leaf| board.weight(&self.classes, leaf)) else {
                return Ok(());
            };
            let (mut own, cell) = (board.take(leaf), board.cells & leaf.neighbours(self.stride));
            if !cell.is_empty() {
                let is_vertical = (cell & (leaf << 1 | leaf >> 1)).is_empty();
                let way = if is_vertical { Player::Vertical } else { Player::Horizontal };
                let side = self.classes.fork(arena, own.branches(way))?;
                board.attach((arena, &self.classes), Port { cell, way }, side)?;
            } else if let Some(arm) = own.heaviest(&self.classes) {
                let way = arm.port::<B>().way;
                let side = self.classes.fork(arena, own.branches(way))?;
                let value = self.join(arena, [side, arm.class.into()], way)?;
                board.add(arena, false, value)?;
            }
        }
    }

    /// What each move leaves, with the side that makes it, less some that are sure to be dominated.
    fn moves(
        &self,
        arena: &mut Arena,
        board: &Board<B>,
        port: B,
    ) -> Fallible<Vec<(usize, Board<B>)>> {
        let (classes, cells, mut all) = (&self.classes, board.cells, Vec::with_capacity(24));
        let ports = board.arms.iter().fold(port, |all, arm| all | arm.port().cell);
        for (side, along, across) in [(LEFT, self.stride, 1), (RIGHT, 1, self.stride)] {
            let firsts = match classes.is_shared() {
                true => cells & cells >> along,
                false => cells.undominated_beside(ports, along, across),
            };
            for cell in firsts.each() {
                all.push((side, board.clone().covered((arena, classes), cell | cell << along)?));
            }
        }
        for nth in 0..board.arms.len() {
            let mut rest = board.clone();
            let arm = rest.arms.swap_remove(nth);
            let (port, turned) = (arm.port(), classes.is_turned(arm.port::<B>().way));
            for (side, option) in classes.moves(arm.class) {
                let mut after = rest.clone();
                after.attach((arena, classes), port, option.into())?;
                all.push((side ^ usize::from(turned), after));
            }
            rest.add(arena, turned, classes.leftover(arm.class).unwrap_or_default())?;
            all.push((usize::from(turned), rest.covered((arena, classes), port.cell)?));
        }
        Ok(all)
    }

    /// The class of any board, as the side of a port. That is closed if the board lacks its cell.
    pub fn side<G: Ground>(
        &mut self,
        ground: &mut G,
        mut board: Board<B>,
        port: Port<B>,
    ) -> Result<Side, G::Error> {
        self.peel(ground.arena(), &mut board, port.cell)?;
        let near = board.take(board.cells.flooded(port.cell, self.stride));
        let own = if near.cells.is_empty() {
            Side::default()
        } else if near.cells == port.cell {
            self.classes.fork(ground.arena(), near.branches(port.way))?
        } else {
            let place = port.cell.lowest_place() - near.cells.lowest_place();
            let key = (near.pattern(), self.stride << 9 | place << 1 | port.way as u32);
            match self.sides.get(&key) {
                Some(&side) => side,
                None => {
                    let side = deeper(ground, |ground| self.new_side(ground, near, port))?;
                    self.sides.insert(key, side);
                    side
                }
            }
        };
        let (rest, arena) = (self.value(ground, board)?, ground.arena());
        let offset = arena.add(own.offset, arena.neg_if(self.classes.is_turned(port.way), rest))?;
        Ok(Side { offset, ..own })
    }

    fn new_side<G: Ground>(
        &mut self,
        ground: &mut G,
        mut region: Board<B>,
        port: Port<B>,
    ) -> Result<Side, G::Error> {
        if let Some([mut near, mut far]) = self.cuts(region.cells).next() {
            if (near.0 & port.cell).is_empty() {
                (near, far) = (far, near);
            }
            let side = self.side(ground, region.take(far.0), far.1)?;
            region.attach((ground.arena(), &self.classes), near.1, side)?;
            return self.side(ground, region, port);
        }
        let (mut options, turned) =
            ([Choices::new(), Choices::new()], self.classes.is_turned(port.way));
        for (side, after) in self.moves(ground.arena(), &region, port.cell)? {
            let after = self.side(ground, after, port)?;
            options[side ^ usize::from(turned)].push(self.classes.sum(ground.arena(), after)?);
        }
        let leftover = region.covered((ground.arena(), &self.classes), port.cell)?;
        let (leftover, arena) = (self.value(ground, leftover)?, ground.arena());
        Ok(self.classes.game(arena, arena.neg_if(turned, leftover), options)?.into())
    }

    /// For each cut link of a region, the cells and the port of both sides.
    fn cuts(&self, region: B) -> impl Iterator<Item = [(B, Port<B>); 2]> + use<B> {
        region.cut_links(self.stride).map(move |(part, cell, along)| {
            let way = if along == 1 { Player::Horizontal } else { Player::Vertical };
            [(part, Port { cell, way }), (region ^ part, Port { cell: cell << along, way })]
        })
    }

    /// The value of any board.
    pub fn value<G: Ground>(
        &mut self,
        ground: &mut G,
        mut board: Board<B>,
    ) -> Result<Id, G::Error> {
        self.peel(ground.arena(), &mut board, B::default())?;
        while !board.cells.is_empty() {
            let region = board.take(board.cells.flooded(board.cells.lowest(), self.stride));
            let key = (region.pattern(), self.stride);
            let value = match self.values.get(&key) {
                Some(&value) => value,
                None => {
                    let value = deeper(ground, |ground| self.new_value(ground, region))?;
                    self.values.insert(key, value);
                    value
                }
            };
            board.add(ground.arena(), false, value)?;
        }
        Ok(board.beside)
    }

    fn new_value<G: Ground>(
        &mut self,
        ground: &mut G,
        mut region: Board<B>,
    ) -> Result<Id, G::Error> {
        let smaller =
            |sides: &[(B, Port<B>); 2]| sides.map(|it| it.0.count_ones()).into_iter().min();
        if let Some([(part, own), (_, other)]) = self.cuts(region.cells).max_by_key(smaller) {
            let sides =
                [self.side(ground, region.take(part), own)?, self.side(ground, region, other)?];
            return Ok(self.join(ground.arena(), sides, own.way)?);
        }
        if let Some(arm) = region.heaviest(&self.classes) {
            let sides = [self.side(ground, region, arm.port())?, arm.class.into()];
            return Ok(self.join(ground.arena(), sides, arm.port::<B>().way)?);
        }
        let mut options = [Options::new(), Options::new()];
        for (side, after) in self.moves(ground.arena(), &region, B::default())? {
            options[side].push(self.value(ground, after)?);
        }
        if self.classes.is_shared() {
            let all = Options::from_iter(options.into_iter().flatten());
            options = [all.clone(), all];
        }
        Ok(ground.arena().game([&options[LEFT], &options[RIGHT]])?)
    }

    /// The value of two sides that are joined by a link that lies this way.
    pub fn join(&mut self, arena: &mut Arena, sides: [Side; 2], way: Player) -> Fallible<Id> {
        let value = self.classes.join(arena, sides)?;
        Ok(arena.neg_if(self.classes.is_turned(way), value))
    }
}

/// Works out a new entry of a memo, within the budget and on a stack that is large enough.
fn deeper<G: Ground, T>(
    ground: &mut G,
    level: impl FnOnce(&mut G) -> Result<T, G::Error>,
) -> Result<T, G::Error> {
    ground.tick()?;
    ground.arena().charge(256);
    stacker::maybe_grow(256 << 10, 2 << 20, || level(ground))
}
