//! Every arm that a region can have, by its link and its class.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::game::{Game, Player};
use crate::ports::{Class, Port, Side, Sides};
use crate::progress::Progress;
use crate::shape::Position;
use crate::value::{Arena, Budget};

/// The most cells of a region's arms together. Each cell more takes four times the time and memory.
const MOST_CELLS: u32 = 14;
/// The region and each arm are laid on a bitboard of eight rows of fifteen squares, no higher than wide.
const STRIDE: u32 = 16;
/// Together they stand on a field of this many rows and columns, with the region at its `MARGIN`.
const FIELD: u16 = 64;
const MARGIN: u16 = 16;

/// A square of the field.
pub(super) type Square = u16;

pub(super) fn around(square: Square) -> [Square; 4] {
    [square - FIELD, square - 1, square + 1, square + FIELD]
}

/// A number for each square of the field.
pub(super) fn field() -> Vec<u8> {
    vec![0; usize::from(FIELD * FIELD)]
}

/// An arm, as the place of its last twig.
#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub cells: u32,
    pub twig: u32,
}

pub(super) struct Link {
    /// The region's own square, and the first of every arm here.
    own: Square,
    pub first: Square,
    /// The arms of each class, smallest first, and the classes in the order of their smallest.
    pub classes: Vec<Vec<Arm>>,
}

impl Link {
    pub fn way(&self) -> Player {
        if self.own.abs_diff(self.first) == 1 { Player::Horizontal } else { Player::Vertical }
    }
}

pub(super) struct Arms {
    game: Game,
    region: Vec<Square>,
    /// Whether the region is transposed on the field.
    pub is_turned: bool,
    pub links: Vec<Link>,
    /// Each is a square, and the twig of the arm without it. A link's first square has its own place.
    twigs: Vec<(Square, u32)>,
}

/// What is known of the region and its arms.
pub(super) struct Hub {
    pub arena: Arena,
    pub sides: Sides<u128>,
}

impl Arms {
    /// The arms of up to `most` cells of a region in its bounding box.
    pub fn new(
        game: Game,
        region: &Position,
        most: u32,
        memory: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let is_turned = region.rows() > region.columns();
        let region = if is_turned { &region.transposed() } else { region };
        if region.rows() > 8 || region.columns() >= STRIDE as usize {
            return Err(Error::limit("a region to grow must fit 8x15, one way round or the other"));
        } else if most > MOST_CELLS {
            let most = region.cells() as u32 + MOST_CELLS;
            return Err(Error::limit(format!(
                "arms have at most {MOST_CELLS} cells together, so this region grows to {most}"
            )));
        }
        let place = |(row, column)| (MARGIN + row as u16) * FIELD + MARGIN + column as u16;
        let (region, mut touched) = (Vec::from_iter(region.squares().map(place)), field());
        for &square in &region {
            around(square).into_iter().for_each(|next| touched[usize::from(next)] += 1);
            touched[usize::from(square)] += 2;
        }
        let ends = region.iter().flat_map(|&own| around(own).map(|first| (own, first)));
        let ends = Vec::from_iter(ends.filter(|end| touched[usize::from(end.1)] == 1 && most > 0));
        let mut arms = Self { game, region, is_turned, links: Vec::new(), twigs: Vec::new() };
        progress.stage("classes of arms", ends.len() as u64);
        let mut hub = arms.hub(memory);
        for (own, first) in ends {
            let (mut link, mut places) =
                (Link { own, first, classes: Vec::new() }, FxHashMap::default());
            let (way, start) = (link.way(), arms.twigs.len());
            arms.extend(&mut vec![first], None, most, &mut touched);
            hub.arena.charge(32 * (arms.twigs.len() - start));
            for twig in start as u32..arms.twigs.len() as u32 {
                if twig % 1024 == 0 {
                    progress.step(0)?;
                }
                let side = arms.side(&mut hub, twig, way)?;
                let class: Class = hub.sides.classes.sum(&mut hub.arena, side)?;
                let place = *places.entry(class).or_insert(link.classes.len());
                link.classes.resize_with(link.classes.len().max(place + 1), Vec::new);
                link.classes[place].push(Arm { cells: arms.squares(twig).count() as u32, twig });
            }
            link.classes.iter_mut().for_each(|arms| arms.sort_by_key(|arm| arm.cells));
            link.classes.sort_by_key(|arms| arms[0].cells);
            arms.links.push(link);
            progress.step(1)?;
        }
        Ok(arms)
    }

    /// Redelmeier's enumeration: lists each arm that has up to `more` further squares, the first of
    /// which is `untried`. No square that is `barred` is offered.
    fn extend(
        &mut self,
        untried: &mut Vec<Square>,
        arm: Option<u32>,
        more: u32,
        barred: &mut [u8],
    ) {
        while let Some(square) = untried.pop() {
            let twig = self.twigs.len() as u32;
            self.twigs.push((square, arm.unwrap_or(twig)));
            if more > 1 {
                let mut next = untried.clone();
                next.extend(around(square).into_iter().filter(|&it| barred[usize::from(it)] == 0));
                let new = next[untried.len()..].to_vec();
                new.iter().for_each(|&it| barred[usize::from(it)] = 1);
                self.extend(&mut next, Some(twig), more - 1, barred);
                new.iter().for_each(|&it| barred[usize::from(it)] = 0);
            }
        }
    }

    /// The squares of an arm. The one at its link comes last.
    pub fn squares(&self, twig: u32) -> impl Iterator<Item = Square> + Clone {
        let before = |&twig: &u32| Some(self.twigs[twig as usize].1).filter(|&it| it != twig);
        std::iter::successors(Some(twig), before).map(|twig| self.twigs[twig as usize].0)
    }

    fn bit(square: Square) -> u128 {
        1 << (u32::from(square / FIELD - MARGIN) * STRIDE + u32::from(square % FIELD - MARGIN))
    }

    /// The region, as a [`Hub`] has it.
    pub fn bits(&self) -> u128 {
        self.region.iter().map(|&square| Self::bit(square)).sum()
    }

    /// The region's own end of a link.
    pub fn port(&self, link: usize) -> Port<u128> {
        Port { cell: Self::bit(self.links[link].own), way: self.links[link].way() }
    }

    /// Somewhere to work, which knows nothing yet.
    pub fn hub(&self, memory: u64) -> Hub {
        let arena = Arena::new(Budget::UNLIMITED.memory(memory));
        Hub { arena, sides: Sides::new(self.game.is_impartial(), STRIDE) }
    }

    /// The class of an arm. Its owner is Left there, so any image of the arm and its link will do.
    pub fn side(&self, hub: &mut Hub, twig: u32, way: Player) -> Result<Side> {
        let squares = self.squares(twig).map(|square| [square / FIELD, square % FIELD]);
        let (mut low, mut high, mut port) = ([FIELD; 2], [0; 2], [0; 2]);
        for square in squares.clone() {
            (low, high) = (
                [0, 1].map(|it| low[it].min(square[it])),
                [0, 1].map(|it| high[it].max(square[it])),
            );
            port = square;
        }
        let turns = high[0] - low[0] > high[1] - low[1];
        // Mirror images meet in the memo, with the port in the top left quarter.
        let origin =
            [0, 1].map(|it| if 2 * port[it] > low[it] + high[it] { high[it] } else { low[it] });
        let bit = |square: [u16; 2]| {
            let at = [0, 1].map(|it| u32::from(square[it].abs_diff(origin[it])));
            1_u128 << (at[usize::from(turns)] * STRIDE + at[usize::from(!turns)])
        };
        let port = Port { cell: bit(port), way: if turns { way.opponent() } else { way } };
        hub.sides.side(&mut hub.arena, squares.map(bit).sum::<u128>().into(), port)
    }

    /// The region as it was given, with these arms.
    pub fn position(&self, twigs: &[u32]) -> Option<Position> {
        let arms = twigs.iter().flat_map(|&twig| self.squares(twig));
        let squares = self.region.iter().copied().chain(arms).map(|square| {
            let (row, column) = (usize::from(square / FIELD), usize::from(square % FIELD));
            if self.is_turned { (column, row) } else { (row, column) }
        });
        Some(crate::shape::Region::enclosing(&Vec::from_iter(squares))?.position)
    }
}
