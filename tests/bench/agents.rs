//! Times prompts beside each agent's own command line, against the scripted model: `scripts/bench agents [ROUNDS] [FILES]`.

use std::time::Duration;

use respool_test_support::{Cli, Rig};
use serde_json::json;

use super::samples::Samples;
use super::{pause, project, seconds};

/// How long a short prompt takes to type.
const TYPING: Duration = Duration::from_secs(8);
const CALLS: usize = 20;

pub fn run(rounds: usize, files: usize) {
    println!("{files} files, medians of {rounds} rounds");
    let mut samples = Samples::default();
    for (cli, peer) in [(Cli::Claude, "claude -p"), (Cli::Codex, "codex exec"), (Cli::OpenCode, "opencode run")] {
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
    let (mut thread, mut kept) = Default::default();
    let first = seconds(|| {
        thread = rig.agent_thread("full");
        kept = rig.turn(&thread, "one");
    });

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
    let rewound = seconds(|| rig.turn(&thread, "two"));
    assert_eq!(rig.model.prompts(), ["one", "two"]);
    rig.call("thread/delete", json!({"threadId": thread}));

    pause();
    add("First prompt", first, seconds(|| rig.prompt_in_a_terminal("one", false)));
    pause();
    add("First after a rewind", rewound, seconds(|| rig.prompt_in_a_terminal("two", true)));
    pause();
    add(&format!("{CALLS} tool calls"), many, seconds(|| rig.work_in_a_terminal(&calls("theirs"))));
    assert_eq!(rig.sh("ls theirs-* | wc -l; rm theirs-*"), CALLS.to_string());
}
