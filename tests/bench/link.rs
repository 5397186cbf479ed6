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
    // A thread for each time, so that nothing of it is in the page already.
    for number in 0..2 * rounds {
        let thread = there.thread_with(json!({"title": format!("Thread {number}.")}));
        (0..TURNS).for_each(|_| drop(there.turn(&thread, TURN)));
    }
    there.quit();
    print_idle_use("a host with no client", &there, "Rss");
    let shell = there.thread_with(json!({"title": "Shell"}));
    let claude = there.thread_with(json!({"title": "Claude Code", "agent": "claude"}));

    let (window, relay) = (Window::open(&mut here), &server.relay);
    window.expect_text("h1", "Claude Code");
    window.page.run(include_str!("page.js")).unwrap();
    let in_page = |call: &str| drop(window.page.run(&format!("return window.bench.{call}")).unwrap());
    let (mut opening, mut previewing) = (Vec::new(), Vec::new());
    for number in 0..rounds {
        let [near, far] = [(2 * number, Duration::ZERO), (2 * number + 1, ROUND_TRIP)].map(|(thread, round_trip)| {
            relay.set_round_trip(round_trip);
            let steps = [format!("open('Thread {thread}.', {TURNS})"), "openRewind()".into()];
            let busy = steps.map(|step| busy_seconds(relay, || in_page(&step)));
            window.confirm("Cancel");
            busy
        });
        opening.push((far[0] - near[0]) / ROUND_TRIP.as_secs_f64());
        previewing.push((far[1] - near[1]) / ROUND_TRIP.as_secs_f64());
    }
    println!("round trips of {ROUND_TRIP:?} to open a thread: {:.1}", median(opening));
    println!("round trips of {ROUND_TRIP:?} to open the Rewind dialog: {:.1}", median(previewing));

    let script = format!("for line in $(seq {REPLY_KB}); do printf '%0999d\\n' $line; sleep 0.005; done");
    for (title, thread, prompt) in
        [("Shell", shell, script), ("Claude Code", claude, format!("one\nSTREAM {REPLY_KB}"))]
    {
        in_page(&format!("open('{title}', 0)"));
        settle(relay);
        let before = relay.bytes_from_server();
        there.turn(&thread, &prompt);
        window.expect_turns(1);
        settle(relay);
        let sent = (relay.bytes_from_server() - before) as f64 / 1e6;
        let kept = there.turns(&thread)[0]["reply"].as_str().unwrap().len() as f64 / 1e6;
        println!("sent for {REPLY_KB} kB that {title} streams, of which a reply keeps {kept:.2} MB: {sent:.2} MB");
    }
}

/// From the first byte that `step` sends until the last that comes back.
fn busy_seconds(relay: &Relay, step: impl FnOnce()) -> f64 {
    settle(relay);
    relay.take_busy_time();
    step();
    settle(relay);
    relay.take_busy_time().as_secs_f64()
}

fn settle(relay: &Relay) {
    let mut before = None;
    while before.replace(relay.bytes_from_server()) != Some(relay.bytes_from_server()) {
        thread::sleep(QUIET);
    }
}
