//! Classes against plain recursion, with every small region joined at the port.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng, rngs::StdRng};
use rustc_hash::FxHashMap;

use super::board::Port;
use super::sides::Sides;
use crate::game::Player;
use crate::shape::Bits;
use crate::value::{Arena, Budget, Id};

const STRIDE: u32 = 11;

/// Every move of the whole board, with no rule that skips one and no splitting into regions.
struct Recursion(bool, FxHashMap<u128, Id>);

impl Recursion {
    fn value(&mut self, arena: &mut Arena, board: u128) -> Id {
        if let Some(&value) = self.1.get(&board) {
            return value;
        }
        let [mut left, mut right] = [STRIDE, 1].map(|step| {
            let dominoes = (0..128 - step).map(|at| (1 | 1 << step) << at);
            let after = dominoes.filter(|domino| domino & !board == 0).map(|it| board ^ it);
            Vec::from_iter(after.map(|after| self.value(arena, after)))
        });
        if self.0 {
            left.append(&mut right);
            right = left.clone();
        }
        let value = arena.game([&left, &right]).unwrap();
        self.1.insert(board, value);
        value
    }
}

/// Every region of up to `cells` cells that holds `cell` and nothing that is `barred`.
fn regions(cell: u128, barred: u128, cells: u32) -> BTreeSet<u128> {
    let barred = (0..11).fold(barred | !0 << 121, |all, row| all | 1 << (row * STRIDE + 10));
    (1..cells).fold(BTreeSet::from([cell]), |all, _| {
        let larger = |&it: &u128| (it.neighbours(STRIDE) & !barred).each().map(move |new| it | new);
        all.iter().flat_map(larger).chain([cell]).collect()
    })
}

#[test]
fn small_sides_and_their_order_hold_with_every_small_region_joined_at_the_port() {
    let ways = [(Player::Vertical, STRIDE), (Player::Horizontal, 1)];
    for ((way, step), is_impartial) in ways.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut arena, mut sides) =
            (Arena::new(Budget::UNLIMITED), Sides::new(is_impartial, STRIDE));
        let mut plain = Recursion(is_impartial, FxHashMap::default());
        let cells = [1 << (5 * STRIDE + 4), 1 << (5 * STRIDE + 4 + step)];
        let around = |own: u128, other: u128| other | other.neighbours(STRIDE) & !own;
        let [firsts, seconds] =
            [(cells[0], cells[1], 6), (cells[1], cells[0], 4)].map(|(cell, other, size)| {
                let all = regions(cell, around(cell, other), size).into_iter();
                Vec::from_iter(
                    all.map(|it| {
                        (it, sides.side(&mut arena, it.into(), Port { cell, way }).unwrap())
                    }),
                )
            });
        // For each first side, its class and its value with each second side that has room.
        let mut rows = Vec::new();
        for &(first, side) in &firsts {
            let values = seconds.iter().map(|&(second, other)| {
                let is_apart = (first | first.neighbours(STRIDE)) & second == cells[1];
                let value = is_apart.then(|| plain.value(&mut arena, first | second))?;
                assert_eq!(sides.join(&mut arena, [side, other], way).unwrap(), value);
                Some(arena.neg_if(way == Player::Horizontal, value))
            });
            let values = Vec::from_iter(values);
            rows.push((sides.classes.sum(&mut arena, side).unwrap(), values));
        }
        rows.sort();
        rows.dedup_by_key(|row| row.0);
        assert!((20..firsts.len() / 2).contains(&rows.len()), "{} classes", rows.len());
        let mut ordered = 0;
        for (low, high) in rows.iter().flat_map(|low| rows.iter().map(move |high| (low, high))) {
            if low.0 != high.0 && sides.classes.le(&mut arena, low.0, high.0).unwrap() {
                ordered += 1;
                let both = low.1.iter().zip(&high.1).filter_map(|(low, high)| low.zip(*high));
                assert!(both.into_iter().all(|(low, high)| arena.le(low, high).unwrap()));
            }
        }
        assert!(is_impartial || ordered > rows.len());
    }
}

#[test]
fn random_regions_have_the_values_of_plain_recursion() {
    let mut random = StdRng::seed_from_u64(1);
    let field = (0..11).fold(0_u128, |all, row| all | 0x3ff << (row * STRIDE));
    for is_impartial in [false, true] {
        let (mut arena, mut sides) =
            (Arena::new(Budget::UNLIMITED), Sides::new(is_impartial, STRIDE));
        for _ in 0..150 {
            let (mut region, cells) = (1_u128 << (5 * STRIDE + 5), random.random_range(8..=20));
            while region.count_ones() < cells {
                let cell = 1 << random.random_range(0..121) & field & region.neighbours(STRIDE);
                let links = (cell.neighbours(STRIDE) & region).count_ones();
                region |= if links == 1 || random.random_bool(0.15) { cell } else { 0 };
            }
            let expected = Recursion(is_impartial, FxHashMap::default()).value(&mut arena, region);
            assert_eq!(sides.value(&mut arena, region.into()).unwrap(), expected, "{region:#x}");
        }
    }
}
