//! Searches past the tables: sweeps against larger tables, and arms against a plain listing of them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::{Bound, ControlFlow};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use domtb::internal::{Style, ValueKind};
use domtb::request::{Dialect, Find, Session, fill};
use domtb::{Dyadic, Error, Filter, Game, Generation, OpenOptions, Outcome, Position, Progress};
use domtb::{Source, Tablebase, Value};

use crate::find::find;
use crate::program::{assert_refused, records};
use crate::shapes::{Squares, in_corner, neighbours, position};
use crate::tables;

fn number(text: &str) -> Dyadic {
    text.parse::<Value>().unwrap().as_number().unwrap()
}

fn ten_cells() -> (tempfile::TempDir, Tablebase) {
    let folder = tempfile::tempdir().unwrap();
    Generation::cells(Game::Domineering, 10).run(&folder, &()).unwrap();
    let tablebase = Tablebase::open(&folder).unwrap();
    (folder, tablebase)
}

#[test]
fn no_bound_costs_a_sweep_a_region_that_larger_tables_have() {
    let ((_folder, small), large) = (ten_cells(), Tablebase::open(tables()).unwrap());
    let all = || Filter::new().cells(10..=12);
    let mut filters = vec![
        all().temperature((Bound::Excluded(number("3/2")), Bound::Unbounded)),
        all().mean(number("-5/8")..=number("-5/8")),
        all().mean(number("3")..).temperature(number("1/2")..),
        all().outcome(Outcome::P).board(4, 5),
        all().kind(ValueKind::Tiny),
        all().value("{2*|-1}".parse().unwrap()).every_orientation(true),
        all().cells(11..=12).hottest(30),
        all().cells(12..=12).holes(1..).hottest(3),
        all().distinct(true).temperature(number("5/4")..),
        all().symmetric(true).sample(50, 7),
    ];
    for least in ["1/8", "9/8", "11/8", "3/2", "7/4"].map(number) {
        filters.push(all().temperature(least..=least));
    }
    for filter in filters {
        let expected = find(&large, &filter).unwrap();
        assert!(expected.iter().any(|it| it.0.cells() > 10), "{filter:?}");
        assert!(find(&small, &filter.clone().sweep(true)).unwrap() == expected, "{filter:?}");
    }
    let too_far = find(&small, &Filter::new().cells(13..=13).sweep(true));
    assert!(matches!(too_far, Err(Error::NotCovered(_))));

    let (mut ids, mut values) = (HashMap::new(), HashMap::new());
    let each = |found: &mut domtb::Found| {
        let (id, value) = (found.id(), found.value()?);
        assert_eq!(found.source() == Source::Search, found.cells() > 10);
        assert!(*ids.entry(value.clone()).or_insert(id) == id);
        assert!(*values.entry(id).or_insert(value.clone()) == value);
        Ok::<_, Error>(ControlFlow::Continue(()))
    };
    small.find(&Filter::new().sweep(true).temperature(number("5/4")..), &(), each).unwrap();
}

#[test]
fn a_sweep_for_any_one_value_gives_the_regions_that_larger_tables_have() {
    let ((_folder, small), large) = (ten_cells(), Tablebase::open(tables()).unwrap());
    let all = || Filter::new().cells(11..=12);
    let values = find(&large, &all().distinct(true)).unwrap();
    // Most values are rare enough to be sought from their seeds, and the first few are not.
    let some = values.iter().step_by(values.len() / 40).map(|it| it.1.clone());
    let named = ["*2", "^^", "5", "1/8", "{4|3||0}"].map(|text| text.parse().unwrap());
    for (nth, value) in some.chain(named).enumerate() {
        let filter = match nth % 4 {
            1 => all().board(5, 4 + nth as u32 % 3),
            2 => Filter::new().holes(0..=0).every_orientation(true),
            _ => all(),
        };
        let filter = filter.value(value);
        let expected = find(&large, &filter).unwrap();
        assert!(find(&small, &filter.clone().sweep(true)).unwrap() == expected, "{filter:?}");
    }
    let hotter = all().temperature((Bound::Excluded(number("2")), Bound::Unbounded));
    for filter in [all().value(Value::nimber(3)), all().value(Value::nimber(999)), hotter] {
        assert_eq!(find(&small, &filter.sweep(true)).unwrap(), []);
    }
}

/// Cancels once it has heard of this many slots.
struct Until(AtomicU64, u64);

impl Progress for Until {
    fn advance(&self, steps: u64) {
        self.0.fetch_add(steps, Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.0.load(Relaxed) > self.1
    }
}

#[test]
fn a_sweep_that_was_stopped_goes_on_from_its_sound_parts_and_leaves_none() {
    let (folder, small) = ten_cells();
    let filter = Filter::new().cells(11..=12).temperature(number("3/2")..).sweep(true);
    let (expected, sweeps) =
        (find(&small, &filter).unwrap(), folder.path().join("domineering/sweeps"));
    assert!(!sweeps.exists());
    let stopped = small.find(&filter, &Until(0.into(), 60_000), |_| Ok(ControlFlow::Continue(())));
    assert!(matches!(stopped, Err(Error::Interrupted)));
    let list = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let parts = Vec::from_iter(list(sweeps.clone()).flat_map(list));
    assert!(parts.len() > 3);
    // Other conditions have parts of their own, and a part that is not in its place is not believed.
    assert!(
        find(&small, &filter.clone().temperature(number("11/8")..)).unwrap().len() > expected.len()
    );
    std::fs::copy(&parts[0], &parts[1]).unwrap();
    std::fs::write(&parts[2], [0; 40]).unwrap();
    assert_eq!(find(&small, &filter).unwrap(), expected);
    assert!(!sweeps.exists());
}

/// Every shape of up to `cells` cells that is `region` with up to `arms` arms.
fn with_arms(region: &Squares, arms: usize, cells: usize) -> HashSet<Position> {
    let mut level = BTreeSet::from([Vec::<Squares>::new()]);
    let mut all = HashSet::from([position(&in_corner(region))]);
    for _ in region.len()..cells {
        let mut next = BTreeSet::new();
        for own in &level {
            let whole = Squares::from_iter(own.iter().flatten().chain(region).copied());
            for new in whole.iter().flat_map(|&at| neighbours(at)).filter(|at| !whole.contains(at))
            {
                let touches =
                    |part: &Squares| neighbours(new).iter().filter(|at| part.contains(at)).count();
                let (mut own, touched) = (own.clone(), touches(&whole));
                match own.iter().position(|arm| touches(arm) == touched) {
                    Some(nth) => _ = own[nth].insert(new),
                    None if touched == 1 && own.len() < arms => own.push(Squares::from([new])),
                    None => continue,
                }
                own.sort();
                next.insert(own);
                all.insert(position(&in_corner(&whole.iter().copied().chain([new]).collect())));
            }
        }
        level = next;
    }
    all
}

#[test]
fn growing_reaches_every_value_that_arms_can_make_at_its_least_size() {
    let cases = [
        (Game::Domineering, "..|..|.#", 2, 11),
        (Game::Domineering, "...|.#.", 3, 10),
        (Game::Domineering, "#..|..#", 1, 11),
        (Game::Domineering, ".", 4, 7),
        (Game::Cram, "..|.#", 3, 8),
    ];
    for (game, text, arms, cells) in cases {
        let tablebase = OpenOptions::new().game(game).open(tables()).unwrap();
        let region: Position = text.parse().unwrap();
        let squares = region.squares().map(|(row, column)| (row as i8, column as i8));
        let (shapes, mut prober) = (with_arms(&squares.collect(), arms, cells), tablebase.prober());
        let mut value = |shape: &Position| prober.query(shape).unwrap().value.unwrap();
        let mut smallest = HashMap::new();
        for shape in &shapes {
            let least = smallest.entry(value(shape)).or_insert(usize::MAX);
            *least = shape.cells().min(*least);
        }
        let filter = Filter::new().cells(..=cells as u32).grow(region, arms as u32);
        let found = find(&tablebase, &filter).unwrap();
        assert!(found.iter().all(|(shape, own)| shapes.contains(shape) && value(shape) == *own));
        assert!(found.is_sorted_by_key(|it| it.0.cells()));
        let distinct = find(&tablebase, &filter.clone().distinct(true)).unwrap();
        assert_eq!(
            HashMap::from_iter(distinct.into_iter().map(|it| (it.1, it.0.cells()))),
            smallest
        );
        let wanted =
            |it: &&(Position, Value)| it.0.cells() >= cells - 1 && it.1.outcome() == Outcome::P;
        let chosen =
            find(&tablebase, &filter.cells(cells as u32 - 1..=cells as u32).outcome(Outcome::P));
        assert!(chosen.unwrap().iter().eq(found.iter().filter(wanted)));
    }
}

#[test]
fn what_cannot_be_grown_is_refused() {
    let tablebase = Tablebase::open(tables()).unwrap();
    let grown = |text: &str| Filter::new().grow(text.parse().unwrap(), 2);
    for filter in [
        grown(".#.").cells(..=5),
        grown("2x2"),
        grown("2x2").cells(..=3),
        grown("2x2").cells(..=6).sweep(true),
    ] {
        assert!(matches!(find(&tablebase, &filter), Err(Error::Invalid(_))), "{filter:?}");
    }
    for filter in [grown("9x9").cells(..=82), grown("2x2").cells(..=19)] {
        assert!(matches!(find(&tablebase, &filter), Err(Error::Limit(_))), "{filter:?}");
    }
}

#[test]
fn the_program_asks_about_shape_and_gives_the_records_of_a_query() {
    let find = |line: &str, stdin| records(tables(), &format!("find {line}"), stdin);
    let thin = find("--cells 4..7 --without 2x2 --holes 0 --by cells", "");
    let counts = thin.iter().map(|it| [&it["cells"], &it["count"]].map(|it| it.as_u64().unwrap()));
    // The polyominoes that are trees, less the one of seven cells that has a hole.
    assert!(counts.eq([[4, 4], [5, 11], [6, 27], [7, 82]]));
    for (line, stdin) in [
        ("--file - --kind hot", "2x5\n#..#.|#..#.\n2x8\n2x7"),
        ("2x1..4 --all-orientations --contains 2x2 --symmetric", ""),
        ("--grow ..|.. --arms 1 --cells 13 --sample 4", ""),
        ("--sweep --cells 12..13 --min-temperature 7/4", ""),
        ("--atomic-weight -1 --left horizontal --limit 2", ""),
    ] {
        let found = find(line, stdin);
        assert!(found.len() > 1, "{line}");
        for record in found {
            let (position, left) =
                (record["position"].as_str().unwrap(), record["left"].as_str().unwrap());
            assert_eq!(
                records(tables(), &format!("query {position} --left {left}"), ""),
                std::slice::from_ref(&record)
            );
            assert!(left == "vertical" || record["value"] == "v");
        }
    }
    for (line, code, words) in [
        ("--arms 2", 2, "--arms is for --grow"),
        ("--grow 2x2", 2, "largest size"),
        ("--without ##", 2, "no empty square"),
        ("--sweep 2x2", 2, "give one of"),
        ("2x2 .#. --reachable", 2, "position 2 is not one region"),
        ("--sweep --cells 15", 3, "generate --cells 13"),
        ("--sweep --memory 1", 3, "memory budget"),
    ] {
        assert_refused(tables(), &format!("find {line}"), code, words);
    }
}

#[test]
fn a_sweep_in_steps_is_read_by_the_same_search_and_kept() {
    for (condition, matches) in [(("min_temperature", "7/4"), 5), (("value", "{1/2|-3*}"), 3)] {
        let (folder, small) = ten_cells();
        let pairs = [("sweep", ""), condition].map(|it| (it.0.into(), it.1.into()));
        let style = Style::new(Game::Domineering, domtb::Player::Vertical, domtb::Notation::Plain);
        let mut session = Session::new(small.prober(), style, Dialect::Keywords);
        let search = fill::<Find>(&pairs, Dialect::Keywords)
            .unwrap()
            .search(&mut session, &Default::default())
            .unwrap();
        let (steps, root) = (search.steps().unwrap(), folder.path());
        let parts = steps.state(root).unwrap().parts;
        assert_eq!(steps.compute_parts(root, 0, 2, &()).unwrap(), parts.div_ceil(2));
        assert!(matches!(steps.seal(root, &()), Err(Error::NotCovered(_))));
        assert_eq!(steps.compute_parts(root, 0, 1, &()).unwrap(), parts / 2);
        steps.seal(root, &()).unwrap();
        assert_eq!(search.run(&(), |_| Ok::<_, Error>(())).unwrap(), matches);
        assert!(steps.state(root).unwrap().is_sealed);
    }
}
