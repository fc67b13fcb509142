//! Whatever is asked, the work and the answer are bounded, and others are still served.

use std::io::ErrorKind;
use std::time::Duration;

use crate::server::{Response, Server};
use crate::tables;

/// No search finishes this.
const HEAVY: &str = "/api/query?position=10x10";

#[test]
fn requests_and_answers_are_bounded() {
    let server = Server::start(tables(), &["--timeout", "600"]);
    let long = format!("/api/query?position={}", ".".repeat(9000));
    for (request, words) in [
        (long.as_str(), "8192 bytes"),
        ("/api/find?limit=1001", "at most 1000 records"),
        ("/api/find?hottest=1001", "at most 1000 records"),
        ("/api/moves?game=nimble&position=1001", "at most 1000 records"),
        ("/api/moves?position=256x256&to_move=vertical", "at most 1000 records"),
        ("/page/tree?position=3x6", "up to 16 squares"),
        ("/page/tree?game=nimble&position=20,20", "add up to 24"),
    ] {
        server.get(request).assert_error(422, words);
    }
    for (request, records, truncated) in [
        ("/api/find", 1000, true),
        ("/api/find?limit=1000", 1000, false),
        ("/api/find?cells=8", 369, false),
        ("/api/moves?game=nimble&position=1000", 1000, false),
    ] {
        let response = server.get(request);
        assert_eq!(response.json().as_array().unwrap().len(), records, "{request}");
        assert_eq!(response.head.contains("domtb-truncated: true"), truncated, "{request}");
    }
    // Each of this position's 792 moves has a record of 8 kB.
    let row = |nth| if nth % 10 == 9 { "xxxxxxxx" } else { ".xxxxxxx" }.repeat(11);
    let wide = Vec::from_iter((0..89).map(row)).join("/");
    server.get(&format!("/api/moves?to_move=vertical&position={wide}")).assert_error(422, "4 MiB");
}

#[test]
fn every_search_ends_with_its_budget() {
    let server = Server::start(tables(), &["--timeout", "0.15"]);
    for request in [
        HEAVY,
        "/api/moves?position=10x10&to_move=vertical",
        "/api/moves?position=10x10&to_move=vertical&one=true",
        "/api/query?position=10x10&only=outcomes",
        "/api/solve?position=10x10",
        "/api/find?value=[10x10]",
        "/page/thermograph?text=[10x10]",
    ] {
        server.get(request).assert_error(422, "the time budget ran out");
    }
    let no_time = Server::start(tables(), &["--timeout", "0"]);
    no_time.get("/api/find?value=*9").assert_error(422, "the time budget ran out");
    let small = Server::start(tables(), &["--timeout", "600", "--memory", "1"]);
    let partial = small.get("/api/query?position=6x6");
    partial.assert_error(422, "the memory budget ran out");
    assert_eq!(partial.json()["partial"]["outcome"], "N");
}

#[test]
fn a_search_that_outlasts_the_quick_lane_is_still_answered() {
    let server = Server::start(tables(), &["--timeout", "600"]);
    assert_eq!(server.get("/api/query?position=5x5").json()["value"], "0");
    // Nor are values left out because the quick lane had time only for the winners.
    let moves = server.get("/api/moves?position=5x5&to_move=vertical").json();
    assert!(moves.as_array().unwrap().iter().all(|each| each["value"].is_string()), "{moves}");
}

#[test]
fn heavy_requests_and_silent_clients_stall_nobody() {
    let server = Server::start(tables(), &["--threads=1", "--timeout=600", "--memory=4096"]);
    let _silent = std::net::TcpStream::connect(&server.address).unwrap();
    // More than both lanes have places for.
    let heavy = Vec::from_iter((0..12).map(|_| server.send("GET", HEAVY)));
    for _ in 0..20 {
        assert_eq!(server.get("/api/query?position=2x2").json()["value"], "+-1");
        assert_eq!(server.get("/api/stats").status, 200);
    }
    for stream in heavy {
        stream.set_nonblocking(true).unwrap();
        assert_eq!(stream.peek(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

#[test]
fn a_client_that_leaves_ends_its_search() {
    let server = Server::start(tables(), &["--threads=1", "--timeout=3000", "--memory=4096"]);
    for request in [
        HEAVY,
        "/api/solve?position=10x10",
        "/api/moves?position=10x10&to_move=vertical&only=outcomes",
        "/page/thermograph?text=[10x10]",
    ] {
        let left = server.send("GET", request);
        // If this is too short for the search to reach the slow lane, the test only proves less.
        std::thread::sleep(Duration::from_millis(500));
        drop(left);
    }
    // This needs the slow lane's only place.
    let next = server.send("GET", "/api/solve?position=10x10&max_nodes=300000");
    next.set_read_timeout(Some(Duration::from_secs(300))).unwrap();
    Response::read(next).assert_error(422, "no answer in 300000 nodes; raise max_nodes");
}

#[test]
fn a_search_does_not_wait_for_ever_behind_others() {
    let server = Server::start(tables(), &["--threads", "1", "--timeout", "0.2"]);
    let heavy = Vec::from_iter((0..8).map(|_| server.send("GET", HEAVY)));
    let (busy, tried): (Vec<_>, Vec<_>) =
        heavy.into_iter().map(Response::read).partition(|response| response.status == 503);
    busy[0].assert_error(503, "busy");
    assert!(busy[0].head.contains("retry-after"));
    assert!(!tried.is_empty());
    tried.iter().for_each(|response| response.assert_error(422, "the time budget ran out"));
}
