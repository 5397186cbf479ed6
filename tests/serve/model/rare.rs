//! What the model expects, but its seeds meet too rarely to guard.

use super::*;

#[test]
fn an_edit_that_stayed_in_an_ignored_folder_can_still_be_reversed() {
    let mut lab = repository();
    lab.sh("echo /d >.gitignore");
    let (thread, first) = two_turns(&mut lab, "rm .gitignore; mkdir d; echo 1 >d/x");
    as_previewed(&mut lab, REWIND, own(&thread, &first, "files"));
    assert_eq!(lab.text("d/x").unwrap(), "1");
    lab.sh("rm .gitignore");
    let plan = as_previewed(&mut lab, REWIND, own(&thread, &first, "files"));
    assert_eq!([each(&plan["files"], "path"), plan["folders"].clone()], [json!(["d/x"]), json!(["d"])]);
}

#[test]
fn a_part_of_a_saved_state_heeds_the_rules_that_it_leaves() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "printf 'goes\\nstays\\n' >.gitignore");
    lab.rewind(&thread, &first, "files");
    lab.sh("echo 1 >goes; echo 1 >stays");
    let saved = id_of(&states(&mut lab, &thread)[0]);
    let part = |paths| json!({"threadId": thread, "stateId": saved, "paths": paths});
    assert_eq!(each(&as_previewed(&mut lab, RESTORE, part(json!(["goes"])))["files"], "path"), json!(["goes"]));
    let plan = as_previewed(&mut lab, RESTORE, part(json!([".gitignore", "stays"])));
    assert_eq!(
        [each(&plan["files"], "path"), each(&plan["skipped"], "path")],
        [json!([".gitignore"]), json!(["stays"])]
    );
}
