//! A day's work, without leaving the window.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use respool_test_support::Cli;
use serde_json::json;

use super::projects::TERMINAL;
use crate::rig;
use crate::window::{ENTER, Window};

const PROJECT: &str = r#"setup = "mkdir deps && echo 'exports.name = 14' > deps/lib.js && echo installed $((1 + 2)) things"

[run]
dev = "node server.js"
"#;
/// It starts only once the setup has run, and answers with its process id and the page as it is on disk.
const SERVER: &str = "require('./deps/lib.js');
const page = () => require('fs').readFileSync('page.html', 'utf8');
require('http')
  .createServer((_, response) => response.end(`${process.pid} ${page()}`))
  .listen(process.env.RESPOOL_PORT, '127.0.0.1', () => console.log('listening'));
";

/// The server's process id, and its page.
fn fetch(port: u16) -> (u32, String) {
    let (mut stream, mut response) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    stream.write_all(b"GET / HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut response).unwrap();
    let (id, page) = response.split_once("\r\n\r\n").unwrap().1.split_once(' ').unwrap();
    (id.parse().unwrap(), page.trim().into())
}

#[test]
fn a_worktree_is_set_up_and_its_server_serves_the_good_page_again_after_a_rewind() {
    let mut rig = rig(Cli::Claude);
    for (name, text) in
        [("respool.toml", PROJECT), ("server.js", SERVER), ("page.html", "good"), (".gitignore", "deps")]
    {
        fs::write(rig.folder.join(name), text).unwrap();
    }
    rig.sh("git init -q && git add . && git commit -qm first");
    rig.thread_with(json!({"title": "Main"}));
    let window = Window::open(&mut rig);
    window.resize(&rig, 1440, 900);

    window.click("button", "New thread");
    window.pick("Access", "Full access");
    window.click("checkbox", "Worktree");
    window.fill("textbox", "First prompt", &format!("Polish the page{ENTER}"));
    window.expect_text("main [role=alert]", "mkdir deps && echo 'exports.name = 14' > deps/lib.js");
    window.expect_none("article");
    window.click("button", "Run");
    window.expect_text(TERMINAL, "installed 3 things");
    window.expect_text("article", "done: Polish the page");
    window.expect_turns(1);
    assert!(rig.sh("git branch").contains("polish-the-page"));

    window.click("button", "Run dev");
    window.expect_text("[role=dialog] pre", "node server.js");
    window.confirm("Approve and run");
    window.expect_text(TERMINAL, "listening");
    let link = "header [aria-label^='Open port']";
    window.expect_text(link, ":");
    let port = window.text(link).unwrap().trim_start_matches(':').parse().unwrap();
    let (server, page) = fetch(port);
    assert_eq!(page, "good");

    window.send("breaking\nRUN echo broken > page.html");
    window.expect_turns(2);
    assert_eq!(fetch(port), (server, "broken".into()));

    window.preview_files();
    window.expect_text("[role=dialog]", "page.html");
    window.confirm("Rewind");
    window.expect_turns(1);
    assert_eq!(fetch(port), (server, "good".into()));

    window.click("button", "Stop dev");
    window.find("button", "Run dev");
    assert!(TcpStream::connect(("127.0.0.1", port)).is_err());
}
