//! Threads in git worktrees of their own.

use std::path::PathBuf;

use super::*;

fn in_worktree(lab: &mut Lab, folder: PathBuf) -> (String, PathBuf) {
    let thread = lab.thread_with(json!({"folder": folder, "worktree": true, "title": "Fix: the naïve/parser"}));
    (thread.clone(), lab.read(&thread)["folder"].as_str().unwrap().into())
}

#[test]
fn a_worktree_is_outside_the_project_on_its_own_branch_with_the_named_ignored_files() {
    let mut lab = repository();
    lab.sh("mkdir -p app/deps; echo 1 >app/c; printf '.env*\ndeps\n*.key\n' >.gitignore; git add .; git commit -qm app
            echo s | tee .env app/.env.local app/deps/.env app/private.key; chmod 600 .env; echo uncommitted >a");
    let (files, app) = (lab.files(), lab.folder.join("app"));
    let (thread, folder) = in_worktree(&mut lab, app.clone());
    assert!(folder.ends_with("app") && !folder.starts_with(&lab.folder) && !folder.starts_with(&lab.data));
    lab.turn(&thread, "git branch --show-current; ls -A; cat ../a; stat -c %a ../.env; echo 2 >c");
    assert_says(
        lab.turns(&thread)[0]["reply"].as_str().unwrap(),
        &["respool/fix-the-naïve-parser-", "\n.env.local\nc\n1\n600\n"],
    );
    assert_eq!(lab.files(), files);

    lab.call("settings/write", json!({"worktreeCopies": ["*.key"]}));
    lab.quit();
    let (_, folder) = in_worktree(&mut lab, app);
    assert_eq!((folder.join("private.key").exists(), folder.join(".env.local").exists()), (true, false));
}

#[test]
fn removing_a_worktree_drops_only_what_the_user_was_shown() {
    let mut lab = repository();
    lab.sh("printf '.env*\n*.log\n' >.gitignore; git add .; git commit -qm ignore; echo s >.env");
    let project = lab.folder.clone();
    let (thread, folder) = in_worktree(&mut lab, project.clone());
    lab.turn(&thread, "echo 2 >b; git commit -qam kept; echo 2 >a; touch 'new file' run.log");
    let unsaved = lab.call("worktree/inspect", of(&thread))["unsaved"].take();
    assert_eq!(unsaved, json!(["a", "new file", "run.log"]));
    let remove = |discard: &Value| json!({"threadId": thread, "removeWorktree": true, "discard": discard});
    assert_says(refused(&mut lab, "thread/delete", remove(&json!(["a"])), "unsavedWork"), &["new file"]);

    let neighbour = lab.thread_in(&folder);
    refused(&mut lab, "thread/delete", remove(&unsaved), "folderBusy");
    lab.call("thread/delete", of(&neighbour));
    assert!(folder.exists());
    lab.call("thread/delete", remove(&unsaved));
    assert!(!folder.exists());
    assert_says(lab.sh("git log --branches='respool/*' --oneline"), &["kept"]);

    let (clean, _) = in_worktree(&mut lab, project);
    lab.call("thread/delete", json!({"threadId": clean, "removeWorktree": true}));
    assert_eq!(lab.sh("git branch --list 'respool/*' | wc -l; git worktree list | wc -l"), "1\n1");
}

#[test]
fn edits_that_git_status_hides_and_each_new_file_count_as_unsaved() {
    let mut lab = repository();
    lab.sh("echo 1 >same; git add .; git commit -qm same");
    let project = lab.folder.clone();
    let (thread, folder) = in_worktree(&mut lab, project);
    lab.turn(
        &thread,
        "git update-index --assume-unchanged a same; git update-index --skip-worktree b
                       echo 2 | tee a b; mkdir new; touch new/one",
    );
    let unsaved = lab.call("worktree/inspect", of(&thread))["unsaved"].take();
    assert_eq!(unsaved, json!(["new/one", "a", "b"]));
    let remove = json!({"threadId": thread, "removeWorktree": true, "discard": unsaved});
    lab.turn(&thread, "touch new/two");
    assert_says(refused(&mut lab, "thread/delete", remove.clone(), "unsavedWork"), &["new/two"]);
    in_worktree(&mut lab, folder);
    assert_says(refused(&mut lab, "thread/delete", remove, "folderBusy"), &["made from it"]);
}

#[test]
fn work_in_a_submodule_counts_as_unsaved_and_a_bring_in_names_what_it_leaves() {
    let mut lab = repository();
    lab.sh(
        "git clone -q . ../lib; git submodule add -q ../lib lib; git submodule add -q ../lib bare; git commit -qm libs
         git submodule deinit -q bare",
    );
    lab.call("settings/write", json!({"maxFileMb": 1}));
    let project = lab.folder.clone();
    let (thread, _) = in_worktree(&mut lab, project);
    lab.turn(
        &thread,
        "git submodule update -q --init lib; git -C lib commit -q --allow-empty -m own; echo 2 >bare/a
                       head -c 2000000 /dev/zero >large; git add large lib; git commit -qm moved",
    );
    let unsaved = lab.call("worktree/inspect", of(&thread))["unsaved"].take();
    assert_eq!((&unsaved[0], unsaved.as_array().unwrap().len()), (&json!("bare/"), 2));
    assert_says(&unsaved[1], &["in lib, which is not pushed"]);
    assert_eq!(each(&lab.call("worktree/previewBringIn", of(&thread))["skipped"], "path"), json!(["large"]));
}

#[test]
fn a_slow_checkout_holds_up_no_other_call() {
    let mut lab = repository();
    let gate = lab.root.join("gate");
    lab.sh(&format!(
        "echo 'until rm {gate:?}; do sleep 0.02; done' >.git/hooks/post-checkout; chmod +x .git/hooks/post-checkout"
    ));
    let params = json!({"folder": lab.folder, "agent": "shell", "worktree": true});
    let creating = lab.serve().send("thread/create", params);
    assert_eq!(lab.call("thread/list", json!({}))["threads"], json!([]));
    fs::write(gate, "").unwrap();
    lab.serve().answer(creating).unwrap();
}

#[test]
fn a_folder_that_can_have_no_worktree_says_why() {
    let mut lab = empty_lab();
    let params = json!({"folder": lab.folder, "agent": "shell", "worktree": true});
    assert_says(lab.refusal("thread/create", params.clone()).message, &["needs a git repository"]);
    lab.sh("git init -q");
    assert_says(lab.refusal("thread/create", params).message, &["needs a commit"]);
    assert_eq!(lab.call("thread/list", json!({}))["threads"], json!([]));
}
