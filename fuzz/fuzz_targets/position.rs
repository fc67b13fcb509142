//! Positions, alone and in streams. Whatever parses must print as text that parses to the same.
#![no_main]

use domtb::{Coins, EmptyDigit, Entry, Game, Layout, Position, Positions};

/// Counts the positions that the input holds as a file of unknown layout.
fn read(input: &[u8]) -> usize {
    let prints_back = |position: &Position| {
        assert_eq!(&position.to_string().parse::<Position>().unwrap(), position);
    };
    if let Ok(text) = str::from_utf8(input) {
        text.parse().iter().for_each(prints_back);
        Position::parse_with(text, Some(EmptyDigit::Zero)).iter().for_each(prints_back);
        if let Ok(coins) = text.parse::<Coins>() {
            assert_eq!(coins.to_string().parse::<Coins>().unwrap(), coins);
        }
    }
    Positions::new(input, Layout::Lines).states(Game::Nimble, true, |_| ()).for_each(drop);
    let count = |layout| {
        let positions = Positions::new(input, layout).filter_map(|entry| match entry {
            Ok(Entry::Position(_, position)) => Some(position),
            _ => None,
        });
        positions.inspect(prints_back).count()
    };
    [Layout::Detect, Layout::Grids, Layout::LinesWithNote].map(count)[0]
}

libfuzzer_sys::fuzz_target!(
    init: assert_eq!(read(include_bytes!("../seeds/position")), 5),
    |input: &[u8]| {
        read(input);
    }
);
