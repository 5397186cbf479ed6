//! What a new worktree starts from and is given, beside one that git makes by hand.

use std::path::PathBuf;

use super::forks::{files_in, fork};
use super::*;

fn make(lab: &mut Lab, extra: Value) -> (String, PathBuf) {
    let thread = lab.thread_with(with(json!({"worktree": true}), extra));
    (thread.clone(), lab.read(&thread)["folder"].as_str().unwrap().into())
}

fn inside(lab: &Lab, folder: &PathBuf, script: &str) -> String {
    lab.sh(&format!("cd {folder:?}; {script}"))
}

fn creation(lab: &Lab, extra: Value) -> Value {
    with(json!({"folder": lab.folder, "agent": "shell", "worktree": true}), extra)
}

#[test]
fn it_starts_from_the_branch_that_is_chosen_under_a_name_that_can_change() {
    let mut lab = empty_lab();
    let place = json!({"folder": lab.folder});
    assert_says(&lab.call("worktree/bases", place.clone())["problem"], &["needs a git repository"]);
    lab.sh("git init -qb main; echo 1 >a; git add .; git commit -qm one; git branch respool; git clone -q . ../far
            git -C ../far commit -q --allow-empty -m theirs; git remote add origin ../far; git fetch -q; git remote set-head origin main");
    let bases = lab.call("worktree/bases", place);
    let mut names: Vec<_> =
        bases["branches"].as_array().unwrap().iter().map(|one| format!("{} {}", one["name"], one["remote"])).collect();
    names.sort();
    assert_eq!(names, [r#""main" false"#, r#""origin/main" true"#, r#""respool" false"#]);
    assert_eq!((&bases["current"], &bases["hasUncommitted"]), (&json!("main"), &json!(false)));

    let (thread, folder) = make(&mut lab, json!({"base": "origin/main", "title": "Fix it"}));
    assert_says(inside(&lab, &folder, "git log -1 --format=%s; git status -sb"), &["theirs\n## respool-fix-it-"]);
    for (name, words) in [("main", "already"), ("a b", "does not take"), ("-D", "does not take")] {
        assert_says(lab.refusal("git/renameBranch", json!({"threadId": thread, "name": name})).message, &[words]);
        let params = creation(&lab, json!({"branch": name}));
        assert_says(lab.refusal("thread/create", params).message, &[words]);
    }
    lab.call("git/renameBranch", json!({"threadId": thread, "name": "fix/it"}));
    let read = lab.read(&thread);
    assert_eq!(
        [&read["branch"], &read["worktree"]["branch"], &read["worktree"]["base"]],
        ["fix/it", "fix/it", "origin/main"]
    );
    assert_eq!(inside(&lab, &folder, "git status -sb"), "## fix/it");

    let (_, named) = make(&mut lab, json!({"branch": "mine"}));
    assert_eq!(inside(&lab, &named, "git log -1 --format=%s; git branch --show-current"), "one\nmine");
    let params = creation(&lab, json!({"base": "--orphan"}));
    assert_eq!(lab.refusal("thread/create", params).code, "notFound");
}

#[test]
fn it_can_start_from_the_uncommitted_state_which_is_then_no_change_of_its_own() {
    let mut lab = repository();
    lab.sh("mkdir d ../away; echo 1 | tee d/f c ../away/f; ln -s ../away link; git add .; git commit -qm more
            echo 2 >a; git add a; echo 3 >a; chmod +x b; rm -r d c link; echo file >d; mkdir c link; echo 4 | tee c/f link/f
            git add link; ln -s a new");
    let (files, git) = (lab.files(), lab.git_files().into_iter().find(|(path, _)| path.ends_with("index")));
    let (thread, folder) = make(&mut lab, json!({"uncommitted": true}));
    assert_eq!(files_in(&folder), files_in(&lab.folder));
    assert_eq!((lab.files(), lab.git_files().into_iter().find(|(path, _)| path.ends_with("index"))), (files, git));
    assert_eq!(lab.text("../away/f").unwrap(), "1");
    assert_eq!(lab.call("worktree/previewBringIn", of(&thread))["files"], json!([]));
    assert_eq!(lab.call("worktree/inspect", of(&thread))["unsaved"], json!([]));
}

#[test]
fn its_submodules_are_as_by_hand_even_with_their_remotes_out_of_reach() {
    let mut lab = repository();
    lab.sh("git clone -q . ../inner; git clone -q . ../lib; git -C ../lib submodule add -q ${PWD%/*}/inner 'in ner'; git -C ../lib commit -qm inner
            git submodule add -q ../lib lib; git submodule add -q ../inner unused; git commit -qm libs
            git submodule update -q --init --recursive; git submodule deinit -q unused
            git worktree add -q ../hand; git -C ../hand submodule update -q --init --recursive lib");
    let look = "git status -s; git submodule status --recursive | cut -d'(' -f1; cat lib/a lib/in*/a
                git submodule foreach -q --recursive 'git remote get-url origin; git status -s'";
    let by_hand = inside(&lab, &lab.root.join("hand"), look);
    lab.sh("mv ../lib ../lib-away; mv ../inner ../inner-away");
    let (thread, folder) = make(&mut lab, json!({}));
    assert_eq!(inside(&lab, &folder, look), by_hand);
    assert_eq!(lab.read(&thread)["worktree"].get("notes"), None);
    lab.call("thread/delete", json!({"threadId": thread, "removeWorktree": true}));
    assert_eq!((folder.exists(), lab.sh("git status -s; cat lib/in*/a")), (false, "1".into()));
}

#[test]
fn a_hook_that_fails_and_a_submodule_that_is_gone_are_told_of_and_cost_nothing() {
    let mut lab = repository();
    lab.sh("git clone -q . ../lib; git switch -qc other; git submodule add -q ../lib lib; git commit -qm lib
            git switch -q - 2>/dev/null; rm -rf lib ../lib .git/modules");
    add_hook(&lab, "post-checkout", "touch made; echo no linter >&2; exit 1");
    let (thread, folder) = make(&mut lab, json!({"base": "other"}));
    assert_says(
        &lab.read(&thread)["worktree"]["notes"],
        &["post-checkout hook failed", "no linter", "The submodule lib"],
    );
    assert_eq!(inside(&lab, &folder, "ls"), "a\nb\nlib\nmade");
}

#[test]
fn a_pattern_that_names_an_ignored_folder_copies_it() {
    let mut lab = repository();
    lab.sh("printf 'node_modules\nlocal\n.env\n' >.gitignore; mkdir app; touch app/c; git add .; git commit -qm ignore
            mkdir -p node_modules/{.bin,tool,empty} app/node_modules local/{in,out} .env; mkfifo node_modules/pipe
            echo 1 | tee node_modules/tool/run app/node_modules/x local/in/x local/out/x .env/pyvenv.cfg
            chmod +x node_modules/tool/run; ln -s ../tool/run node_modules/.bin/run; ln -s $PWD/app node_modules/app");
    lab.call("settings/write", json!({"worktreeCopies": [".env*", "node_modules/", "local/in/*"]}));
    let (thread, folder) = make(&mut lab, json!({}));
    lab.sh("rm node_modules/pipe");
    let look = "find node_modules app local/in -not -name app -printf '%p %y %m %l\n' | sort; stat -c %Y node_modules/tool/run";
    assert_eq!(inside(&lab, &folder, look), lab.sh(look));
    assert_eq!(fs::read_link(folder.join("node_modules/app")).unwrap(), folder.join("app"));
    assert!(!folder.join("local/out").exists() && !folder.join(".env").exists());
    assert_says(&lab.read(&thread)["worktree"]["notes"], &[".env was not copied", "Python"]);

    assert_eq!(lab.call("worktree/inspect", of(&thread))["unsaved"], json!([]));
    inside(&lab, &folder, "echo 2 >node_modules/tool/run");
    assert_eq!(lab.text("node_modules/tool/run").unwrap(), "1");
    assert_eq!(lab.call("worktree/inspect", of(&thread))["unsaved"], json!(["node_modules/"]));
}

#[test]
fn a_fork_starts_at_the_commit_of_its_turn() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo later >c; git add c; git commit -qm later");
    let (_, folder) = fork(&mut lab, &thread, &first, true);
    assert_eq!(inside(&lab, &folder, "git log --format=%s; git status -s"), "start");
}

#[test]
fn all_that_only_its_submodules_hold_keeps_it_from_being_removed() {
    let mut lab = repository();
    lab.sh("echo '*.env' >.gitignore; git add .; git commit -qm ignore; git clone -q . ../lib; git submodule add -q ../lib lib; git commit -qm lib");
    for (script, words) in [
        ("echo secret >my.env", "lib/my.env"),
        ("echo 2 >a; git stash -q", "the stash"),
        ("git commit -q --allow-empty -m own; git tag own; git checkout -q HEAD^", "which is not pushed"),
        (
            "git commit -q --allow-empty -m own; cd ..; git commit -qam bump; git submodule deinit -q -f lib",
            "which is not pushed",
        ),
    ] {
        let (thread, folder) = make(&mut lab, json!({}));
        inside(&lab, &folder.join("lib"), script);
        assert_says(
            refused(&mut lab, "thread/delete", json!({"threadId": thread, "removeWorktree": true}), "unsavedWork"),
            &[words],
        );
    }
    lab.sh("git submodule update -q --init");
    let (thread, folder) = make(&mut lab, json!({}));
    inside(&lab, &folder, "echo 2 | tee lib/a lib/my.env");
    assert_eq!(each(&lab.call("worktree/bringIn", of(&thread))["skipped"], "path"), json!(["lib/my.env"]));
    let state = lab.call("worktree/inspect", of(&thread));
    assert_eq!((&state["unsaved"], &state["broughtIn"]), (&json!(["lib/my.env"]), &json!(["lib/a"])));
}

#[test]
fn what_it_cannot_take_of_the_uncommitted_state_or_bring_in_of_its_base_is_told() {
    let mut lab = repository();
    lab.sh("git worktree add -q side; git -C side commit -q --allow-empty -m side; echo mine >made");
    add_hook(&lab, "post-checkout", "echo hook >made");
    let (thread, folder) = make(&mut lab, json!({"uncommitted": true}));
    assert_says(
        &lab.read(&thread)["worktree"]["notes"],
        &["side/ was not copied", "made is as a checkout hook made it"],
    );
    assert!(!folder.join("side").exists());
    let (thread, _) = make(&mut lab, json!({"base": "side"}));
    assert_says(
        &lab.call("worktree/previewBringIn", of(&thread))["warnings"],
        &["started from side, with 1 commit that"],
    );
}
