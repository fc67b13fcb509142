//! The values of thin regions past the tables, which are mostly small pieces on cut links.
//!
//! No table is read. The sides that regions share are worked out once, which is quicker than
//! reading their followers' values from a file.

use std::hash::Hash;

use super::sides::{Ground, Sides};
use crate::game::Game;
use crate::shape::{Bits, Shape, Wide};
use crate::value::{Arena, Exceeded, Id};

/// A region may have one loop, or two from this size on. With more, a search that rules out options by
/// bounds is quicker.
const TWO_LOOPS: u32 = 32;
/// Regions share what is known of their pieces only if their rows are equally far apart.
const USUAL_STRIDE: u32 = 9;

/// What one thread has learnt. Its values are in one arena, to which its memory is charged.
pub(crate) struct Thin(Option<(Sides<u128>, Sides<Wide>)>);

impl Thin {
    pub fn new(game: Game) -> Self {
        let shared = game.is_impartial();
        Self(game.check_dominoes().ok().map(|()| (Sides::new(shared, 1), Sides::new(shared, 1))))
    }

    /// The value of a shape, or `None` if it is too fat or its box too large for this. `tick` is
    /// called for each region or side that is worked out.
    pub fn value<E: From<Exceeded>>(
        &mut self,
        arena: &mut Arena,
        tick: impl FnMut() -> Result<(), E>,
        shape: &Shape,
    ) -> Result<Option<Id>, E> {
        let ground = &mut Counted(arena, tick);
        let rows = shape.rows();
        let down = rows.windows(2).map(|pair| pair[0] & pair[1]);
        let links: u32 =
            rows.iter().map(|row| row & row >> 1).chain(down).map(u64::count_ones).sum();
        let is_thin = links <= shape.cells() + u32::from(shape.cells() >= TWO_LOOPS);
        let Some((narrow, wide)) = self.0.as_mut().filter(|_| is_thin) else {
            return Ok(None);
        };
        let least = if shape.height() * USUAL_STRIDE < 128 { USUAL_STRIDE } else { 0 };
        let stride = least.max(shape.width() + 1);
        match shape.height() * stride {
            ..128 => on(narrow, ground, shape, stride).map(Some),
            128..256 => on(wide, ground, shape, stride).map(Some),
            _ => Ok(None),
        }
    }
}

fn on<B: Bits + Hash, G: Ground>(
    sides: &mut Sides<B>,
    ground: &mut G,
    shape: &Shape,
    stride: u32,
) -> Result<Id, G::Error> {
    ground.tick()?;
    sides.set_stride(stride);
    let rows = shape.rows().iter();
    sides.value(ground, rows.rfold(B::default(), |bits, &row| bits << stride | row.into()).into())
}

struct Counted<'a, F>(&'a mut Arena, F);

impl<E: From<Exceeded>, F: FnMut() -> Result<(), E>> Ground for Counted<'_, F> {
    type Error = E;

    fn arena(&mut self) -> &mut Arena {
        self.0
    }

    fn tick(&mut self) -> Result<(), E> {
        self.1()
    }
}
