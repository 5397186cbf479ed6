//! Times Respool, through its API, beside the usual git recipe: `scripts/bench [FILES] [ROUNDS]`.
//!
//! Each works on its own copy of one repository, in turn, with the same edits. The recipe checkpoints with `add -A`
//! on a copy of the index, and restores with a checkpoint, `read-tree --reset -u` and `clean`. It syncs nothing.

#[cfg(target_os = "linux")]
mod agents;
mod first;
mod history;
mod project;
mod samples;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};

use rayon::prelude::*;
use respool_test_support::{Lab, Scratch};
use serde_json::{Value, json};

use self::first::First;
use self::samples::Samples;

const EDITS: [usize; 2] = [10, 1000];
const LISTED_TURNS: usize = 100;
/// A scripted agent that, unlike Shell, makes tool calls.
const AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/acp/peer.mjs");

fn main() {
    // Cargo passes flags of its own.
    let mut numbers = env::args().skip(1).filter(|argument| !argument.starts_with("--")).peekable();
    let suite = numbers.next_if(|word| ["history", "agents", "scale"].contains(&word.as_str()));
    #[cfg(target_os = "linux")]
    let agent = numbers.next_if(|word| ["claude", "codex", "opencode"].contains(&word.as_str()));
    let mut number = |default| numbers.next().map_or(default, |text| text.parse().expect("usage: [FILES] [ROUNDS]"));
    match suite.as_deref() {
        Some("history") => return history::run(number(7)),
        Some("scale") => return first::run_at_scale(number(1_000_000), number(3)),
        #[cfg(target_os = "linux")]
        Some("agents") => return agents::run(agent.as_deref(), number(5), number(20_000)),
        Some(other) => panic!("`{other}` is measured on Linux only"),
        None => {}
    }
    let (files, rounds): (usize, usize) = (number(100_000).max(EDITS[1]), number(7));
    println!("{files} files, medians of {rounds} rounds");

    let (mut lab, peer) = (Lab::new(env!("CARGO_BIN_EXE_respool")), Scratch::default());
    let mut paths = project::commit(&lab, files);
    peer.sh(&format!("cp -a {:?}/. .", lab.folder));
    refresh_index(&peer);
    peer.sh("sync");
    let all_paths = paths.clone();
    fastrand::Rng::with_seed(2).shuffle(&mut paths);
    for (count, root) in EDITS.into_iter().flat_map(|count| [(count, &lab.root), (count, &peer.root)]) {
        let list: String = paths[..count].iter().map(|path| format!("{}\n", path.display())).collect();
        fs::write(root.join(count.to_string()), list).unwrap();
    }

    let mut samples = Samples::default();
    lab.call("thread/list", json!({}));
    let idle = memory_mb(&mut lab, "VmRSS");
    let First { thread, turn: kept, .. } = time_first(&mut lab, &peer, &all_paths, rounds, &mut samples);

    for (round, count) in (0..rounds).flat_map(|round| EDITS.map(|count| (round, count))) {
        let edit = format!("date +%s.%N >../began; while read -r f; do echo {round} >>\"$f\"; done <../{count}");
        let peers_turn =
            || [take("before"), format!("{edit}\n{}", take("after"))].map(|script| seconds(|| peer.sh(&script)));
        pause();
        if count == EDITS[0] {
            let sent = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
            let turn = seconds(|| lab.turn(&thread, &edit));
            let [before, rest] = peers_turn();
            let began = lab.sh("cat ../began").parse::<f64>().unwrap();
            samples.add("Delay from Send to the agent starting", began - sent, before);
            samples.add("A turn that edits 10 files", turn, before + rest);
            let stat = seconds(|| stat_all(&lab.folder, &all_paths));
            samples.add("The same, to a parallel stat of each file", turn, stat);
        } else {
            // A large rewind syncs the whole disk. It should pay for its own turn's writes, and not for the recipe's.
            peers_turn();
            peer.sh("sync");
            lab.turn(&thread, &edit);
        }
        pause();
        let restore = format!("{}\ngit read-tree --reset -u refs/recipe/before; git clean -qfd", take("undo"));
        let rewind = seconds(|| lab.rewind(&thread, &kept, "both"));
        samples.add(&format!("Rewind of {count} files"), rewind, seconds(|| peer.sh(&restore)));
        assert_eq!(lab.sh("git --no-optional-locks status -s") + &refresh_index(&peer), "", "a restore was not exact");
    }
    time_listing(&mut lab, &peer, rounds, &mut samples);
    time_steps(&mut lab, &peer, &paths[..rounds.min(files)], &mut samples);
    samples.print_medians();
    let (held, peak) = (memory_mb(&mut lab, "VmRSS") - idle, memory_mb(&mut lab, "VmHWM") - idle);
    println!("Memory over idle: {held:.0} MB at the end, {peak:.0} MB at most");
    println!("Store: {:.0} MB", lab.call("storage/read", json!({}))["totalBytes"].as_f64().unwrap() / 1e6);
}

/// Returns the last, whose thread is still there.
fn time_first(lab: &mut Lab, peer: &Scratch, paths: &[PathBuf], rounds: usize, samples: &mut Samples) -> First {
    #[cfg(target_os = "linux")]
    for _ in 0..rounds {
        let chill = |lab: &Lab| [&lab.folder, &peer.folder].iter().for_each(|it| first::drop_from_cache(it, paths));
        samples.add("First checkpoint, cold", first::time(lab, chill).alone, seconds(|| peer.sh(&take("before"))));
    }
    let round = |_| {
        let first = first::time(lab, |lab| first::read_into_cache(lab, paths));
        pause();
        let theirs = seconds(|| peer.sh(&take("before")));
        samples.add("First checkpoint", first.alone, theirs);
        samples.add("First checkpoint, with a first turn", first.with_a_turn, theirs);
        first
    };
    (0..rounds).map(round).collect::<Vec<_>>().pop().expect("there is at least one round")
}

fn time_listing(lab: &mut Lab, peer: &Scratch, rounds: usize, samples: &mut Samples) {
    let thread = lab.thread();
    for turn in 0..LISTED_TURNS {
        lab.turn(&thread, &format!("while read -r f; do echo {turn} >>\"$f\"; done <../{}", EDITS[0]));
    }
    for _ in 0..rounds {
        pause();
        let mut history = Value::Null;
        let listing = seconds(|| history = lab.call("history/read", json!({"threadId": thread})));
        let counted = history["turns"].as_array().unwrap().iter().filter(|turn| turn["changes"]["added"] == EDITS[0]);
        assert_eq!(counted.count(), LISTED_TURNS);
        let what = format!("The Time Machine lists {LISTED_TURNS} turns");
        samples.add(&what, listing, seconds(|| peer.sh(&take("before"))));
    }
}

/// Each call edits one file while its approval is open. The time is from the approval until Respool shows the call as
/// done, which it does only once the step's checkpoint is taken. So it includes a round trip to the agent.
fn time_steps(lab: &mut Lab, peer: &Scratch, edited: &[PathBuf], samples: &mut Samples) {
    lab.call("agent/configure", json!({"agent": "acp", "command": format!("node '{AGENT}' --plain")}));
    let thread = lab.thread_with(json!({"agent": "acp"}));
    let options = ["allow_once", "reject_once"].map(|kind| json!({"optionId": kind, "name": kind, "kind": kind}));
    let ask = json!({"toolCall": {"toolCallId": "ask", "kind": "execute", "title": "Go on"}, "options": options});
    let ask = json!({"request": "session/request_permission", "params": ask});
    let name = |call: usize| format!("Edit number {call}.");
    // What changes while every call waits for an approval is the user's, so others run throughout.
    let [first, second] = ["first", "second"].map(
        |id| json!({"update": {"sessionUpdate": "tool_call", "toolCallId": id, "title": id, "status": "in_progress"}}),
    );
    let script = (0..edited.len()).fold(format!("steps\n{first}\n{second}\n{ask}"), |script, call| {
        let done =
            json!({"sessionUpdate": "tool_call", "toolCallId": name(call), "title": name(call), "status": "completed"});
        format!("{script}\n{}\n{ask}", json!({"update": done}))
    });
    let turn = lab.start(&thread, &script);
    let approval =
        |lab: &mut Lab| json!({"requestId": lab.notification("request/opened", |_| true)["requestId"], "allow": true});
    for (call, path) in edited.iter().enumerate() {
        let (approval, edit) = (approval(lab), format!("echo step >>{path:?}"));
        pause();
        lab.sh(&edit);
        let step = seconds(|| {
            lab.call("request/answer", approval);
            lab.notification("turn/updated", |update| {
                update["turnId"] == turn && update.to_string().contains(&name(call))
            })
        });
        peer.sh(&edit);
        samples.add("A step's checkpoint", step, seconds(|| peer.sh(&take("before"))));
    }
    let last = approval(lab);
    lab.call("request/answer", last);
    assert_eq!(lab.finish(&turn), "completed");
    let steps = lab.call("history/steps", json!({"threadId": thread, "turnId": turn}))["steps"].take();
    assert_eq!(steps.as_array().unwrap().len(), edited.len(), "a call got no step of its own");
}

fn take(name: &str) -> String {
    format!(
        "export GIT_INDEX_FILE=$PWD/.git/recipe-index; cp -p .git/index $GIT_INDEX_FILE; git add -A
         git update-ref refs/recipe/{name} $(git commit-tree -m {name} $(git write-tree))"
    )
}

/// Git reads again every file that is as new as its index, which would slow the recipe unfairly.
fn refresh_index(peer: &Scratch) -> String {
    pause();
    peer.sh("git status -s")
}

/// As a person would between two actions.
fn pause() {
    std::thread::sleep(Duration::from_millis(1100));
}

/// The least that a walk could cost: the names are known, and each folder is opened once.
#[cfg(unix)]
fn stat_all(root: &Path, paths: &[PathBuf]) {
    paths.par_chunk_by(|a, b| a.parent() == b.parent()).for_each(|files| {
        let folder = fs::File::open(root.join(files[0].parent().unwrap())).unwrap();
        for file in files {
            rustix::fs::statat(&folder, file.file_name().unwrap(), rustix::fs::AtFlags::SYMLINK_NOFOLLOW).unwrap();
        }
    });
}

#[cfg(not(unix))]
fn stat_all(root: &Path, paths: &[PathBuf]) {
    paths.par_iter().for_each(|file| assert!(root.join(file).is_file()));
}

fn seconds<T>(action: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    action();
    start.elapsed().as_secs_f64()
}

fn memory_mb(lab: &mut Lab, field: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", lab.serve().process_id())).unwrap();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1));
    kilobytes.unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}
