//! Which regions can arise in play: every game is replayed, and every obstacle checked.

#[path = "support/shapes.rs"]
mod shapes;

use std::collections::BTreeSet;

use domtb::{Error, Picture, Player, Position};
use rand::{Rng, SeedableRng};
use shapes::Squares;

/// Whether the region can arise, once the evidence for that has been checked.
fn checked(region: &Position) -> bool {
    let reach = region.reach().unwrap();
    if reach.is_possible() {
        let mut board = Position::from_fn(reach.board.0, reach.board.1, |_, _| true).unwrap();
        for (turn, &domino) in reach.moves.iter().enumerate() {
            assert_eq!(domino.direction, [Player::Vertical, Player::Horizontal][turn % 2]);
            board = board.after(domino).unwrap_or_else(|| panic!("{region}: move {turn}"));
        }
        let regions = board.regions();
        assert!(
            regions.iter().any(|it| it.corner == reach.at && it.position == *region),
            "{region}"
        );
    } else {
        // Hall's condition fails: these neighbours, no two of them adjacent, have too few partners.
        let squares: Squares = reach.squares.iter().map(|at| (at.0 as i8, at.1 as i8)).collect();
        let is_in = |&(row, column): &(i8, i8)| region.is_empty(row as usize, column as usize);
        assert!(squares.iter().all(|at| !is_in(at) && shapes::neighbours(*at).iter().any(is_in)));
        let around = squares.iter().flat_map(|&at| shapes::neighbours(at));
        let partners: Squares = around.filter(|at| !is_in(at)).collect();
        assert!(partners.len() < squares.len() && partners.is_disjoint(&squares), "{region}");
    }
    reach.is_possible()
}

/// The least of a shape's eight images.
fn free(shape: &Squares) -> Squares {
    let image = |way: u8| {
        let flip = |at: i8, bit: u8| if way & bit == 0 { at } else { -at };
        let turn = |&(r, c): &(i8, i8)| {
            if way & 4 == 0 { (flip(r, 1), flip(c, 2)) } else { (flip(c, 1), flip(r, 2)) }
        };
        shapes::in_corner(&shape.iter().map(turn).collect())
    };
    (0..8).map(image).min().unwrap()
}

#[test]
fn the_counts_are_those_of_the_reference() {
    let all = shapes::up_to(10);
    let reachable: BTreeSet<_> =
        all.iter().filter(|it| checked(&shapes::position(it))).map(free).collect();
    let rows: Vec<_> = include_str!("data/reachable.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 10);
    for (cells, row) in (1..).zip(rows) {
        let count = reachable.iter().filter(|shape| shape.len() == cells).count();
        assert_eq!(row.rsplit('\t').next(), Some(&*count.to_string()), "{cells} cells");
    }
}

#[test]
fn large_ragged_regions_have_a_game_or_an_obstacle() {
    let (mut random, mut answers) = (rand::rngs::StdRng::seed_from_u64(1), [0; 2]);
    for _ in 0..500 {
        let board = Position::from_fn(14, 14, |_, _| random.random_bool(0.5)).unwrap();
        for region in board.regions().iter().filter(|region| region.position.cells() > 15) {
            answers[usize::from(checked(&region.position))] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > 100), "{answers:?}");
    assert!(["1x100", "100x1", "60x2"].iter().all(|board| checked(&board.parse().unwrap())));
}

#[test]
fn the_question_is_about_one_region() {
    let reach = |text: &str| text.parse::<Position>().unwrap().reach();
    assert!([".#.", "##"].iter().all(|text| matches!(reach(text), Err(Error::Invalid(_)))));
    assert_eq!(reach("###|#..").unwrap(), reach("..").unwrap());
    let game = reach("..|.#").unwrap();
    assert!(Picture::reach(&game).to_svg().contains(&format!(">{}</text>", game.moves.len())));
}
