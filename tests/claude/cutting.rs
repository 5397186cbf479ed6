//! What the model is sent after a rewind.

use std::fs;

use respool_test_support::wait_until;

use super::rig::{ENDLESS, prompt_hook, rig, session_files, settings};
use crate::conformance::BadEndings;

#[test]
fn after_a_rewind_and_a_restart_the_model_has_the_kept_turns_and_none_of_the_cut_ones() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let turns = ["kept-1", "kept-2", "cut-3", "cut-4"]
        .map(|name| rig.turn(&thread, &format!("{name}\nRUN echo output-of-{name} | tee {name}")));
    rig.rewind(&thread, &turns[1], "both");
    assert_eq!(rig.sh("ls"), "kept-1\nkept-2");
    let source = session_files(&rig).remove(0);
    let record = fs::read(&source).unwrap();
    rig.quit();

    for expected in [&["kept-1", "kept-2", "next"][..], &["kept-1", "kept-2", "next", "last"]] {
        assert_eq!(rig.history(&thread, expected.last().unwrap()), expected);
        let heard = rig.model.heard();
        assert!(heard.contains("\"output-of-kept-2\"") && heard.contains("done: kept-2"));
        assert!(!heard.contains("cut-3") && !heard.contains("cut-4"));
        rig.quit();
    }
    assert!(fs::read(&source).unwrap() == record, "the conversation was cut in place");
}

#[test]
fn cuts_follow_one_another_with_or_without_a_prompt_between() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let [one, two, three, _] = ["one", "two", "three", "four"].map(|name| rig.turn(&thread, name));
    rig.rewind(&thread, &three, "conversation");
    rig.rewind(&thread, &two, "conversation");
    let five = rig.turn(&thread, "five");
    assert_eq!(rig.history(&thread, "six"), ["one", "two", "five", "six"]);
    rig.rewind(&thread, &five, "conversation");
    assert_eq!(rig.history(&thread, "seven"), ["one", "two", "five", "seven"]);
    rig.rewind(&thread, &one, "conversation");
    assert_eq!(rig.history(&thread, "eight"), ["one", "eight"]);
}

#[test]
fn a_stopped_failed_or_crashed_turn_is_a_place_to_cut_at() {
    let mut rig = rig();
    let (thread, endings) = BadEndings::begin(&mut rig);
    let crashed = rig.start(&thread, &format!("crashed\nRUN {ENDLESS}"));
    wait_until("the call to be saved", || rig.sh("cat ~/.claude/projects/*/*.jsonl").contains("\"tool_use\""));
    rig.kill_program();
    rig.failure(&thread, &crashed);
    rig.turn(&thread, "cut");

    endings.assert_cut_at_crashed(&mut rig, &crashed, &["crashed"]);
    endings.assert_cuts_at_failed_and_stopped(&mut rig);
    assert!(rig.items(&thread, "notice").is_empty());
}

#[test]
fn a_cut_holds_when_its_first_turn_fails_to_start() {
    let mut rig = rig();
    rig.wrap_program(&rig.bin, "[ -e ../broken ] && echo 'out of order' >&2 && exit 7");
    let thread = rig.agent_thread("edit");
    let [one, _] = ["one", "two"].map(|name| rig.turn(&thread, name));
    rig.rewind(&thread, &one, "conversation");
    rig.sh("touch ../broken");
    let unsent = rig.start(&thread, "unsent");
    assert!(rig.failure(&thread, &unsent).contains("exited with status 7: out of order"));
    rig.sh("rm ../broken");
    assert_eq!(rig.history(&thread, "three"), ["one", "three"]);
    rig.rewind(&thread, &unsent, "conversation");
    assert_eq!(rig.history(&thread, "four"), ["one", "four"]);
}

#[test]
fn a_cut_at_a_message_that_was_never_saved_goes_on_from_the_one_before() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let [_, two, _] = ["one", "two", "three"].map(|name| rig.turn(&thread, name));
    rig.rewind(&thread, &two, "conversation");
    rig.sh("sed -i '/done: two/,$d' ~/.claude/projects/*/*.jsonl");
    assert_eq!(rig.history(&thread, "next"), ["one", "two", "next"]);
    rig.await_text(&thread, "notice", "went on from an earlier point");
}

#[test]
fn a_copy_that_was_never_saved_is_made_again() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let [one, _] = ["one", "two"].map(|name| rig.turn(&thread, name));
    rig.rewind(&thread, &one, "conversation");
    rig.turn(&thread, "unsaved");
    rig.quit();
    rig.sh("rm $(grep -l 'done: unsaved' ~/.claude/projects/*/*.jsonl)");
    assert_eq!(rig.history(&thread, "next"), ["one", "next"]);
}

#[test]
fn a_cut_reaches_across_compacting_and_clearing() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let [one, _, compact, _, clear] = ["one", "two", "/compact", "three", "/clear"].map(|name| rig.turn(&thread, name));
    rig.quit();
    assert_eq!(rig.history(&thread, "four"), ["four"]);
    rig.rewind(&thread, &clear, "conversation");
    assert_eq!(rig.history(&thread, "five"), ["five"]);

    rig.rewind(&thread, &compact, "conversation");
    rig.turn(&thread, "six");
    let heard = rig.model.heard();
    assert!(heard.contains("continued from a previous conversation") && !heard.contains("done: three"), "{heard}");
    assert!(rig.items(&thread, "notice").is_empty());

    rig.rewind(&thread, &one, "conversation");
    assert_eq!(rig.history(&thread, "seven"), ["one", "seven"]);
}

#[test]
fn the_reply_just_before_a_compaction_is_a_true_cut() {
    let mut rig = rig();
    for (third, compacting) in [("three", "/compact"), ("three\nTOKENS 990000", "four")] {
        let thread = rig.agent_thread("edit");
        let [.., three, _] = ["one", "two", third, compacting].map(|prompt| rig.turn(&thread, prompt));
        rig.await_text(&thread, "notice", "has a summary");
        rig.rewind(&thread, &three, "conversation");
        let five = rig.turn(&thread, "five");
        // A conversation that is full is compacted again, from the turns themselves.
        let heard = rig.model.heard();
        assert!(heard.contains("done: three") && !heard.contains("done: four"), "{heard}");
        if compacting == "/compact" {
            assert_eq!(rig.model.prompts(), ["one", "two", "three", "five"]);
        }
        rig.turn(&thread, "/compact");
        rig.rewind(&thread, &five, "conversation");
        rig.quit();
        assert!(rig.history(&thread, "six").ends_with(&["five".into(), "six".into()]));
    }
    assert_eq!(rig.sh("find ../tmp -name '*.jsonl'"), "");
}

#[test]
fn a_copy_that_vanishes_after_its_first_turn_is_retold() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let [one, _] = ["one", "cut"].map(|name| rig.turn(&thread, name));
    rig.rewind(&thread, &one, "conversation");
    rig.turn(&thread, "two");
    rig.turn(&thread, "three");
    rig.quit();
    rig.sh("rm $(grep -l 'done: three' ~/.claude/projects/*/*.jsonl)");
    assert_eq!(rig.history(&thread, "four"), ["four"]);
    let heard = rig.model.heard();
    assert!(heard.contains("done: one") && heard.contains("done: three") && !heard.contains("done: cut"));
    rig.turn(&thread, "five");
    assert_eq!((rig.model.heard().matches("> done: three").count(), rig.items(&thread, "notice").len()), (1, 0));
}

#[test]
fn word_of_moved_files_survives_a_slash_command_or_a_blocked_prompt_and_goes_with_its_turn() {
    let mut rig = rig();
    rig.write_in_home(".claude/commands/greet.md", "greeting $ARGUMENTS");
    settings(&rig, prompt_hook("if grep -q blocked; then exit 2; fi"));
    let thread = rig.agent_thread("full");
    let [one, two] = ["one", "two\nRUN touch moved-$((6 * 7))"].map(|prompt| rig.turn(&thread, prompt));
    rig.rewind(&thread, &one, "files");
    for (first, sign) in [("/greet you", "greeting you"), ("/compact", "one+two"), ("blocked", "done: two")] {
        rig.turn(&thread, first);
        rig.turn(&thread, "next");
        let heard = rig.model.heard();
        assert!(heard.contains(sign) && heard.matches("- moved-42").count() == 1, "{first}: {heard}");
        rig.rewind(&thread, &two, "conversation");
    }
}
