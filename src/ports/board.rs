//! Cells with arms, where an arm is known only by its class.

use smallvec::SmallVec;

use super::class::{Class, Classes, Side};
use crate::game::Player;
use crate::shape::Bits;
use crate::value::{Arena, Fallible, Id};

/// A cell, and which way its link lies. The link's owner is Left in a side's class and offset.
#[derive(Clone, Copy)]
pub(crate) struct Port<B> {
    pub cell: B,
    pub way: Player,
}

/// An open class, and the place and way of the port that it is joined to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Arm {
    pub place: u16,
    pub is_horizontal: bool,
    pub class: Class,
}

impl Arm {
    pub fn port<B: Bits>(self) -> Port<B> {
        let way = if self.is_horizontal { Player::Horizontal } else { Player::Vertical };
        Port { cell: B::from(1) << self.place.into(), way }
    }

    fn is_on<B: Bits>(self, cells: B) -> bool {
        (cells >> self.place.into()).low_word() & 1 == 1
    }
}

pub(super) type Arms = SmallVec<[Arm; 8]>;

#[derive(Clone)]
pub(crate) struct Board<B> {
    pub(super) cells: B,
    pub(super) arms: Arms,
    /// The value of all that has come off, where Left is vertical.
    pub(super) beside: Id,
}

impl<B: Bits> From<B> for Board<B> {
    fn from(cells: B) -> Self {
        Self { cells, arms: Arms::new(), beside: Id::ZERO }
    }
}

impl<B: Bits> Board<B> {
    /// Adds a value, in which the players may be exchanged.
    pub(super) fn add(&mut self, arena: &mut Arena, is_turned: bool, value: Id) -> Fallible<()> {
        self.beside = arena.add(self.beside, arena.neg_if(is_turned, value))?;
        Ok(())
    }

    /// Joins a side to one of the cells.
    pub fn attach(
        &mut self,
        (arena, classes): (&mut Arena, &Classes),
        port: Port<B>,
        side: Side,
    ) -> Fallible<()> {
        let Side { class, offset } = classes.settled(arena, side)?;
        if class != Class::NONE {
            let (place, is_horizontal) =
                (port.cell.lowest_place() as u16, port.way == Player::Horizontal);
            self.arms.push(Arm { place, is_horizontal, class });
        }
        self.add(arena, classes.is_turned(port.way), offset)
    }

    /// Takes some cells away, with their arms.
    pub(super) fn take(&mut self, cells: B) -> Self {
        let mut taken = Self::from(cells);
        self.cells = self.cells ^ cells;
        self.arms.retain(|&mut arm| {
            taken.arms.extend(arm.is_on(cells).then_some(arm));
            !arm.is_on(cells)
        });
        taken
    }

    /// What is left once these cells are covered. Their arms are then just values.
    pub(super) fn covered(
        mut self,
        (arena, classes): (&mut Arena, &Classes),
        cells: B,
    ) -> Fallible<Self> {
        for arm in self.take(cells).arms {
            self.add(arena, classes.is_turned(arm.port::<B>().way), classes.plain(arm.class))?;
        }
        Ok(self)
    }

    /// The arms of a board of one cell, as [`Classes::fork`] takes them for a port that lies this way.
    pub(super) fn branches(&self, way: Player) -> [Side; 3] {
        let (mut branches, mut beside) = ([Side::default(); 3], 0);
        for arm in &self.arms {
            let is_straight = arm.is_horizontal == (way == Player::Horizontal);
            beside += usize::from(!is_straight);
            branches[if is_straight { 0 } else { beside }] = arm.class.into();
        }
        branches
    }

    /// How intricate the arms on these cells are.
    pub(super) fn weight(&self, classes: &Classes, cells: B) -> u64 {
        let own = self.arms.iter().filter(|arm| arm.is_on(cells));
        own.fold(1, |all, arm| all.saturating_mul(classes.weight(arm.class).into()))
    }

    /// Takes off the most intricate arm.
    pub(super) fn heaviest(&mut self, classes: &Classes) -> Option<Arm> {
        let nth = (0..self.arms.len()).max_by_key(|&nth| classes.weight(self.arms[nth].class))?;
        Some(self.arms.swap_remove(nth))
    }

    /// The cells and arms, wherever they stand.
    pub(super) fn pattern(&self) -> (B, Arms) {
        let margin = self.cells.lowest_place();
        let mut arms = Arms::from_slice(&self.arms);
        arms.iter_mut().for_each(|arm| arm.place -= margin as u16);
        arms.sort_unstable();
        (self.cells >> margin, arms)
    }
}
