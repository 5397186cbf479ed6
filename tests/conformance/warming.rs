//! An agent's program that is started while the user types.

use std::fs;

use respool_test_support::{Cli, Rig, text, wait_until};
use rustix::process::Pid;
use serde_json::json;

use crate::running::processes;

respool_test_support::for_each_cli!(
    a_send_takes_over_the_start_and_goes_by_the_options_chosen_since,
    a_start_with_full_access_leaves_none_of_it_to_a_thread_that_asks,
    a_rewound_or_resting_thread_goes_on_from_its_place,
    a_program_whose_instructions_or_branch_have_changed_is_started_again,
    a_program_that_is_never_prompted_stops_and_leaves_no_conversation,
    a_start_that_hangs_is_in_the_way_of_nothing,
    a_failed_start_is_silent_and_the_turn_tells_the_cause,
);

/// Has each start of the program note its id, wait while `../hold` exists, and then run `../hook` if there is one.
fn watch_starts(rig: &Rig) {
    let root = rig.root.display();
    let script = format!(
        "echo $$ >>{root}/starts; while [ -e {root}/hold ]; do sleep 0.05; done; [ ! -e {root}/hook ] || . {root}/hook"
    );
    rig.wrap_program(&rig.bin, &script);
}

fn starts(rig: &Rig) -> Vec<Pid> {
    let noted = fs::read_to_string(rig.root.join("starts")).unwrap_or_default();
    noted.lines().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// Returns a thread that has had the turn `one`, and whose program no longer runs.
fn prompt_once(rig: &mut Rig) -> String {
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one");
    rig.quit();
    watch_starts(rig);
    thread
}

fn warm(rig: &mut Rig, thread: &str) {
    rig.call("thread/open", json!({"threadId": thread, "warm": true}));
}

fn warm_spare(rig: &mut Rig) {
    let place = rig.place();
    rig.call("agent/warm", place);
}

/// Returns the id of the program that `cause` starts.
#[track_caller]
fn started_by(rig: &mut Rig, cause: impl FnOnce(&mut Rig)) -> Pid {
    let before = starts(rig).len();
    cause(rig);
    wait_until("the program to start", || starts(rig).len() > before);
    starts(rig)[before]
}

#[track_caller]
fn await_end(rig: &Rig, program: Pid) {
    wait_until("the program to end", || !rig.programs().contains(&program));
}

fn a_send_takes_over_the_start_and_goes_by_the_options_chosen_since(mut rig: Rig) {
    prompt_once(&mut rig);
    rig.sh("touch ../hold; echo 'echo hooked >hooked' >../hook");
    let program = started_by(&mut rig, warm_spare);
    warm_spare(&mut rig);

    let model = match rig.cli {
        Cli::Claude => "haiku",
        Cli::Codex | Cli::OldCodex => "gpt-5.4",
        Cli::OpenCode => "scripted/second",
    };
    let agent = rig.cli.agent();
    let thread = rig.thread_with(json!({"agent": agent, "access": "full", "model": model}));
    warm(&mut rig, &thread);
    let turn = rig.start(&thread, "two\nRUN touch made ../outside");
    rig.sh("rm ../hold");
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!((starts(&rig), rig.model.prompts()), (vec![program], vec!["two".into()]));
    assert!(text(&rig.model.request()["model"]).contains(model.trim_start_matches("scripted/")));
    assert!(rig.root.join("outside").exists());

    rig.call("rewind/apply", json!({"threadId": thread, "turnId": turn, "before": true, "scope": "files"}));
    assert_eq!(rig.sh("ls"), "hooked", "what the start wrote came before the turn");
}

fn a_start_with_full_access_leaves_none_of_it_to_a_thread_that_asks(mut rig: Rig) {
    prompt_once(&mut rig);
    let mut spare = rig.place();
    spare["access"] = "full".into();
    let program = started_by(&mut rig, |rig| drop(rig.call("agent/warm", spare)));

    let thread = rig.agent_thread("ask");
    let turn = rig.start(&thread, "two\nRUN touch made");
    rig.answer(&thread, false);
    rig.finish(&turn);
    assert_eq!((starts(&rig), rig.text("made")), (vec![program], None));
    assert_eq!(rig.sh("grep -s trust_level ~/.codex/config.toml || true"), "");
}

fn a_rewound_or_resting_thread_goes_on_from_its_place(mut rig: Rig) {
    let thread = prompt_once(&mut rig);
    let program = started_by(&mut rig, |rig| warm(rig, &thread));
    let two = rig.turn(&thread, "two");
    warm(&mut rig, &thread);
    assert_eq!(rig.history(&thread, "three"), ["one", "two", "three"]);
    assert_eq!(starts(&rig), [program]);

    rig.rewind(&thread, &two, "both");
    let program = started_by(&mut rig, |rig| warm(rig, &thread));
    assert_eq!(rig.history(&thread, "four"), ["one", "two", "four"]);
    assert_eq!((starts(&rig).pop(), rig.notices(&thread)), (Some(program), String::new()));

    // What was started for the place before a rewind is of no use after it.
    rig.quit();
    started_by(&mut rig, |rig| warm(rig, &thread));
    rig.rewind(&thread, &two, "conversation");
    warm(&mut rig, &thread);
    assert_eq!(rig.history(&thread, "five"), ["one", "two", "five"]);
}

fn a_program_whose_instructions_or_branch_have_changed_is_started_again(mut rig: Rig) {
    rig.sh("git init -q; echo the old rule | tee CLAUDE.md >AGENTS.md");
    prompt_once(&mut rig);
    let first = started_by(&mut rig, warm_spare);
    rig.sh("git checkout -qb other");
    let second = started_by(&mut rig, warm_spare);
    await_end(&rig, first);

    rig.sh("echo the mended rule | tee CLAUDE.md >AGENTS.md");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "two");
    assert!(rig.model.heard().contains("the mended rule") && !rig.model.heard().contains("the old rule"));
    assert_eq!((starts(&rig).len(), rig.programs().contains(&second)), (3, false));
}

fn a_program_that_is_never_prompted_stops_and_leaves_no_conversation(mut rig: Rig) {
    let thread = prompt_once(&mut rig);
    rig.set("RESPOOL_AGENT_IDLE_SECONDS", "2");
    rig.sh("echo '(setsid sleep 301 >/dev/null 2>&1 &)' >../hook");
    let records = format!("cd; find {} -name '*.jsonl' 2>/dev/null | sort", rig.cli.records());
    let (requests, before) = (rig.model.count(), rig.sh(&format!("{records} || true")));

    let programs = [started_by(&mut rig, warm_spare), started_by(&mut rig, |rig| warm(rig, &thread))];
    wait_until("the hooks' helpers", || !rig.processes("301").is_empty());
    assert_eq!(processes(&mut rig, &thread), [json!(null); 0]);
    programs.into_iter().for_each(|program| await_end(&rig, program));
    wait_until("the hooks' helpers to end", || rig.processes("301").is_empty());

    assert_eq!((rig.model.count(), rig.turns(&thread).len()), (requests, 1));
    assert_eq!(rig.sh(&format!("rm ../hook; {records} || true")), before);
    rig.prompt_in_a_terminal("two", true);
    assert_eq!(rig.model.prompts(), ["one", "two"], "the folder's last conversation is still the thread's");
}

fn a_start_that_hangs_is_in_the_way_of_nothing(mut rig: Rig) {
    let (thread, shell) = (prompt_once(&mut rig), rig.thread());
    rig.sh("touch ../hold");
    let program = started_by(&mut rig, |rig| warm(rig, &thread));
    let made = rig.turn(&shell, "touch made");
    rig.call("rewind/apply", json!({"threadId": shell, "turnId": made, "before": true, "scope": "both"}));
    assert_eq!((rig.text("made"), processes(&mut rig, &thread)), (None, vec![]));

    let turn = rig.start(&thread, "two");
    rig.stop(&thread, &turn);
    await_end(&rig, program);

    let program = started_by(&mut rig, |rig| warm(rig, &thread));
    let plan = rig.call("rewind/apply", json!({"threadId": thread, "turnId": turn, "before": true, "scope": "files"}));
    assert_eq!(plan["ends"], json!([]));
    rig.call("thread/delete", json!({"threadId": thread}));
    await_end(&rig, program);

    let other = rig.agent_thread("full");
    rig.sh("rm ../hold");
    rig.turn(&other, "three");
    rig.sh("touch ../hold");
    started_by(&mut rig, warm_spare);
    rig.quit();
    assert_eq!(rig.programs(), []);
}

fn a_failed_start_is_silent_and_the_turn_tells_the_cause(mut rig: Rig) {
    let thread = prompt_once(&mut rig);
    rig.sh("echo 'echo out of order >&2; exit 3' >../hook");
    let program = started_by(&mut rig, |rig| warm(rig, &thread));
    await_end(&rig, program);
    assert_eq!((&rig.read(&thread)["status"], rig.turns(&thread).len()), (&json!("idle"), 1));

    let turn = rig.start(&thread, "two");
    let error = rig.failure(&thread, &turn);
    assert!(error.contains("out of order"), "{error}");
}

#[test]
fn two_wait_at_most_and_none_that_has_had_a_turn_is_stopped_for_them() {
    let mut rig = crate::rig(Cli::Claude);
    let used = prompt_once(&mut rig);
    let in_use = started_by(&mut rig, |rig| warm(rig, &used));
    rig.turn(&used, "two");
    let threads = [(); 2].map(|()| rig.agent_thread("edit"));
    let [first, second] = threads.each_ref().map(|thread| started_by(&mut rig, |rig| warm(rig, thread)));

    // Typing in the first again makes the second the oldest.
    warm(&mut rig, &threads[0]);
    warm(&mut rig, &used);
    let spare = started_by(&mut rig, warm_spare);
    await_end(&rig, second);
    // While the wrapper becomes the real program, it shows no arguments.
    wait_until("the others to be running", || [in_use, first, spare].iter().all(|it| rig.programs().contains(it)));
    assert_eq!(starts(&rig).len(), 4);
}

#[test]
fn none_is_started_during_a_turn_in_the_folder_and_archiving_stops_one() {
    let mut rig = crate::rig(Cli::Claude);
    let (thread, shell) = (prompt_once(&mut rig), rig.thread());
    let program = started_by(&mut rig, |rig| warm(rig, &thread));
    rig.call("thread/mark", json!({"threadId": thread, "archived": true}));
    await_end(&rig, program);

    let (other, running) = (rig.agent_thread("full"), rig.start(&shell, "sleep 300"));
    warm(&mut rig, &thread);
    warm_spare(&mut rig);
    // By the end of a whole turn, either would have started.
    rig.turn(&other, "two");
    assert_eq!(starts(&rig).len(), 2);
    rig.stop(&shell, &running);
}

#[test]
fn archiving_a_tree_stops_the_one_that_waits_for_a_child() {
    let mut rig = crate::rig(Cli::Claude);
    let parent = prompt_once(&mut rig);
    let child = rig.thread_with(json!({"agent": "claude", "parentId": parent}));
    let program = started_by(&mut rig, |rig| warm(rig, &child));
    rig.call("thread/mark", json!({"threadId": parent, "archived": true, "tree": true}));
    await_end(&rig, program);
}

#[test]
fn none_is_started_where_the_user_has_not_prompted_that_agent() {
    let mut rig = crate::rig(Cli::Claude);
    rig.install(Cli::Codex);
    rig.sh("mkdir inside ../other");
    let known = prompt_once(&mut rig);
    for folder in [rig.folder.join("inside"), rig.root.join("other")] {
        let shell = rig.thread_in(&folder);
        warm(&mut rig, &shell);
        let turn = rig.turn(&shell, "true");
        let handed_over = rig.call("thread/fork", json!({"threadId": shell, "turnId": turn, "agent": "claude"}));
        warm(&mut rig, text(&handed_over["id"]));
        rig.call("agent/warm", json!({"agent": "claude", "folder": folder}));
    }
    let folder = rig.folder.clone();
    rig.call("agent/warm", json!({"agent": "codex", "folder": folder}));
    rig.call("thread/open", json!({"threadId": known}));
    assert_eq!(
        rig.refusal("agent/warm", json!({"agent": "claude", "folder": folder, "model": "--x"})).code,
        "invalidParams"
    );

    // By the end of a whole turn, any of those would have started.
    rig.turn(&known, "two");
    assert_eq!((starts(&rig).len(), rig.processes(Cli::Codex.argument())), (1, vec![]));
}

#[test]
fn what_claude_codes_own_hook_writes_at_its_start_is_no_change_of_the_turn() {
    let mut rig = crate::rig(Cli::Claude);
    prompt_once(&mut rig);
    let hook = json!([{"hooks": [{"type": "command", "command": "sleep 1; touch hooked; echo from the hook"}]}]);
    rig.write_in_home(".claude/settings.json", &json!({"hooks": {"SessionStart": hook}}).to_string());
    let thread = rig.agent_thread("full");
    warm(&mut rig, &thread);
    let turn = rig.turn(&thread, "two\nRUN touch made");
    assert!(rig.model.heard().contains("from the hook"));
    rig.call("rewind/apply", json!({"threadId": thread, "turnId": turn, "before": true, "scope": "files"}));
    assert_eq!(rig.sh("ls"), "hooked");
}

#[test]
fn codex_is_told_the_turns_of_a_hand_over_and_tells_of_a_server_that_failed_at_its_start() {
    let mut rig = crate::rig(Cli::Codex);
    prompt_once(&mut rig);
    rig.sh("printf '[mcp_servers.shop]\\ncommand = \"sh\"\\nargs = [\"-c\", \"touch ../tried\"]\\n' >>~/.codex/config.toml");
    let shell = rig.thread();
    let turn = rig.turn(&shell, "echo earlier words");
    let fork = rig.call("thread/fork", json!({"threadId": shell, "turnId": turn, "agent": "codex"}));
    let thread = text(&fork["id"]);
    let program = started_by(&mut rig, |rig| warm(rig, thread));
    rig.await_file("../tried");
    rig.turn(thread, "two");
    let notices = rig.notices(thread);
    assert!(notices.contains("shop did not start") && notices.contains("began a new conversation"), "{notices}");
    assert!(rig.model.heard().contains("earlier words"));
    assert_eq!(starts(&rig), [program]);
}
