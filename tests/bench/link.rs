//! The window on a host behind `sshd` and a slow link.

use std::thread;
use std::time::Duration;

use respool_test_support::{Cli, Relay, Rig, Server};
use serde_json::json;

use crate::driver::controls::Window;
use crate::lightness::{TURN, lab};
use crate::samples::median;
use crate::usage::print_idle_use;

const ROUND_TRIP: Duration = Duration::from_millis(100);
const TURNS: usize = 30;
const REPLY_KB: u64 = 1000;
/// Nothing has crossed the link for this long once all that belongs to a step has.
const QUIET: Duration = Duration::from_secs(1);

pub fn measure(rounds: usize) {
    let (mut here, mut there) = (lab(), Rig::new(env!("CARGO_BIN_EXE_respool"), Cli::Claude));
    there.use_host();
    let server = Server::with_host(&there, &there.host_binary());
    server.introduce(&mut here, "box", "");
    Server::remember(&here, "box");
    // A thread for each round, so that nothing of it is in the page already.
    for number in 0..=rounds {
        let thread = there.thread_with(json!({"title": format!("Thread {number}.")}));
        (0..TURNS).for_each(|_| drop(there.turn(&thread, TURN)));
    }
    there.quit();
    print_idle_use("a host with no client", &there, "Rss");
    there.thread_with(json!({"title": "Writer", "agent": "claude"}));

    let (window, relay) = (Window::open(&mut here), &server.relay);
    window.expect_text("h1", "Writer");
    window.page.run(include_str!("page.js")).unwrap();
    relay.set_round_trip(ROUND_TRIP);
    let in_page = |call: &str| drop(window.page.run(&format!("return window.bench.{call}")).unwrap());
    let (mut opening, mut previewing) = (Vec::new(), Vec::new());
    for number in 0..rounds {
        opening.push(round_trips(relay, || in_page(&format!("open('Thread {number}.', {TURNS})"))));
        previewing.push(round_trips(relay, || in_page("openRewind()")));
        window.confirm("Cancel");
    }
    println!("round trips of {ROUND_TRIP:?} to open a thread: {:.1}", median(opening));
    println!("round trips of {ROUND_TRIP:?} to open the Rewind dialog: {:.1}", median(previewing));

    in_page("open('Writer', 0)");
    settle(relay);
    let before = relay.bytes_from_server();
    window.send(&format!("one\nSTREAM {REPLY_KB}"));
    window.expect_turns(1);
    settle(relay);
    let sent = (relay.bytes_from_server() - before) as f64 / 1e6;
    println!("sent for a streamed reply of {REPLY_KB} kB: {sent:.2} MB");
}

/// From the first byte that `step` sends until the last that comes back, so the work at both ends counts too.
fn round_trips(relay: &Relay, step: impl FnOnce()) -> f64 {
    settle(relay);
    relay.take_busy_time();
    step();
    settle(relay);
    relay.take_busy_time().div_duration_f64(ROUND_TRIP)
}

fn settle(relay: &Relay) {
    let mut before = None;
    while before.replace(relay.bytes_from_server()) != Some(relay.bytes_from_server()) {
        thread::sleep(QUIET);
    }
}
