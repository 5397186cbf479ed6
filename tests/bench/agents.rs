//! Times prompts beside each agent's own command line, against the scripted model:
//! `scripts/bench agents [AGENT] [ROUNDS] [FILES]`.

use std::io::{self, BufRead, BufReader};
use std::time::{Duration, Instant};

use respool_test_support::{Cli, Rig};
use serde_json::json;

use super::samples::Samples;
use super::{pause, project, seconds};

/// How long a short prompt takes to type.
const TYPING: Duration = Duration::from_secs(8);
const CALLS: usize = 20;

/// Seconds from Send.
struct Times {
    /// Until the whole reply is shown.
    reply: f64,
    /// Until the turn has ended, with its closing checkpoint, or the command has exited.
    end: f64,
}

pub fn run(only: Option<&str>, rounds: usize, files: usize) {
    println!("{files} files, medians of {rounds} rounds");
    let mut samples = Samples::default();
    let peers = [(Cli::Claude, "claude -p"), (Cli::Codex, "codex exec"), (Cli::OpenCode, "opencode run")];
    for (cli, peer) in peers.into_iter().filter(|(cli, _)| only.is_none_or(|only| only == cli.agent())) {
        let mut rig = Rig::new(env!("CARGO_BIN_EXE_respool"), cli);
        project::write(&rig.folder, files);
        rig.sh("git init -q; git add -A; git -c gc.auto=0 commit -qm start; sync");
        // Only where it has been prompted is an agent started early. This also fills the caches of both sides.
        let thread = rig.agent_thread("full");
        rig.turn(&thread, "first");
        rig.call("turn/stop", json!({"threadId": thread}));
        rig.prompt_in_a_terminal("first", false);
        for round in 0..rounds {
            time_round(&mut rig, round, |what, ours, theirs| {
                samples.add(&format!("{what}, to `{peer}`"), ours, theirs)
            });
        }
    }
    samples.print_medians();
}

fn time_round(rig: &mut Rig, round: usize, mut add: impl FnMut(&str, f64, f64)) {
    let mut spare = rig.place();
    spare["access"] = "full".into();
    rig.call("agent/warm", spare);
    std::thread::sleep(TYPING);
    let sent = Instant::now();
    let thread = rig.agent_thread("full");
    let (kept, first) = time_prompt(rig, &thread, "one", sent);

    // `opencode run` puts a prompt in quotes, so its last line is no command.
    let calls = |name: &str| {
        let steps: String = (0..CALLS).map(|call| format!("RUN echo {round} >>{name}-{call}\n")).collect();
        format!("calls\n{steps}SAY done")
    };
    pause();
    let many = seconds(|| rig.turn(&thread, &calls("ours")));
    assert_eq!(rig.outputs(&thread).len(), CALLS);

    rig.rewind(&thread, &kept, "both");
    rig.call("thread/open", json!({"threadId": thread, "warm": true}));
    std::thread::sleep(TYPING);
    let (_, rewound) = time_prompt(rig, &thread, "two", Instant::now());
    assert_eq!(rig.model.prompts(), ["one", "two"]);
    rig.call("thread/delete", json!({"threadId": thread}));

    for (what, ours, prompt, continues) in [("First", first, "one", false), ("After a rewind", rewound, "two", true)] {
        pause();
        let theirs = time_in_a_terminal(rig, prompt, continues);
        add(&format!("{what}, its reply"), ours.reply, theirs.reply);
        add(&format!("{what}, its end"), ours.end, theirs.end);
    }
    pause();
    add(&format!("{CALLS} tool calls"), many, seconds(|| rig.work_in_a_terminal(&calls("theirs"))));
    assert_eq!(rig.sh("ls theirs-* | wc -l; rm theirs-*"), CALLS.to_string());
}

/// Returns the turn too.
fn time_prompt(rig: &mut Rig, thread: &str, prompt: &str, sent: Instant) -> (String, Times) {
    let (turn, wanted) = (rig.start(thread, prompt), format!("done: {prompt}"));
    rig.notification("turn/updated", |update| update["turnId"] == turn && update.to_string().contains(&wanted));
    let reply = sent.elapsed().as_secs_f64();
    assert_eq!(rig.finish(&turn), "completed");
    (turn, Times { reply, end: sent.elapsed().as_secs_f64() })
}

fn time_in_a_terminal(rig: &Rig, prompt: &str, continues: bool) -> Times {
    let (mut command, (printed, printing)) = (rig.terminal_command(prompt, continues, &[]), io::pipe().unwrap());
    // Codex shows its reply on standard error first.
    command.stdout(printing.try_clone().unwrap()).stderr(printing);
    let sent = Instant::now();
    let mut program = command.spawn().unwrap();
    drop(command);
    let (mut lines, wanted) = (BufReader::new(printed).lines().map(Result::unwrap), format!("done: {prompt}"));
    assert!(lines.any(|line| line.contains(&wanted)), "it printed no reply");
    let reply = sent.elapsed().as_secs_f64();
    lines.for_each(drop);
    assert!(program.wait().unwrap().success());
    Times { reply, end: sent.elapsed().as_secs_f64() }
}
