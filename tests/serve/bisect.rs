//! Which step broke it, and the scratch copy that the command runs in.

use super::*;

fn bisect(lab: &mut Lab, thread: &str, command: &str) -> Value {
    lab.call("history/bisect", json!({"threadId": thread, "command": command}))
}

fn progress(lab: &mut Lab, thread: &str) -> Value {
    lab.call("bisect/read", of(thread))["bisect"].take()
}

/// A turn for each number, which writes it to `a`.
fn counting_to(lab: &mut Lab, last: u32) -> (String, Vec<String>) {
    let thread = lab.thread();
    let turns = (2..=last).map(|number| lab.turn(&thread, &format!("echo {number} >a"))).collect();
    (thread, turns)
}

/// Starts a search whose first run hangs. Returns its call, the folder of its copy, and the process that hangs.
fn hanging(lab: &mut Lab, thread: &str) -> (u64, std::path::PathBuf, std::path::PathBuf) {
    let note = lab.root.join("hanging");
    let command = format!("mkdir -p locked/in; chmod 555 locked; echo said; sleep 600 & echo $!:$PWD >{note:?}; wait");
    let call = lab.serve().send("history/bisect", json!({"threadId": thread, "command": command}));
    wait_until("the command to run", || fs::read_to_string(&note).is_ok_and(|note| note.ends_with('\n')));
    let said = fs::read_to_string(&note).unwrap();
    fs::remove_file(note).unwrap();
    let (process, copy) = said.trim().split_once(':').unwrap();
    (call, copy.into(), format!("/proc/{process}/cwd").into())
}

#[test]
fn the_first_bad_step_is_found_in_few_runs_and_the_folder_is_never_touched() {
    let mut lab = repository();
    let (thread, turns) = counting_to(&mut lab, 16);
    let (files, git, count) = (lab.files(), lab.git_files(), lab.root.join("count"));
    for bad in [2, 9, 16] {
        let command = format!("echo >>{count:?}; echo is $(cat a); git commit -qam spoil; test $(cat a) -lt {bad}");
        let (found, turn) = (bisect(&mut lab, &thread, &command), &turns[bad - 2]);
        assert_eq!([&found["turnId"], &found["stateId"]], [turn, &step_of(&mut lab, &thread, turn)]);
        assert_says(&found["trial"]["output"], &[&format!("is {bad}")]);
        let runs = fs::read(&count).unwrap().len();
        assert!(found["runs"] == runs && runs <= 6, "{runs} runs, and {found}");
        let verdicts = [vec!["passes"; bad - 1], vec!["fails"; 17 - bad]].concat();
        assert_eq!(each(&progress(&mut lab, &thread)["states"], "verdict"), json!(verdicts));
        fs::remove_file(&count).unwrap();
    }
    assert_eq!((lab.files(), lab.git_files()), (files, git));
    lab.call("bisect/dismiss", of(&thread));
    assert_eq!(progress(&mut lab, &thread), Value::Null);
}

#[test]
fn edits_between_and_after_the_turns_are_found_too_and_cut_turns_are_not() {
    let mut lab = repository();
    let (thread, turns) = counting_to(&mut lab, 4);
    lab.rewind(&thread, &turns[0], "both");
    lab.sh("touch between");
    lab.turn(&thread, "echo 5 >a");
    lab.sh("touch since");
    for (file, kind) in [("since", "since"), ("between", "between")] {
        let found = bisect(&mut lab, &thread, &format!("test ! -e {file}"));
        assert_eq!(
            [&found["outcome"], &found["turnId"], &found["stateId"]],
            [&json!("found"), &Value::Null, &Value::Null]
        );
        let states = progress(&mut lab, &thread)["states"].take();
        assert_eq!(each(&states, "kind"), json!(["start", "step", "between", "step", "since"]));
        let state = &states[found["suspects"][0].as_u64().unwrap() as usize];
        assert_eq!(state["kind"], kind);
        if file == "between" {
            lab.call("step/takeBack", json!({"threadId": thread, "span": state["span"]}));
        }
    }
    assert_eq!(lab.sh("ls; cat a"), "a\nb\nsince\n5");
}

#[test]
fn a_turn_is_searched_for_as_long_as_the_files_hold_its_changes() {
    let mut lab = repository();
    let (thread, turns) = counting_to(&mut lab, 9);
    lab.rewind(&thread, &turns[0], "files");
    let again = lab.turn(&thread, "echo 5 >a");
    lab.call("thread/clear", of(&thread));
    lab.turn(&thread, "echo 6 >a");
    assert_eq!(bisect(&mut lab, &thread, "test $(cat a) -lt 4")["turnId"], again);
}

#[test]
fn a_search_with_no_first_bad_step_says_why() {
    let mut lab = repository();
    let (thread, turns) = counting_to(&mut lab, 6);
    for (command, outcome, words) in [
        ("true", "passesNow", "passes now"),
        ("false", "failedBefore", "before the first turn"),
        ("exit 125", "allSkipped", "125"),
        ("case $(cat a) in [12]) ;; [34]) exit 125;; *) false;; esac", "among", "one of 3"),
    ] {
        let ended = bisect(&mut lab, &thread, command);
        assert_eq!([&ended["outcome"], &ended["turnId"]], [&json!(outcome), &Value::Null]);
        assert_says(&ended["message"], &[words]);
    }
    let skipping = "case $(cat a) in [23]) exit 125;; [14]) ;; *) false;; esac";
    assert_eq!(bisect(&mut lab, &thread, skipping)["turnId"], turns[3]);

    let hangs = json!({"threadId": thread, "command": "test $(cat a) -lt 6 || sleep 600", "timeoutSeconds": 3});
    let found = lab.call("history/bisect", hangs.clone());
    assert_eq!([&found["turnId"], &found["trial"]["timedOut"]], [&json!(turns[4]), &json!(true)]);
    refused(&mut lab, "history/bisect", with(hangs.clone(), json!({"timeoutSeconds": 0})), "invalidParams");
    refused(&mut lab, "history/bisect", with(hangs, json!({"command": " "})), "invalidParams");
}

#[test]
fn the_copy_has_the_ignored_files_afresh_for_each_run_and_none_leads_into_the_folder() {
    let mut lab = repository();
    lab.sh("printf '%s\\n' .env deps venv >.gitignore; mkdir -p pkg deps/tool venv/bin ../common; echo 1 >pkg/c
        echo secret >.env; echo code >deps/tool/index; echo far >../common/far; touch venv/pyvenv.cfg
        ln -s $PWD/pkg deps/absolute; ln -s ../../${PWD##*/}/pkg deps/round; ln -s ../pkg deps/near
        ln -s $PWD/not-yet pkg/dangling; ln -s ../common outside
        printf '#!/bin/sh\\ncat %s/pkg/c' $PWD >venv/bin/tool; chmod +x venv/bin/tool
        ln -s .. up; cp -r ../common $PWD-beside; echo cat $PWD-beside/far >venv/bin/other");
    let thread = lab.thread_in(lab.folder.join("pkg"));
    let turns: Vec<_> = (2..6).map(|number| lab.turn(&thread, &format!("echo {number} >c"))).collect();
    let files = lab.files();
    let command = "set -e; n=$(cat c); cd ..
        test \"$(sh venv/bin/other | cat - .env deps/tool/index outside/far a | xargs)\" = 'far secret code far 1' || exit 125
        test \"$(cat deps/{absolute,round,near}/c | sort -u) $(venv/bin/tool)\" = \"$n $n\" || exit 125
        test ! -e left -a -z \"$(find . -type f -links +1)\" || exit 125
        for file in .env a deps/tool/index deps/{absolute,round}/c pkg/dangling up/${PWD##*/}/b left; do echo spoilt >>$file; done
        git rev-parse HEAD; test $n -lt 4";
    let found = bisect(&mut lab, &thread, command);
    assert_eq!(found["turnId"], turns[2], "{found}");
    assert_says(&found["trial"]["output"], &[&lab.sh("git rev-parse HEAD")]);
    assert_eq!(lab.files(), files);
}

#[test]
fn a_build_that_goes_by_times_sees_each_state() {
    let mut lab = repository();
    lab.sh("echo built >.gitignore");
    let (thread, turns) = counting_to(&mut lab, 6);
    lab.sh("cp a built");
    let found = bisect(&mut lab, &thread, "if [ a -nt built ]; then cp a built; fi; test $(cat built) -lt 4");
    assert_eq!(found["turnId"], turns[2]);
}

#[test]
fn what_is_built_in_the_folder_meanwhile_does_not_pass_for_current() {
    let mut lab = repository();
    lab.sh("echo built >.gitignore");
    let (thread, turns) = counting_to(&mut lab, 2);
    lab.turn(&thread, "echo 2 >b");
    lab.turn(&thread, "echo 3 >b");
    let meanwhile = format!("(cd {:?}; echo 1 >a; cp a built)", lab.folder);
    lab.sh("cp a built");
    let command =
        format!("if [ a -nt built ]; then cp a built; fi; n=$(cat built); touch built; {meanwhile}; test $n = 1");
    assert_eq!(bisect(&mut lab, &thread, &command)["turnId"], turns[0]);
}

#[test]
fn nothing_is_written_through_a_link_to_the_main_folder_or_one_in_place_of_the_copy() {
    let mut lab = repository();
    lab.sh("printf '%s\\n' deps/ .env >.git/info/exclude; mkdir deps; echo code >deps/index; echo secret >.env");
    let (main, thread, files) = (lab.folder.clone(), lab.thread_with(json!({"worktree": true})), lab.files());
    lab.turn(&thread, &format!("ln -sf {main:?}/deps {main:?}/.env ."));
    let turn = lab.turn(&thread, "echo 2 >a");
    let spoil = "test $(cat a) = 1 || { cat deps/index .env; echo spoilt | tee -a deps/index .env; false; }";
    let found = bisect(&mut lab, &thread, spoil);
    assert_eq!([&found["turnId"], &found["trial"]["output"]], [&json!(turn), &json!("code\nsecret\nspoilt\n")]);

    let swap = format!("mv $PWD ../old; ln -s {main:?} $PWD; false");
    assert_says(lab.refusal("history/bisect", json!({"threadId": thread, "command": swap})).message, &["a link"]);
    assert_eq!(lab.files(), files);
}

#[test]
fn the_thread_works_on_meanwhile_and_a_stop_or_a_crash_leaves_nothing() {
    let mut lab = repository();
    let (thread, turns) = counting_to(&mut lab, 3);
    let (call, copy, process) = hanging(&mut lab, &thread);
    wait_until("its output", || progress(&mut lab, &thread)["output"] == "said\n");
    refused(&mut lab, "history/bisect", json!({"threadId": thread, "command": "true"}), "threadWorking");
    lab.turn(&thread, "echo 4 >a");
    lab.rewind(&thread, &turns[0], "both");
    assert_eq!(progress(&mut lab, &thread)["phase"], "running");
    assert_eq!(fs::read_to_string(copy.join("a")).unwrap(), "3\n");
    lab.call("bisect/stop", of(&thread));
    assert_eq!(lab.serve().answer(call).unwrap_err().code, "stopped");
    assert_eq!(progress(&mut lab, &thread)["phase"], "stopped");
    assert!(!copy.exists() && fs::read_link(process).is_err());

    let (_, copy, process) = hanging(&mut lab, &thread);
    lab.crash();
    wait_until("the command to end", || fs::read_link(&process).is_err());
    assert_eq!(progress(&mut lab, &thread), Value::Null);
    assert!(!copy.exists());
}
