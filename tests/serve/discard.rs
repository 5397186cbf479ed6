//! Discarding a hunk or a file from a diff, and undoing that.

use super::*;

fn with_lines() -> (Lab, String) {
    let mut lab = repository();
    lab.sh("git config core.autocrlf true; seq 9 | sed 's/$/\\r/' >f; git add .; git commit -qm f; chmod 600 f");
    let thread = lab.thread();
    (lab, thread)
}

fn undo(lab: &mut Lab, thread: &str, discarded: &Value) {
    lab.call("restore/apply", with(of(thread), discarded["undo"].clone()));
}

#[test]
fn a_hunk_goes_and_comes_back_byte_for_byte_and_a_stale_diff_is_refused() {
    let (mut lab, thread) = with_lines();
    lab.sh("sed -i 's/2/two/; s/8/ei\\xffght/' f");
    let (files, git, file) = (lab.files(), lab.git_files(), json!({"threadId": thread, "path": "f"}));
    let diff = lab.call("changes/file", file.clone());
    let first = with(file, json!({"hunks": [diff["hunks"][0]], "version": diff["version"]}));
    let discarded = lab.call("changes/discard", first.clone());
    assert_eq!(fs::read(lab.folder.join("f")).unwrap(), b"1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\nei\xffght\r\n9\r\n");
    assert_eq!(lab.sh("stat -c %a f"), "600");
    refused(&mut lab, "changes/discard", first, "stalePreview");
    lab.quit();
    undo(&mut lab, &thread, &discarded);
    assert_eq!((lab.files(), lab.git_files()), (files, git));
}

#[test]
fn a_file_of_any_kind_goes_back_whole_and_never_through_a_link() {
    let (mut lab, thread) = with_lines();
    lab.sh("git config core.autocrlf false; mkdir d; echo 1 >d/x; head -c 5000000 /dev/urandom >large; git add .; git commit -qm more");
    let committed = lab.files();
    lab.sh("echo outside >../outside; ln -sf ../outside a; chmod +x b; rm -r d; echo new >new; echo 2 >>large");
    let files = lab.files();
    let discarded = ["a", "b", "d/x", "large", "new"]
        .map(|path| lab.call("changes/discard", json!({"threadId": thread, "path": path})));
    assert_eq!(lab.sh("git status --short; cat ../outside"), "outside");
    assert_eq!(lab.files().len(), committed.len());
    discarded.iter().for_each(|one| undo(&mut lab, &thread, one));
    lab.sh("rmdir d 2>/dev/null || true");
    assert_eq!(lab.files(), files);
}

#[test]
fn from_a_turns_diff_later_edits_stay_or_refuse_it() {
    let (mut lab, thread) = with_lines();
    lab.turn(&thread, "sed -i 's/2/two/; s/8/eight/' f; echo new >new");
    let turn = lab.turns(&thread).remove(0);
    lab.sh("sed -i 's/5/five/; s/eight/mine/' f");
    let span = json!({"folder": lab.folder, "from": turn["before"], "to": turn["after"]});
    let diff = lab.call("diff/file", json!({"span": span, "path": "f"}));
    let hunk = |index: usize| json!({"threadId": thread, "span": span, "path": "f", "hunks": [diff["hunks"][index]]});
    assert_says(refused(&mut lab, "changes/discard", hunk(1), "conflict"), &["changed again since"]);
    lab.call("changes/discard", hunk(0));
    assert_eq!(lab.call("changes/discard", hunk(0))["undo"], Value::Null);
    lab.call("changes/discard", json!({"threadId": thread, "span": span, "path": "new"}));
    assert_eq!((lines(&lab, "f").replace('\r', ""), lab.text("new")), ("1 2 3 4 five 6 7 mine 9".into(), None));

    let turn = hold(&mut lab, &thread);
    refused(&mut lab, "changes/discard", json!({"threadId": thread, "path": "f"}), "threadWorking");
    release(&mut lab, &thread, &turn);
}

#[test]
fn what_cannot_be_saved_first_is_not_discarded() {
    let (mut lab, thread) = with_lines();
    lab.call("settings/write", json!({"maxFileMb": 1}));
    lab.sh("head -c 2000000 /dev/zero >large; echo b >.gitignore; git rm -q --cached b; echo secret >b");
    for path in ["large", "b"] {
        refused(&mut lab, "changes/discard", json!({"threadId": thread, "path": path}), "restoreBlocked");
    }
}

#[test]
fn a_file_of_git_lfs_goes_back_as_its_content_and_never_as_a_pointer() {
    let mut lab = repository();
    lab.sh("git lfs install --local >/dev/null; git lfs track f >/dev/null; echo 1 >f; git add .; git commit -qm f; echo 2 >>f");
    let file = json!({"threadId": lab.thread(), "path": "f"});
    let hunks = lab.call("changes/file", file.clone())["hunks"].take();
    refused(&mut lab, "changes/discard", with(file.clone(), json!({"hunks": hunks})), "invalidParams");
    lab.call("changes/discard", file);
    assert_eq!(lab.text("f").unwrap(), "1");
}
