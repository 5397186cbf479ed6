//! Going back across a change of what git ignores.

use super::*;

/// A turn has made git ignore `.env`, `dev.db` and `out`, and the user has written all three since.
fn ignored_and_written() -> (Lab, String, String) {
    let mut lab = repository();
    lab.sh("echo old >dev.db; mkdir out; echo old >out/kept");
    let (thread, first) = two_turns(&mut lab, "printf '.env\\ndev.db\\nout\\n' >.gitignore");
    lab.sh("echo key >.env; echo new >dev.db; mkdir out/deep; echo new >out/deep/made");
    (lab, thread, first)
}

#[test]
fn every_undo_returns_the_ignored_files_that_a_discard_moved() {
    for way in ["bring back", "undo twice", "saved state"] {
        let (mut lab, thread, first) = ignored_and_written();
        let before = lab.files();
        lab.rewind(&thread, &first, "both");
        as_previewed(&mut lab, RESTORE, of(&thread));
        assert_eq!(lab.sh("ls -A out; cat dev.db; test ! -e .env"), "kept\nold");
        lab.quit();
        match way {
            "bring back" => {
                let plan = as_previewed(&mut lab, BRING_BACK, of(&thread));
                assert_eq!(each(&plan["files"], "path"), json!([".env", ".gitignore", "dev.db", "out/deep/made"]));
            }
            "undo twice" => drop([lab.undo(&thread), lab.undo(&thread)]),
            _ => {
                let saved = id_of(&states(&mut lab, &thread)[0]);
                let params = json!({"threadId": thread, "stateId": saved});
                as_previewed(&mut lab, RESTORE, with(params.clone(), json!({"paths": [".env"]})));
                assert_eq!(lab.sh("cat .env dev.db"), "key\nold");
                as_previewed(&mut lab, RESTORE, params);
            }
        }
        assert_eq!(lab.files(), before, "{way}");
    }
}

#[test]
fn an_undo_returns_a_file_that_was_ignored_meanwhile_and_saves_it_first() {
    let mut lab = repository();
    lab.sh("echo 1 >notes");
    let (thread, first) = two_turns(&mut lab, "echo 2 >notes");
    lab.rewind(&thread, &first, "both");
    lab.sh("echo notes >.git/info/exclude; echo mine >notes");
    assert_eq!(as_previewed(&mut lab, UNDO, of(&thread))["editedSince"], json!(["notes"]));
    assert_eq!(lab.text("notes").unwrap(), "2");

    let saved = id_of(&states(&mut lab, &thread)[1]);
    lab.call("restore/apply", json!({"threadId": thread, "stateId": saved}));
    assert_eq!(lab.text("notes").unwrap(), "mine");
}

#[test]
fn a_rewind_removes_no_file_that_the_restored_rules_ignore() {
    for own_changes_only in [false, true] {
        let mut lab = repository();
        lab.sh("echo '*.log' >.gitignore");
        let (thread, first) = two_turns(&mut lab, "rm .gitignore; echo written >run.log");
        let before = lab.files();
        let params = with(at(&thread, &first, "both"), json!({"ownChangesOnly": own_changes_only}));
        let plan = as_previewed(&mut lab, REWIND, params);
        assert_eq!(
            [each(&plan["files"], "path"), each(&plan["skipped"], "path")],
            [json!([".gitignore"]), json!(["run.log"])]
        );
        assert_eq!(lab.text("run.log").unwrap(), "written");
        lab.undo(&thread);
        assert_eq!(lab.files(), before);
    }
}
