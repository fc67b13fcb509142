//! `query`, `info` and `verify`, with good input, bad input and none of the tables.

use std::fs;

use domtb::Value;
use serde_json::json;
use tempfile::tempdir;

use crate::program::{assert_refused, domtb, records};
use crate::tables;

#[test]
fn the_classic_positions_have_their_values_with_or_without_tables() {
    let classics = [
        (".", "0"),
        ("..", "1"),
        ("...", "1"),
        (".|.", "-1"),
        ("1x4", "2"),
        ("1x5", "2"),
        ("1x10", "5"),
        ("..|.#", "*"),
        ("...|.##", "1/2"),
        ("2x2", "+-1"),
        ("#.##|....|##.#", "^"),
        ("2x4", "Tiny(2)"),
    ];
    let (positions, values): (Vec<_>, Vec<_>) = classics.into_iter().unzip();
    for (folder, source) in [(tables(), "table"), (tempdir().unwrap().path(), "search")] {
        let found =
            records(folder, &format!("query --left horizontal {}", positions.join(" ")), "");
        assert_eq!(Vec::from_iter(found.iter().map(|record| &record["value"])), values);
        assert!(found[1..].iter().all(|record| record["source"] == source));
    }
}

#[test]
fn a_position_is_split_lettered_and_added() {
    let record = json!({"position": "..#|.#.|##.", "game": "domineering", "left": "vertical", "outcome": "L",
        "value": "1*", "temperature": "0", "mean": "1", "left_stop": "1", "right_stop": "1", "source": "table",
        "regions": [{"position": "..|.#", "cells": 3, "value": "*", "source": "table"},
                    {"position": ".|.", "cells": 2, "value": "1", "source": "table"}]});
    assert_eq!(records(tables(), "query ..#|.#.|##.", ""), [record]);
    let text = domtb(tables(), "query ..#|.#.|##.", "").1;
    assert!(text.starts_with("A A #\nA # B\n# # B\n") && text.contains("Vertical"), "{text}");
}

#[test]
fn the_largest_position_is_answered() {
    // Every third row and column is covered, which leaves 85 by 85 squares of 2x2 and dominoes at two edges.
    let square =
        |row: usize, column: usize| if row % 3 == 2 || column % 3 == 2 { '#' } else { '.' };
    let rows: Vec<String> =
        (0..256).map(|row| (0..256).map(|column| square(row, column)).collect()).collect();
    assert_eq!(records(tables(), "query", &rows.join("|"))[0]["value"], "+-1");
    assert_refused(tables(), "query 257x1", 3, "256");
}

#[test]
fn what_is_beyond_a_limit_exits_3_and_says_what_to_do() {
    assert_refused(tables(), "query 3x5 --no-search", 3, "domtb generate --cells 15");
    assert_refused(tables(), "query 12x12", 3, "128 cells");
    assert_refused(tables(), "query 10x11 --timeout 0.2", 3, "--timeout");
    assert_refused(tables(), "query 10x11 --memory 2 --timeout 4", 3, "--memory");
}

#[test]
fn a_sum_past_the_budget_still_gives_each_region() {
    let chosen = records(tables(), "find --cells 14 --distinct --limit 2000", "");
    let chosen = Vec::from_iter(chosen.into_iter().step_by(97));
    let rows = chosen
        .iter()
        .flat_map(|record| record["position"].as_str().unwrap().split('|').chain([""]));
    let position = Vec::from_iter(rows.map(|row| format!("{row:#<14}"))).join("|");
    let (code, stdout, stderr) = domtb(tables(), "query --memory 1 --format json", &position);
    assert!(code == 3 && stderr.contains("adding"), "{code} {stderr}");
    let record: serde_json::Value = serde_json::from_str(&stdout).unwrap();
    assert!(record["value"].is_null() && record["outcome"].is_null());
    let value =
        |record: &serde_json::Value| record["value"].as_str().unwrap().parse::<Value>().unwrap();
    assert!(record["regions"].as_array().unwrap().iter().map(value).eq(chosen.iter().map(value)));
}

#[test]
fn bad_lines_are_placed_and_good_ones_answered() {
    let (code, stdout, stderr) = domtb(tables(), "query --format json", "..\n.?.\n..|.\n.|.\n");
    assert_eq!((code, stdout.lines().count()), (2, 2), "{stderr}");
    assert!(stderr.contains("line 2, column 2") && stderr.contains("line 3, column"), "{stderr}");
    assert_refused(tables(), "query ", 2, "column 1");
}

#[test]
fn a_missing_short_or_altered_table_gives_no_value_and_is_rebuilt() {
    let folder = tempdir().unwrap();
    let (root, path) = (folder.path(), folder.path().join("domineering/cells/06.values"));
    records(root, "generate --cells 8", "");
    let sound = fs::read(&path).unwrap();
    let mut altered = sound.clone();
    altered[200..].iter_mut().for_each(|byte| *byte ^= 1);
    for bytes in [None, Some(&sound[..sound.len() - 1]), Some(&altered)] {
        bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        assert_refused(root, "query 2x3", 1, "06.values");
        assert_refused(root, "query 2x3", 1, "domtb generate");
        let (code, stdout, stderr) = domtb(root, "verify", "");
        assert!(code == 1 && (stdout + &stderr).contains("06.values"));
        records(root, "generate --cells 8", "");
        assert_eq!(fs::read(&path).unwrap(), sound);
    }
    assert!(domtb(root, "info", "").1.contains("up to 8 cells"));
}
