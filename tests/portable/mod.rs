//! What leans on the operating system, through `respool serve`. The one such suite that is meant for macOS and Windows
//! too, so its scripts use only what their bash has.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;

use respool_test_support::{Lab, snapshot, wait_until};
use serde_json::{Value, json};

/// A lab, a thread in it, and that thread's first turn, which ran `script`.
fn after(script: &str) -> (Lab, String, String) {
    let mut lab = crate::lab();
    let thread = lab.thread();
    let first = lab.turn(&thread, script);
    (lab, thread, first)
}

fn both(thread: &str, turn: &str) -> Value {
    json!({"threadId": thread, "turnId": turn, "scope": "both"})
}

/// What a rewind to `turn` would end.
fn jobs(lab: &mut Lab, thread: &str, turn: &str) -> String {
    lab.call("rewind/preview", both(thread, turn))["ends"].to_string()
}

#[test]
fn files_go_back_byte_for_byte_and_undo_returns_them() {
    let (mut lab, thread, first) = after(
        r"git init -q; echo '*.log' >.gitignore; mkdir -p 'a folder/deep' empty
          printf '\357\273\277one\r\n' >'a folder/deep/日本語.txt'; echo one | tee closed was-file readme; chmod a-w closed",
    );
    let then = lab.files();
    lab.turn(
        &thread,
        "rm -rf 'a folder' empty closed was-file; mkdir was-file; echo two | tee closed was-file/x; mv readme README",
    );
    let (now, git) = (lab.files(), lab.git_files());

    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.files(), then);
    lab.quit();
    lab.undo(&thread);
    assert_eq!((lab.files(), lab.git_files()), (now, git));

    lab.turn(&thread, "echo kept >was-file/x; echo kept >ignored.log");
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.text("ignored.log").unwrap(), "kept");
}

#[test]
fn a_script_shows_both_streams_in_order_and_fails_by_its_status() {
    let (mut lab, thread, _) = after("echo one; echo two >&2; cat; echo \"th'rée\"");
    assert_eq!(lab.turns(&thread)[0]["items"][0]["content"]["text"], "one\ntwo\nth'rée\n");
    let turn = lab.start(&thread, "exit 3");
    assert_eq!(lab.finish(&turn), "failed");
    assert_eq!(lab.turns(&thread)[1]["error"], "the script exited with status 3");
}

#[test]
fn stop_ends_the_turns_own_processes_and_a_rewind_ends_the_jobs() {
    let (mut lab, thread, first) = after("echo one >a");
    lab.turn(&thread, "echo two >a; sleep 601 &");
    wait_until("the job to be listed", || jobs(&mut lab, &thread, &first).contains("601"));

    let turn = lab.start(&thread, "(sleep 602 &); touch ../started; sleep 603");
    wait_until("the script to run", || lab.root.join("started").exists());
    lab.call("turn/stop", json!({"threadId": thread}));
    assert_eq!(lab.finish(&turn), "stopped");
    let left = jobs(&mut lab, &thread, &first);
    assert!(left.contains("601") && !left.contains("602") && !left.contains("603"), "{left}");

    lab.rewind(&thread, &first, "both");
    assert_eq!(fs::read(lab.folder.join("a")).unwrap(), b"one\n");
    lab.turn(&thread, "echo three >a");
    assert_eq!(jobs(&mut lab, &thread, &first), "[]");
}

/// `import "./Lines"` would find `lines.ts` before `Lines.tsx` there, and the page would not build.
#[test]
fn no_two_modules_of_the_page_differ_only_in_case() {
    let sources = snapshot(concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src").as_ref());
    let modules = sources.keys().filter(|path| path.extension().is_some_and(|kind| kind == "ts" || kind == "tsx"));
    let mut seen = HashSet::new();
    for module in modules {
        assert!(seen.insert(module.with_extension("").as_os_str().to_ascii_lowercase()), "{module:?} has a twin");
    }
    assert!(seen.contains(OsStr::new("main")));
}

#[cfg(windows)]
#[test]
fn a_file_in_use_blocks_the_restore_until_it_is_closed() {
    use std::os::windows::fs::OpenOptionsExt;

    // Shared with nobody, and shared with readers.
    for share in [0, 1] {
        let (mut lab, thread, first) = after("echo one | tee a held z");
        let then = lab.files();
        lab.turn(&thread, "echo two | tee a held z");
        let now = lab.files();

        let held = fs::File::options().read(true).share_mode(share).open(lab.folder.join("held")).unwrap();
        let refusal = lab.refusal("rewind/apply", both(&thread, &first));
        drop(held);
        assert_eq!(refusal.code, "restoreBlocked");
        assert!(refusal.message.contains("held is in use"), "{refusal:?}");
        assert_eq!(lab.files(), now);

        lab.rewind(&thread, &first, "both");
        assert_eq!(lab.files(), then);
    }
}
