//! The moves that a player can be sure of, against the most that the opponent can have.
//!
//! This extends the bound in Nathan Bullock's thesis on Domineering (2002). The player marks out
//! areas that do not overlap, and plays nowhere else:
//!
//! - a *safe* area is a domino that the opponent cannot touch;
//! - a *protective* area is a 2x2 block against a wall: playing its inner half makes the outer safe;
//! - a *vulnerable* area is any other domino. It is *crowded* if one move can spoil it and another;
//! - an *option* is a spare square beside a safe area, which the safe move may shift to cover.
//!
//! Squares get weights such that every domino of the opponent weighs at least 2, so the weight
//! that the player leaves bounds the opponent's moves. An area is worth 2 for each move that it
//! gives, plus its weight. What remains is a race: the player takes one area a turn, and the
//! opponent spoils one, or two crowded ones. The *margin* is the player's takings less all weight.
//! A player who runs out of moves has been outlasted, and so had a margin of at most 0 after
//! moving first, or at most -2 after moving second.

use rustc_hash::FxHashMap;

use super::board::{Grid, both, squares};
use crate::vector::vectorised;

/// The areas still in the race: a byte counts those of each kind and worth.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Race {
    /// Byte `n` counts the areas worth `n + 1`. Only protective areas are worth 8.
    apart: u64,
    crowded: u64,
}

const PROTECTIVE: u64 = 0xff << 56;

#[inline(always)]
fn one_worth(worth: u32) -> u64 {
    1 << (8 * (worth - 1))
}

/// The worth of the best of `counts`, and one area of that worth; zeros if there is none.
fn best(counts: u64) -> (i16, u64) {
    counts.checked_ilog2().map_or((0, 0), |bit| (bit as i16 / 8 + 1, 1 << (bit & !7)))
}

/// What a game beside the board is worth to a player, at the least.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Extra {
    /// Free moves for the player, or for the opponent if negative.
    pub moves: i32,
    /// What moving there before the opponent adds, in moves, that move included.
    pub prize: u32,
}

/// One player's areas on one board.
pub(super) struct Plan {
    /// The player's margins, moving first and moving second.
    pub margins: [i32; 2],
    race: Race,
    /// The margin before any of the race is won.
    base: i32,
    /// The squares of the protective areas, of the crowded areas and of the others in the race.
    squares: [u128; 3],
}

/// Works out margins, and remembers the races that it has run.
#[derive(Default)]
pub(in crate::search) struct Areas {
    takings: FxHashMap<Race, [i16; 2]>,
}

impl Areas {
    /// Marks out areas for the player who sees `empty` on `grid`.
    pub(super) fn plan(&mut self, grid: Grid, empty: u128, extra: Extra) -> Plan {
        vectorised(
            #[inline(always)]
            || self.mark_out(grid, empty, extra),
        )
    }

    #[inline(always)]
    fn mark_out(&mut self, grid: Grid, empty: u128, extra: Extra) -> Plan {
        let exposed = empty & grid.across(empty);
        let safe = grid.pack(empty ^ exposed);
        let (blocks, outer) = protective(grid, empty);
        let vulnerable = grid.pack(empty ^ both(safe) ^ blocks);
        let contested = blocks | both(vulnerable);
        let spare = exposed & !contested;
        let (light, heavy) = weights(grid, exposed, spare);
        let weight = |bits: u32, at: u32| {
            let of = |squares: u128| ((squares >> at) as u32 & bits).count_ones();
            of(light) + 2 * of(heavy)
        };

        let mut race = Race { apart: u64::from(outer.count_ones()) << 56, crowded: 0 };
        let touching = |others: u128| vulnerable & (others | others >> 1);
        let crowded = touching(grid.across(contested));
        // A move that spoils a block and a domino leaves the block's outer half, which stands in
        // for the domino. The domino may not be counted as worth more than that.
        let by_block = touching(grid.across(blocks));
        let stand_in = if both(outer) & !light == 0 { 4 } else { 3 };
        for at in squares(vulnerable) {
            let most = if by_block >> at & 1 == 1 { stand_in } else { 6 };
            let kind = if crowded >> at & 1 == 1 { &mut race.crowded } else { &mut race.apart };
            *kind += one_worth((2 + weight(3, at)).min(most));
        }
        // A safe area shifts one way at most.
        let free = spare & (light | heavy) & !grid.across(contested);
        let after = grid.right(safe << 1) & free;
        let options = after | grid.left(safe & !(after >> 2)) & free;
        let options = options & !grid.down(options);
        for at in squares(options) {
            race.apart += one_worth(weight(1, at));
        }

        if extra.prize > 0 {
            // A worth of 8 would mark it as protective.
            race.apart += one_worth((2 * extra.prize).min(7));
        }

        let total = light.count_ones() + 2 * heavy.count_ones();
        let base = 2 * (safe.count_ones() as i32 + extra.moves) - total as i32;
        let margins = self.run(race).map(|takings| base + i32::from(takings));
        let squares = [blocks, both(crowded), both(vulnerable ^ crowded) | options];
        Plan { margins, race, base, squares }
    }

    /// The upper squares of the opponent's moves after which `plan` might no longer win for its
    /// player. Whole kinds of move are ruled out, by the worst that one could do.
    pub(super) fn threats(&mut self, grid: Grid, plan: &Plan) -> u128 {
        // The opponent's move takes at least 2 from the weight, and then a margin of 1 wins.
        let needed = -1;
        if plan.margins[0] < needed {
            return u128::MAX;
        }
        let Race { apart, crowded } = plan.race;
        let less_best = |counts: u64, kind: u64| counts - best(counts & kind).1;
        let one_less = less_best(crowded, !0);
        let touching = plan.squares.map(|squares| squares | grid.up(squares));
        let attacks = [
            (less_best(apart, PROTECTIVE), crowded, touching[0]),
            (apart, one_less, touching[1]),
            (apart, less_best(one_less, !0), plan.squares[1] & grid.up(plan.squares[1])),
            (less_best(apart, !PROTECTIVE), crowded, touching[2]),
        ];
        attacks.into_iter().fold(0, |threats, (apart, crowded, moves)| {
            let holds = plan.base + i32::from(self.run(Race { apart, crowded })[0]) >= needed;
            if holds { threats } else { threats | moves }
        })
    }

    /// What the player takes from `race`, moving first and moving second.
    fn run(&mut self, race: Race) -> [i16; 2] {
        if race == Race::default() {
            return [0; 2];
        }
        if let Some(&takings) = self.takings.get(&race) {
            return takings;
        }
        let [mut first, mut second] = [0, i16::MAX];
        for kind in [race.apart & PROTECTIVE, race.apart & !PROTECTIVE] {
            if let (worth @ 1.., area) = best(kind) {
                let rest = self.run(Race { apart: race.apart - area, ..race });
                (first, second) = (first.max(worth + rest[1]), second.min(rest[0]));
            }
        }
        if let (worth @ 1.., area) = best(race.crowded) {
            let crowded = race.crowded - area;
            first = first.max(worth + self.run(Race { crowded, ..race })[1]);
            second = second.min(self.run(Race { crowded: crowded - best(crowded).1, ..race })[0]);
        }
        self.takings.insert(race, [first, second]);
        [first, second]
    }
}

/// Protective areas of which no move spoils two: their squares, and the start of each outer half.
#[inline(always)]
fn protective(grid: Grid, empty: u128) -> (u128, u128) {
    let pairs = grid.dominoes(empty);
    let corners = pairs & grid.up(pairs);
    let wall_above = corners & grid.dominoes(!grid.down(empty));
    let wall_below = corners & grid.dominoes(!grid.up(grid.up(empty)));
    let (mut candidates, mut blocks, mut outer) = (wall_above | wall_below, 0, 0);
    while candidates != 0 {
        let corner = candidates & candidates.wrapping_neg();
        let block = both(corner | grid.down(corner));
        blocks |= block;
        outer |= if corner & wall_above != 0 { corner } else { grid.down(corner) };
        let near = block | grid.across(block);
        let near = near | grid.left(near);
        candidates &= !(near | grid.up(near));
    }
    (blocks, outer)
}

/// The squares that weigh 1 and those that weigh 2.
///
/// All exposed squares could weigh 1. It is never worse to move the weight of a `spare` square at
/// the end of a column to its neighbour, and then to treat the rest of the column in the same way.
#[inline(always)]
fn weights(grid: Grid, exposed: u128, spare: u128) -> (u128, u128) {
    let (mut light, mut heavy) = (exposed, 0);
    loop {
        let before = light;
        let below = grid.down(light & spare & !grid.down(light)) & light;
        light &= !(below | grid.up(below));
        let above = grid.up(light & spare & !grid.up(light)) & light;
        light &= !(above | grid.down(above));
        heavy |= below | above;
        light &= grid.across(light);
        if light == before {
            return (light, heavy);
        }
    }
}
