//! Where the server listens, and what it does and does not hand out.

use std::path::Path;

use crate::server::{Response, Server};
use crate::{domtb, tables};

#[test]
fn it_listens_on_loopback_and_says_so_if_it_cannot() {
    let server = Server::start(tables(), &[]);
    let port = server.address.strip_prefix("127.0.0.1:").unwrap();
    let second = domtb(tables()).args(["serve", "--port", port]).output().unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains("choose another --host or --port"));
}

#[test]
fn every_file_of_the_page_is_embedded_and_comes_with_the_policy() {
    let server = Server::start(Path::new("no-such-folder"), &[]);
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/serve/page");
    for file in page.read_dir().unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        let response = server.get(&format!("/{}", name.replace("index.html", "")));
        assert_eq!(response.status, 200, "{name}");
        assert!(response.head.contains("content-security-policy: default-src 'none'"));
        assert!(response.head.contains("x-content-type-options: nosniff"));
        if name != "index.html" {
            assert_eq!(response.body, std::fs::read_to_string(file.path()).unwrap());
        }
    }
    assert_eq!(server.get("/api/info").body, "[]\n");
    assert_eq!(server.get("/api/query?position=2x2").json()["source"], "search");
}

#[test]
fn no_path_reaches_a_file_and_no_method_writes() {
    let server = Server::start(tables(), &[]);
    for path in ["/Cargo.toml", "/../Cargo.toml", "/%2e%2e/mod.rs", "//main.js", "/api", "/tables/"]
    {
        Response::read(server.send("GET", path)).assert_error(404, "no such page");
    }
    for method in ["POST", "PUT", "DELETE"] {
        Response::read(server.send(method, "/api/info")).assert_error(405, "only answers GET");
    }
    let head = Response::read(server.send("HEAD", "/api/info"));
    assert_eq!((head.status, head.body.as_str()), (200, ""));
}

#[test]
fn the_pictures_are_those_of_the_commands() {
    let server = Server::start(tables(), &[]);
    for (request, command) in [
        ("thermograph?text=[2x3]&left=horizontal", "draw --thermograph [2x3] --left horizontal"),
        ("chart?plot=temperatures", "stats --plot temperatures"),
        ("tree?position=2x3&to_move=vertical", "tree 2x3 --to-move vertical --format svg"),
        (
            "tree?position=3x3&game=cram&depth=2",
            "tree 3x3 --game cram --depth 2 --merge --format svg",
        ),
    ] {
        let drawn = domtb(tables()).args(command.split(' ')).output().unwrap().stdout;
        let response = server.get(&format!("/page/{request}"));
        assert_eq!((response.status, response.body.into_bytes()), (200, drawn), "{request}");
    }
}
