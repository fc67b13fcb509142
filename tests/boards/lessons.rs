//! Sums, strategies and passes, against the whole tree.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value as Json;

use crate::records;

fn tree(line: &str) -> Vec<Json> {
    records(Path::new("none"), &format!("tree {line}"), "")
}

fn moves(node: &Json) -> &[Json] {
    node["moves"].as_array().unwrap()
}

#[test]
fn two_halves_cancel_a_move_of_the_other_player() {
    let sum = tree(".#|.#|.. + .#|.#|.. 1x2 --depth 1");
    assert_eq!(
        (&sum[0]["position"], &sum[0]["value"]),
        (&".##.##..|.##.####|..#..###".into(), &"0".into())
    );
    assert!(moves(&sum[0]).len() == 7 && moves(&sum[0]).iter().all(|each| each["wins"] == false));
    assert_eq!(tree("1,2+3 --game nimble --depth 0")[0]["position"], "{1,2,3}");
}

#[test]
fn a_strategy_wins_against_every_reply() {
    for start in [
        "3x4 --to-move V",
        "3x4 --to-move H",
        "2x4+2x1 --to-move H",
        "3x3 --game cram",
        "1,2,4 --game nimble",
    ] {
        let (whole, strategy) =
            (tree(&format!("{start} --merge")), tree(&format!("{start} --strategy")));
        let key = |node: &Json| (node["position"].to_string(), node["to_move"].to_string());
        let known: HashMap<_, _> = whole.iter().map(|node| (key(node), node)).collect();
        for node in &whole {
            let below = moves(node)
                .iter()
                .map(|it| whole[it["id"].as_u64().unwrap() as usize]["pass"].as_u64().unwrap() + 1);
            assert_eq!(node["pass"], below.max().unwrap_or(0));
        }
        // The winner always has one move, and the loser all of theirs, so the winner moves last.
        let mut pending = vec![(0, moves(&whole[0]).iter().any(|each| each["wins"] == true))];
        while let Some((id, is_winner)) = pending.pop() {
            let (node, same) = (&strategy[id], known[&key(&strategy[id])]);
            assert_eq!(moves(node).len(), if is_winner { 1 } else { moves(same).len() }, "{start}");
            assert_eq!((&node["pass"], &node["games"]), (&same["pass"], &same["games"]));
            pending.extend(
                moves(node).iter().map(|it| (it["id"].as_u64().unwrap() as usize, !is_winner)),
            );
        }
    }
    // Without a mover, each player's first move is chosen apart: here only Vertical wins.
    assert_eq!(moves(&tree("4x1+1x2 --strategy")[0]).len(), 2);
}

#[test]
fn a_tree_that_cannot_be_counted_in_time_has_no_count() {
    let pairs = ["1x2"; 60].join("+");
    let nodes = tree(&format!("{pairs} --game cram --depth 1 --timeout 1"));
    assert_eq!(
        (nodes.len(), &nodes[0]["games"], &nodes[0]["pass"]),
        (61, &Json::Null, &Json::Null)
    );
}
