//! Positions as people type and save them.

use std::io::{self, BufReader, Read};

use domtb::{
    EmptyDigit, Entry, Error, Expressions, Game, Layout, Lines, Position, Positions, State,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each entry in a word: the position, `note`, or the place of the fault.
fn read(bytes: impl AsRef<[u8]>, layout: Layout) -> String {
    let word = |entry| match entry {
        Ok(Entry::Position(_, position)) => position.to_string(),
        Ok(Entry::Note(_)) => "note".into(),
        Err(Error::Parse { line, column, .. }) => format!("{line}:{column}"),
        Err(Error::Limit(_)) => "limit".into(),
        Err(other) => panic!("{other}"),
    };
    let reader = BufReader::with_capacity(3, bytes.as_ref());
    Positions::new(reader, layout).map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_spelling_gives_the_same_position() {
    for text in [
        "..|.#",
        " ../.x ",
        ". . | . X",
        "|..|.#|",
        "'..|.#'",
        "“..|.#”,",
        "[..|.#]",
        "..\r\n.#\r\n",
        "\"..\r.#\"",
        ".,.\n.,#",
        "Domineering(\"..|.#\")",
        "game.grid.Domineering(\"..|.#\");",
        "Domineering(Grid.Parse(\"..|.#\")).CanonicalForm",
        "..|.V",
        "A A\nA #",
        "2 2\n..\n.#",
        "['..', '.#']",
        r##"[[".", "."], [".", "#"]]"##,
        r##"{"grid": ["..", ".#"]}"##,
        r#"{"grid": "..|.#", "temperature": "0"}"#,
        r#"{"regions":[{"position":"."}],"position":"..|.#"}"#,
    ] {
        assert_eq!(text.parse::<Position>().unwrap().to_string(), "..|.#", "{text}");
    }
    for text in ["2x3", "2X3", "2 x 3", "2×3", "\"2x3\"", "…|…", "Domineering(Grid.Empty(2, 3))"]
    {
        assert_eq!(text.parse::<Position>().unwrap().to_string(), "...|...", "{text}");
    }
}

#[test]
fn digits_need_their_meaning() {
    assert_eq!("00|01".parse::<Position>().unwrap_err().why(), Some(domtb::Cause::Digits));
    let with = |digit| Position::parse_with("0 0|0 1", Some(digit)).unwrap().to_string();
    assert_eq!([EmptyDigit::Zero, EmptyDigit::One].map(with), ["..|.#", "##|#."]);
}

#[test]
fn faults_have_a_line_and_a_column() {
    for (text, place) in [
        ("", (1, 1)),
        ("|", (1, 1)),
        ("0x3", (1, 1)),
        ("..|.a", (1, 5)),
        ("..|...", (1, 4)),
        ("..||..", (1, 4)),
        ("..\r\n..\r\n.", (3, 1)),
        (".. .#", (1, 3)),
        (".,,#", (1, 3)),
        ("3x3 junk", (1, 5)),
        ("2x2 + .?", (1, 8)),
        ("3 3\n..\n..", (1, 1)),
        ("A B", (1, 1)),
        (r#"["..|..", "..|.."]"#, (1, 1)),
        (r#"{"grid":"..|?."}"#, (1, 13)),
    ] {
        match text.parse::<Position>() {
            Err(Error::Parse { line, column, .. }) => assert_eq!((line, column), place, "{text}"),
            other => panic!("{text}: {other:?}"),
        }
    }
    for text in ["257x1", "1x99999999999999999999999", &".".repeat(257)] {
        assert!(matches!(text.parse::<Position>(), Err(Error::Limit(_))), "{text}");
    }
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    for end in ["\n", "\r\n", "\r", " \t\n\n"] {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}..|.#{end}1×2");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
            for bytes in [text.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(read(Vec::<u8>::as_slice(&bytes), Layout::Detect), "..|.# ..");
            }
        }
    }
    assert_eq!(read(b"\x931\xd72\x94\n", Layout::Detect), "..");
}

#[test]
fn layouts_never_guess_in_silence() {
    for (text, layout, expected) in [
        ("..\n.#\n\n.\n.\n", Layout::Detect, "..|.# .|."),
        ("..\n.#\n", Layout::Detect, "..|.# note"),
        ("..\n.#\n", Layout::Grids, "..|.#"),
        ("..\n.#\n", Layout::Lines, ".. .#"),
        ("..\n.#\n", Layout::LinesWithNote, ".. note .#"),
        ("..\n\n.#\n", Layout::Detect, ".. note .#"),
        (".\n..\n...\n", Layout::Detect, "note . .. ..."),
        ("2x1\n..\n...\n", Layout::Detect, ".|. .. ..."),
        (".\n.\n\n..\n.\n\n1x1", Layout::Grids, ".|. 5:1 ."),
        ("Endgames\n=====\n2x1\njunk\n# the last\n1x1", Layout::Lines, "note note .|. 4:1 note ."),
        ("id,position\n1,..|.#\n2,\"1x2\"\n", Layout::Detect, "note ..|.# .."),
        ("..a|...\n1x1", Layout::Lines, "1:3 ."),
        ("position\tremark\n1x2\ta row of two squares\n", Layout::Detect, "note .."),
        (
            "..|.# the smallest corner\n#. starts like a comment\n1x1",
            Layout::Lines,
            "note 1:7 2:4 .",
        ),
        ("```text\n1x2\n```\n", Layout::Detect, ".."),
        ("hello\n", Layout::Detect, "note 1:1"),
        ("..\n.\0\n..\n\n1x1", Layout::Grids, "2:2 ."),
    ] {
        assert_eq!(read(text, layout), expected, "{text:?} as {layout:?}");
    }
    assert_eq!(read(".\n".repeat(300) + "\n1x2", Layout::Grids), "limit ..");
    assert_eq!(read(".\n".repeat(300), Layout::Detect).matches('.').count(), 300);
}

#[test]
fn a_table_is_read_by_its_column() {
    for (text, expected) in [
        ("name;position\n\"a;2x2;b\";1x2\ngrid;1x1\n", "note .. ."),
        (
            "note,position\n\"two\n\n# lines\",1x2\n\"say \"\"1x3\"\"\", \"..\n.#\"\n",
            "note .. ..|.#",
        ),
        ("position,n\n..,1\n.#,2\n", "note .. note .#"),
        ("n,position\n1,1x2\nposition,n\n1x1,2\n", "note .. note ."),
        ("name,position\nvs 2x2, 3x3,1x2\nok,1x1\n", "note 2:1 ."),
        ("name,position\na,\nb,.?\n\"c,1x1\n", "note 2:3 3:4 4:1"),
        ("name,board\nmy first,2x2\n", "note note 2:1"),
    ] {
        assert_eq!(read(text, Layout::Detect), expected, "{text:?}");
    }
    assert_eq!(read("Grid\n..\n.#\n", Layout::Grids), "note ..|.#");
}

#[test]
fn a_size_or_an_array_may_span_lines() {
    for (text, layout, expected) in [
        ("2 3\n...\n..#\n1 2\n..\n", Layout::LinesWithNote, "...|..# .."),
        ("3 2\n...\n..#\n1x1\n", Layout::Detect, "...|..# ."),
        ("2 3\n...\n", Layout::Detect, "1:1"),
        ("2x3\n...\n..#\n", Layout::Detect, "note ...|..#"),
        ("2x3\n...\n..#\n", Layout::Lines, "...|... ... ..#"),
        ("1x2\n..\n", Layout::Detect, ".. .."),
        ("1x1\n..\n.#\n", Layout::Grids, ". ..|.#"),
        ("[\n  \"..\",\n  \".#\"\n]\n{\n  \"grid\": \"1x2\"\n}\n", Layout::Detect, "..|.# .."),
    ] {
        assert_eq!(read(text, layout), expected, "{text:?} as {layout:?}");
    }
}

#[test]
fn a_first_line_with_a_slip_is_no_title() {
    let is_title = |game, line: &str, item: &str| {
        let text = format!("{line}\n{item}\n");
        let mut states =
            Positions::new(text.as_bytes(), Layout::Detect).states(game, false, |_| ());
        states.all(|state| state.is_ok())
    };
    for line in [
        "oo.",
        "ooo",
        "BW.",
        "2 by three",
        "3x3 board",
        "board 3x3",
        "Domineerng(\"..\")",
        "pos ..|.#",
    ] {
        assert!(!is_title(Game::Domineering, line, "..."), "{line}");
    }
    for line in ["coins 1,3", "l,3", "{one,3}"] {
        assert!(!is_title(Game::Nimble, line, "1,3"), "{line}");
    }
    let sums = |line: &str| {
        let text = format!("{line}\n1\n");
        Expressions::new(text.as_bytes(), |_| ()).count()
    };
    for line in ["star + dwon", "dwon", "strar - 1", "up and down", "haet(*, 1)", "half + half"] {
        assert_eq!(sums(line), 2, "{line}");
    }
    for line in
        ["Endgames", "Week 3 - homework", "Endings on 5x5 boards (2024)", "# 3x3 boards", "Übungen"]
    {
        assert!(is_title(Game::Domineering, line, "..."), "{line}");
        assert!(is_title(Game::Nimble, line, "1,3") && sums(line) == 1, "{line}");
    }
}

#[test]
fn nimble_has_its_own_spellings() {
    let coins =
        |text, counts| State::parse_with(Game::Nimble, text, None, counts).map(|it| it.to_string());
    for (text, counts, expected) in [
        ("∅", false, "{}"),
        ("1,3 + {2}", false, "{1,2,3}"),
        (r#"{"position":[3,1]}"#, false, "{1,3}"),
        ("0[] 1[oO] 2[o<]", false, "{1,1,2}"),
        ("4000000000 2 0 1", true, "{1,1,3}"),
    ] {
        assert_eq!(coins(text, counts).unwrap(), expected, "{text}");
    }
    assert!(matches!(coins("0 4000000000", true), Err(Error::Limit(_))));
    let table = "name,position\na,{1,3}\nb,\"2,2\"\nc,1,3\n".as_bytes();
    let rows = Positions::new(table, Layout::Detect).states(Game::Nimble, false, |_| ());
    let rows: Vec<_> =
        rows.map(|row| row.map_or("fault".into(), |row| row.1.to_string())).collect();
    assert_eq!(rows, ["{1,3}", "{2,2}", "fault"]);
}

#[test]
fn a_long_line_is_refused_at_once_and_the_next_is_read() {
    let mut endless = Lines::new(BufReader::new(io::repeat(b'.')));
    assert!(matches!(endless.next(), Some(Err(Error::Limit(_)))));
    assert_eq!(read(".".repeat(1_100_000) + "\r\n1x2", Layout::Lines), "limit ..");
}

#[test]
fn a_line_is_answered_before_the_next_arrives() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("waited for more input")
        }
    }
    for line in [".\n", "2x2\r"] {
        let pipe = BufReader::new(line.as_bytes().chain(Silent));
        let first = Positions::new(pipe, Layout::LinesWithNote).next();
        assert!(matches!(first, Some(Ok(Entry::Position(1, _)))));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_read_prints_and_reads_back(
        text in r##"([.#|/x01 ,;\n\r"“”×é()\[\]{}]|Cram\(|grid,|\{"grid":"|"\}){0,12}"##
    ) {
        let listed = Positions::new(text.as_bytes(), Layout::Detect).filter_map(|entry| match entry {
            Ok(Entry::Position(_, position)) => Some(position),
            _ => None,
        });
        for position in listed.chain(text.parse()) {
            prop_assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
        }
    }

    #[test]
    fn no_text_makes_a_reader_panic(
        text in r##"([.#|x012 ,;:\t\n"'“é∅()\[\]{}+^<>AV-]|position|from,to\n|value|word| # |->|→|Grid\.Empty\(|cool\(|\{"grid":){0,14}"##
    ) {
        for (game, layout) in [(Game::Cram, Layout::Detect), (Game::Cram, Layout::Grids), (Game::Nimble, Layout::Lines)] {
            let alone = State::parse_with(game, &text, Some(EmptyDigit::One), false);
            let listed = Positions::new(text.as_bytes(), layout).states(game, false, |_| ());
            for state in listed.flatten().map(|item| item.1).chain(alone) {
                prop_assert_eq!(State::parse(game, &state.to_string()).unwrap(), state);
            }
        }
        prop_assert!(Expressions::new(text.as_bytes(), |_| ()).count() <= text.lines().count());
        for header in [false, true] {
            let graph = domtb::GameGraph::read_with(text.as_bytes(), false, header);
            prop_assert!(graph.iter().flat_map(|it| it.nodes()).all(|node| !node.name().is_empty()));
        }
    }
}
