//! Branches, pushes and updates, against a real bare remote.

use respool_test_support::Server;

use super::changes::commit;
use super::*;

/// A project with the remote `../far.git`, which somebody else has cloned to `../theirs`.
pub fn with_remote() -> (Lab, String) {
    let mut lab = repository();
    lab.sh("git init -q --bare ../far.git; git remote add origin ${PWD%/*}/far.git; git push -qu origin main; git clone -q ../far.git ../theirs");
    let thread = lab.thread();
    (lab, thread)
}

fn they(lab: &Lab, script: &str) {
    lab.sh(&format!("cd ../theirs; {script}; git add -A; git commit -qm theirs; git push -q origin HEAD"));
}

fn status(lab: &mut Lab, thread: &str, fields: &[&str]) -> Value {
    let status = lab.call("git/status", of(thread));
    fields.iter().map(|field| status[field].clone()).collect()
}

fn named(thread: &str, name: &str) -> Value {
    json!({"threadId": thread, "name": name})
}

fn await_step(lab: &mut Lab, wanted: impl Fn(&Value) -> bool) -> Value {
    lab.notification("git/step", |news| wanted(&news["step"]))["step"].take()
}

#[test]
fn the_next_step_leads_from_a_change_to_a_pull_request() {
    let (mut lab, thread) = with_remote();
    let all = ["branch", "upstream", "ahead", "behind", "operation", "isDefaultBranch", "next"];
    assert_eq!(status(&mut lab, &thread, &all), json!(["main", "origin/main", 0, 0, null, true, null]));
    lab.sh("git config core.autocrlf true; printf '1\\r\\n' >b");
    assert_eq!((status(&mut lab, &thread, &["next"]), lab.sh("git status --short")), (json!([null]), "M b".into()));
    lab.sh("echo 1 >b; git config core.autocrlf false; echo 2 >a");
    lab.call("git/branch", named(&thread, "fix/ä"));
    assert_eq!(status(&mut lab, &thread, &all), json!(["fix/ä", null, 0, 0, null, false, "commit"]));
    assert_eq!(lab.read(&thread)["branch"], "fix/ä");
    lab.call("changes/commit", commit(&thread, &["a"]));
    assert_eq!(status(&mut lab, &thread, &["unpushed", "next"]), json!([1, "push"]));

    add_hook(&lab, "pre-push", "cat >../pushed");
    assert_eq!(lab.call("git/push", of(&thread)), json!({"to": "origin/fix/ä", "commits": 1}));
    assert_eq!(status(&mut lab, &thread, &all), json!(["fix/ä", "origin/fix/ä", 0, 0, null, false, "pullRequest"]));
    assert_says(lab.text("../pushed").unwrap(), &[&lab.sh("git -C ../far.git rev-parse fix/ä")]);

    they(&lab, "git switch -qc theirs; touch c");
    lab.call("git/fetch", of(&thread));
    lab.call("git/switch", named(&thread, "origin/theirs"));
    assert_eq!(
        (status(&mut lab, &thread, &all[..2]), lab.sh("cat a; ls")),
        (json!(["theirs", "origin/theirs"]), "1\na\nb\nc".into())
    );
    assert_eq!(states(&mut lab, &thread)[0]["label"], "Before switching to theirs");
    assert_eq!(lab.refusal("git/switch", named(&thread, "--detach")).code, "notFound");
}

#[test]
fn no_setting_forces_a_push_and_each_failure_names_its_way_out() {
    let (mut lab, thread) = with_remote();
    they(&lab, "touch c");
    lab.sh("git commit -q --allow-empty -m mine; git branch other; git config remote.origin.push '+refs/heads/*:refs/heads/*'");
    let standing = |lab: &Lab| lab.sh("git for-each-ref; cat .git/config; git -C ../far.git for-each-ref");
    let fails = |lab: &mut Lab, method, code, words: &[&str]| {
        let before = standing(lab);
        assert_says(refused(lab, method, of(&thread), code), words);
        assert_eq!(standing(lab), before);
    };
    fails(&mut lab, "git/push", "pushRejected", &["origin/main has commits", "pull them in"]);
    assert_eq!(lab.call("git/update", json!({"threadId": thread, "fromUpstream": true}))["commits"], 1);

    lab.sh("printf '#!/bin/sh\\necho protected; exit 1' >../far.git/hooks/update; chmod +x ../far.git/hooks/update");
    fails(&mut lab, "git/push", "gitFailed", &["origin refused", "protected"]);
    add_hook(&lab, "pre-push", "echo tests fail; exit 1");
    fails(&mut lab, "git/push", "gitFailed", &["its hook", "tests fail"]);
    lab.sh("git remote set-url origin ../gone.git");
    for method in ["git/push", "git/fetch", "git/update"] {
        fails(&mut lab, method, "gitFailed", &["could not reach or sign in to origin", "check the network"]);
    }
    lab.sh("git remote remove origin");
    for method in ["git/push", "git/fetch", "git/update"] {
        fails(&mut lab, method, "gitFailed", &["no remote", "git remote add"]);
    }
}

#[test]
fn an_update_merges_the_base_as_the_remote_has_it_and_its_conflicts_can_be_aborted() {
    let (mut lab, main) = with_remote();
    they(&lab, "git switch -qc release; touch old");
    lab.sh("git fetch -q; git branch -q release origin/release");
    let thread = lab.thread_with(json!({"worktree": true, "base": "release"}));
    they(&lab, "echo theirs | tee a c");
    lab.turn(&thread, "echo ours >a; git commit -qam ours; echo mine >b");
    assert_eq!(
        lab.call("git/update", of(&thread)),
        json!({"conflicts": ["a"], "from": "origin/release", "commits": 1})
    );
    assert_eq!(status(&mut lab, &thread, &["operation", "conflicts", "next"]), json!(["merge", 1, "commit"]));
    for (method, params) in [("git/update", of(&thread)), ("git/switch", named(&thread, "release"))] {
        assert_says(lab.refusal(method, params).message, &["merge is under way"]);
    }

    lab.turn(&thread, "echo half done >a");
    lab.call("git/abort", of(&thread));
    lab.turn(&thread, "git status --short; cat a b");
    assert_eq!(lab.turns(&thread)[2]["reply"], " M b\nours\nmine\n");
    assert_eq!(
        each(&json!(states(&mut lab, &thread)), "label"),
        json!(["Before updating from origin/release", "Before aborting the merge"])
    );
    assert_eq!(lab.call("git/update", of(&main)), json!({"conflicts": [], "from": "origin/main", "commits": 0}));
}

#[test]
fn an_update_writes_over_no_edit_and_no_ignored_file() {
    let (mut lab, thread) = with_remote();
    they(&lab, "echo theirs | tee a .env");
    lab.sh("git commit -q --allow-empty -m mine; echo .env >.git/info/exclude; echo secret >.env; echo mine >a");
    assert_says(refused(&mut lab, "git/update", of(&thread), "unsavedWork"), &[".env"]);
    lab.sh("git branch -q theirs origin/main; git stash -q");
    refused(&mut lab, "git/switch", named(&thread, "theirs"), "gitFailed");
    lab.sh("git stash pop -q; rm .env");
    assert_says(
        refused(&mut lab, "git/update", of(&thread), "gitFailed"),
        &["commit them first", "would be overwritten"],
    );
}

#[test]
fn an_update_waits_for_a_working_thread_and_a_step_can_be_stopped() {
    let (mut lab, thread) = with_remote();
    let other = lab.thread_with(json!({"title": "Other"}));
    they(&lab, "touch c");
    let turn = hold(&mut lab, &other);
    let is_waiting = |step: &Value| step["progress"].to_string().contains("Waiting for “Other”");
    let update = lab.serve().send("git/update", of(&thread));
    await_step(&mut lab, is_waiting);
    assert_eq!(lab.refusal("git/push", of(&thread)).code, "folderBusy");
    lab.call("git/cancel", of(&thread));
    assert_eq!(lab.serve().answer(update).unwrap_err().code, "stopped");

    let update = lab.serve().send("git/update", of(&thread));
    wait_until("it to wait", || is_waiting(&lab.call("git/status", of(&thread))["step"]));
    assert_eq!(lab.text("c"), None);
    release(&mut lab, &other, &turn);
    assert_eq!(lab.serve().answer(update).unwrap()["commits"], 1);

    lab.sh("git commit -q --allow-empty -m mine");
    add_hook(&lab, "pre-push", "echo running the tests >&2; sleep 300");
    let push = lab.serve().send("git/push", of(&thread));
    await_step(&mut lab, |step| step["progress"] == "running the tests");
    lab.call("git/cancel", of(&thread));
    assert_eq!(lab.serve().answer(push).unwrap_err().code, "stopped");
    assert_eq!(status(&mut lab, &thread, &["ahead", "step"]), json!([1, null]));
}

#[test]
fn a_passphrase_is_asked_of_the_user_who_is_there_for_signing_and_for_ssh() {
    let (mut lab, there) = (repository(), empty_lab());
    let server = Server::start(&there);
    server.introduce(&mut lab, "box", "");
    there.sh("git init -q --bare");
    lab.sh(&format!(
        "ssh-keygen -q -p -P '' -N sesame -f ~/.ssh/box; git remote add origin box:{}; echo 2 >a
         git config core.sshCommand 'ssh -F ~/.ssh/config'; git config gpg.format ssh; git config user.signingKey ~/.ssh/box; git config commit.gpgSign true",
        there.folder.display()
    ));
    let (thread, attended) = (lab.thread(), json!({"attended": true}));
    for (method, params) in [("changes/commit", commit(&thread, &["a"])), ("git/push", of(&thread))] {
        assert_eq!(lab.refusal(method, params.clone()).code, "gitFailed");
        let call = lab.serve().send(method, with(params, attended.clone()));
        let question = await_step(&mut lab, |step| step["question"].is_object())["question"].take();
        assert!(question["kind"] == "secret" && question["text"].to_string().contains("passphrase"), "{question}");
        lab.call("git/answer", json!({"threadId": thread, "questionId": question["id"], "answer": "sesame"}));
        lab.serve().answer(call).unwrap();
    }
    assert_says(there.sh("git cat-file commit main"), &["SSH SIGNATURE"]);
    lab.quit();
    assert_eq!(lab.sh("grep -rl sesame ../data || true"), "");
}

#[test]
fn an_abort_saves_all_that_it_replaces_or_is_refused() {
    let (mut lab, top) = with_remote();
    lab.sh("mkdir app; echo 1 | tee app/x c.env; git add .; git commit -qm app; git push -q; git -C ../theirs pull -q; echo '*.env' >.git/info/exclude");
    they(&lab, "echo theirs | tee a app/x; rm c.env");
    lab.sh("echo ours | tee a app/x; git commit -qam ours");
    let app = lab.folder.join("app");
    let thread = lab.thread_in(app);
    assert_eq!(lab.call("git/update", of(&thread))["conflicts"], json!(["../a", "x"]));
    lab.call("settings/write", json!({"maxFileMb": 1}));
    lab.sh("echo resolved | tee a app/x c.env; head -c 2000000 /dev/zero >app/large; git add app/large");
    assert_says(refused(&mut lab, "git/abort", of(&thread), "noCheckpoint"), &["large"]);

    lab.sh("git rm -qf app/large");
    let files = lab.files();
    lab.call("git/abort", of(&thread));
    let saved = states(&mut lab, &top).pop().unwrap();
    lab.call("restore/apply", json!({"threadId": top, "stateId": saved["id"]}));
    assert_eq!(lab.files(), files);
}

#[test]
fn an_update_that_is_stopped_or_fails_half_way_is_taken_back_or_says_so() {
    let (mut lab, thread) = with_remote();
    they(&lab, "echo theirs | tee a z");
    lab.sh("git commit -q --allow-empty -m mine; echo mine >b; git fetch -q");
    add_hook(&lab, "pre-merge-commit", "echo checking >&2; sleep 300");
    let (files, update) = (lab.files(), lab.serve().send("git/update", of(&thread)));
    await_step(&mut lab, |step| step["progress"] == "checking");
    lab.call("git/cancel", of(&thread));
    assert_says(lab.serve().answer(update).unwrap_err().message, &["nothing was changed"]);
    assert_eq!((lab.files(), lab.sh("git status --short")), (files, "M b".into()));

    lab.sh("echo 'z filter=broken' >.git/info/attributes; git config filter.broken.smudge false; git config filter.broken.required true");
    assert_says(
        lab.refusal("git/update", of(&thread)).message,
        &["some files have changed", "Before updating from origin/main"],
    );
}

#[test]
fn a_file_that_follows_a_renamed_folder_writes_over_no_ignored_one() {
    let (mut lab, thread) = with_remote();
    lab.sh("mkdir p; seq 9 >p/x; git add .; git commit -qm p; git push -q; git -C ../theirs pull -q");
    they(&lab, "echo theirs >p/k.env");
    lab.sh("git mv p z; git commit -qm z; echo '*.env' >.git/info/exclude; echo secret >z/k.env");
    assert_says(refused(&mut lab, "git/update", of(&thread), "unsavedWork"), &["z/k.env"]);
}

#[test]
fn odd_settings_and_standings_are_kept_to_or_named() {
    let (mut lab, thread) = with_remote();
    lab.sh("git config remote.origin.push HEAD:refs/for/main; git commit -q --allow-empty -m mine");
    assert_says(refused(&mut lab, "git/push", of(&thread), "gitFailed"), &["refs/for/main"]);
    lab.sh("git config --unset remote.origin.push; git remote set-branches origin main; git switch -qc single");
    lab.call("git/push", of(&thread));
    assert_eq!(
        status(&mut lab, &thread, &["upstream", "unpushed", "next"]),
        json!(["origin/single", 0, "pullRequest"])
    );
    lab.sh("git -C ../far.git branch -qD single");
    assert_says(
        lab.refusal("git/update", json!({"threadId": thread, "fromUpstream": true})).message,
        &["origin has no branch single"],
    );

    lab.sh("git switch -q --detach; git commit -q --allow-empty -m loose");
    refused(&mut lab, "git/switch", named(&thread, "main"), "unsavedWork");
}

#[test]
fn the_status_tells_how_the_last_step_ended_and_what_stands_in_the_way_of_the_next() {
    let (mut lab, thread) = with_remote();
    assert_eq!(status(&mut lab, &thread, &["lastStep", "remoteProblem"]), json!([null, null]));
    lab.sh("git switch -qc fix; git commit -q --allow-empty -m mine");
    let pushed = lab.call("git/push", of(&thread));
    assert_eq!(
        status(&mut lab, &thread, &["lastStep"])[0],
        json!({"kind": "push", "outcome": {"type": "pushed", "result": pushed}})
    );
    assert_says(lab.call("pullRequest/read", of(&thread))["obstacle"].as_str().unwrap(), &["is a folder"]);

    lab.sh("git remote remove origin");
    let refusal = lab.refusal("git/fetch", of(&thread));
    let status = lab.call("git/status", of(&thread));
    assert_eq!(status["lastStep"]["outcome"]["error"]["message"], refusal.message);
    assert_says(status["remoteProblem"].as_str().unwrap(), &["no remote; add one"]);
}
