//! Times blame, bisect and attempts beside git on the same history: `scripts/bench history [ROUNDS]`.

use std::fs;

use respool_test_support::{Lab, Scratch};
use serde_json::json;

use super::samples::Samples;
use super::{project, seconds};

const FILES: usize = 5000;
const LINES: usize = 2000;
const STEPS: usize = 1000;
const BAD_STEP: usize = 637;
const ATTEMPTS: usize = 3;

pub fn run(rounds: usize) {
    println!("{FILES} files, {STEPS} steps, medians of {rounds} rounds");
    let (mut lab, peer) = (Lab::new(env!("CARGO_BIN_EXE_respool")), Scratch::default());
    project::write(&lab.folder, FILES);
    let line = |number| format!("    const value_{number} = table.lookup(cursor, {number});\n");
    fs::create_dir_all(lab.folder.join("src/app")).unwrap();
    for name in ["often", "seldom"] {
        fs::write(lab.folder.join(format!("src/app/{name}.ts")), (0..LINES).map(line).collect::<String>()).unwrap();
    }
    lab.sh("git init -q; git add -A; git -c gc.auto=0 commit -qm start");
    peer.sh(&format!("cp -a {:?}/. .; git config gc.auto 0", lab.folder));

    lab.call("settings/write", json!({"turnsKept": STEPS}));
    let (thread, mut turns, mut times) = (lab.thread(), Vec::new(), Vec::new());
    let edit = |step: usize| {
        let files = if step.is_multiple_of(20) { "src/app/*.ts" } else { "src/app/often.ts" };
        format!("sed -i '{}s/$/ \\/\\/ step {step}./' {files}", step * 7 % LINES + 1)
    };
    for step in 0..STEPS {
        times.push(seconds(|| turns.push(lab.turn(&thread, &edit(step)))));
    }
    for step in 0..STEPS {
        peer.sh(&format!("{}; git commit -qam {step}", edit(step)));
    }

    let mut samples = Samples::default();
    for (late, early) in times[750..].iter().zip(&times[1..=30]) {
        samples.add("A turn after 750 with no pause, to the first", *late, *early);
    }
    let command = format!("! grep -qF 'step {BAD_STEP}.' src/app/often.ts");
    for _ in 0..rounds {
        for (name, what, steps) in
            [("often", "Blame, every step in the file", STEPS), ("seldom", "Blame, 1 in 20", STEPS / 20)]
        {
            let path = format!("src/app/{name}.ts");
            let ours = seconds(|| {
                let blame = lab.call("history/blame", json!({"threadId": thread, "path": path}));
                assert_eq!(blame["authors"].as_array().unwrap().len(), steps + 1);
            });
            samples.add(what, ours, seconds(|| peer.sh(&format!("git blame --porcelain {path}"))));
        }
        let ours = seconds(|| {
            let found = lab.call("history/bisect", json!({"threadId": thread, "command": command}));
            assert_eq!(found["turnId"], turns[BAD_STEP]);
        });
        let in_a_copy = format!(
            "git worktree add -q --detach ../copy; cp -a node_modules ../copy; cd ../copy
             git bisect start HEAD HEAD~{STEPS}; git bisect run sh -c {command:?}; cd -; git worktree remove --force ../copy"
        );
        samples.add("Bisect in a copy", ours, seconds(|| peer.sh(&in_a_copy)));
    }
    for round in 0..rounds {
        let attempts = vec![json!({"agent": "shell"}); ATTEMPTS];
        let (params, mut first) =
            (json!({"folder": lab.folder, "text": "echo $$ >new", "attempts": attempts}), json!(null));
        let ours = seconds(|| {
            for thread in lab.call("attempts/start", params)["threads"].as_array().unwrap() {
                first = thread["id"].clone();
                lab.notification("turn/ended", |ended| ended["threadId"] == first);
            }
        });
        let each = |script: &str| format!("for n in $(seq {ATTEMPTS}); do at=../attempt-{round}-$n; {script}; done");
        let theirs = seconds(|| peer.sh(&each("git worktree add -q $at; echo $$ >$at/new")));
        samples.add("Three attempts, until their turns end", ours, theirs);
        let ours = seconds(|| lab.call("attempts/compare", json!({"threadId": first})));
        samples.add("Compare them", ours, seconds(|| peer.sh(&each("git -C $at status --short"))));
    }
    samples.print_medians();
}
