//! Who wrote each line.

use super::*;

fn blame(lab: &mut Lab, thread: &str, path: &str) -> Value {
    lab.call("history/blame", json!({"threadId": thread, "path": path}))
}

/// Each line's author: the number of its turn, or else its kind.
fn in_short(blame: &Value) -> String {
    let name = |line: &Value| {
        let author = &blame["authors"][line["author"].as_u64().unwrap() as usize];
        let name = author["turn"]["number"].as_u64().map_or(author["kind"].to_string(), |number| number.to_string());
        name.replace('"', "") + if author["uncertain"] == true { "?" } else { "" }
    };
    blame["lines"].as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ")
}

fn authors(lab: &mut Lab, thread: &str, path: &str) -> String {
    in_short(&blame(lab, thread, path))
}

#[test]
fn each_line_has_its_step_the_user_or_the_time_before() {
    let mut lab = repository();
    let thread = lab.thread();
    assert_eq!(authors(&mut lab, &thread, "a"), "before");
    let first = lab.turn(&thread, "printf '2\\r\\n3\\r\\n' >>a");
    lab.sh("echo mine >>a");
    let second = lab.turn(&thread, "sed -i s/3/three/ a");
    lab.sh("printf 'no end' >>a");
    lab.quit();

    let found = blame(&mut lab, &thread, "a");
    assert_eq!(in_short(&found), "before 1 2 user user");
    assert_eq!(each(&found["lines"], "threadId"), json!([null, thread, thread, null, null]));
    assert_eq!(each(&found["lines"], "turnId"), json!([null, first, second, null, null]));
    assert_eq!(found["lines"][2]["stateId"], step_of(&mut lab, &thread, &second));
    assert_eq!(found["authors"][2]["label"], "sed -i s/3/three/ a");

    let then = json!({"threadId": thread, "path": "a", "checkpoint": lab.read(&thread)["turns"][0]["after"]});
    assert_eq!(in_short(&lab.call("history/blame", then)), "before 1 1");
}

#[test]
fn lines_are_followed_across_renames_with_and_without_edits() {
    let mut lab = repository();
    let thread = lab.thread();
    lab.turn(&thread, "seq 2 4 >>a");
    lab.turn(&thread, "mkdir sub; mv a 'sub/é c'; rm b");
    lab.turn(&thread, "sed s/4/four/ sub/é* >d; rm -r sub; echo other >e");
    assert_eq!([authors(&mut lab, &thread, "d"), authors(&mut lab, &thread, "e")], ["before 1 1 3", "3"]);
    lab.sh("mv d a");
    assert_eq!(authors(&mut lab, &thread, "a"), "before 1 1 3");
}

#[test]
fn a_line_that_is_restored_belongs_to_whoever_first_wrote_it() {
    let mut lab = repository();
    let thread = lab.thread();
    let first = lab.turn(&thread, "echo x >>a");
    lab.turn(&thread, "rm a");
    lab.turn(&thread, "printf '1\\nx\\n' >a");
    lab.turn(&thread, "echo y >a");
    lab.rewind(&thread, &first, "both");
    assert_eq!(authors(&mut lab, &thread, "a"), "before 1");
    lab.undo(&thread);
    let found = blame(&mut lab, &thread, "a");
    assert_eq!((in_short(&found), &found["authors"][0]["turn"]["cut"]), ("4".into(), &json!(true)));

    // Three-way, to a version that the file has never had.
    lab.turn(&thread, "seq 9 >b");
    let removal = lab.turn(&thread, "sed -i 1,2d b");
    lab.sh("echo mine >>b");
    let step = step_of(&mut lab, &thread, &removal);
    lab.call("step/takeBack", json!({"threadId": thread, "stateId": step}));
    assert_eq!(authors(&mut lab, &thread, "b"), "before 2 2 2 2 2 2 2 2 user");
}

#[test]
fn threads_in_shared_folders_keep_their_own_lines() {
    let mut lab = repository();
    lab.sh("mkdir sub; echo 1 >sub/c");
    let (outer, other, inner) = (lab.thread(), lab.thread(), lab.thread_in(lab.folder.join("sub")));
    lab.turn(&inner, "echo inner >>c");
    lab.turn(&outer, "echo outer >>sub/c");
    lab.turn(&inner, "echo again >>c");
    let held = hold(&mut lab, &outer);
    lab.turn(&other, "echo other >>sub/c");
    release(&mut lab, &outer, &held);
    for (thread, path) in [(&outer, "sub/c"), (&inner, "c")] {
        let found = blame(&mut lab, thread, path);
        assert_eq!(each(&found["lines"], "threadId"), json!([null, inner, outer, inner, other]));
        assert_eq!(in_short(&found), "before 1 1 2 1?");
    }
}

#[test]
fn a_running_turn_is_only_the_likely_author() {
    let mut lab = repository();
    let thread = lab.thread();
    let held = hold(&mut lab, &thread);
    lab.sh("echo 2 >>a");
    assert_eq!(authors(&mut lab, &thread, "a"), "before 1?");
    release(&mut lab, &thread, &held);
    assert_eq!(authors(&mut lab, &thread, "a"), "before 1");
}

#[test]
fn lines_keep_their_authors_into_a_worktree_and_out_of_it() {
    let mut lab = repository();
    let main = lab.thread();
    let first = lab.turn(&main, "echo main >>a");
    let side = lab.thread_with(json!({"worktree": true, "uncommitted": true}));
    lab.turn(&side, "echo side >>a");
    assert_eq!(each(&blame(&mut lab, &side, "a")["lines"], "threadId"), json!([null, main, side]));
    let fork = id_of(&lab.call("thread/fork", json!({"threadId": main, "turnId": first, "worktree": true})));
    assert_eq!(each(&blame(&mut lab, &fork, "a")["lines"], "threadId"), json!([null, fork]));

    lab.call("worktree/bringIn", of(&side));
    let found = blame(&mut lab, &main, "a");
    assert_eq!(each(&found["lines"], "threadId"), json!([null, main, side]));
    assert_eq!(each(&found["authors"], "canTakeBack"), json!([false, true, false]));
    lab.call("thread/delete", of(&side));
    assert_eq!(authors(&mut lab, &main, "a"), "before 1 applied");
}

#[test]
fn what_no_checkpoint_shows_is_not_put_down_to_the_user() {
    let mut lab = repository();
    lab.call("settings/write", json!({"turnsKept": 2}));
    let (thread, gone) = (lab.thread(), lab.thread());
    for turn in 1..=3 {
        lab.turn(&thread, &format!("echo turn{turn} >>a"));
    }
    lab.turn(&gone, "echo gone >>a");
    lab.call("thread/delete", of(&gone));
    assert_eq!(authors(&mut lab, &thread, "a"), "unknown unknown 2 3 unknown");

    lab.turn(&thread, "echo .env >.gitignore; seq 2 >.env");
    let ignored = blame(&mut lab, &thread, ".env");
    assert_eq!(in_short(&ignored), "unknown unknown");
    assert_says(&ignored["problem"], &["ignored by git"]);
    lab.turn(&thread, "rm .gitignore");
    assert_eq!(authors(&mut lab, &thread, ".env"), "unknown unknown");
}

#[test]
fn a_file_without_lines_is_refused_with_the_cause() {
    let mut lab = repository();
    lab.sh("printf 'a\\0b' >binary; seq 900000 >large; mkdir folder; : >empty; ln -s a link");
    let thread = lab.thread();
    for (path, code, cause) in [
        ("binary", "invalidParams", "binary"),
        ("large", "invalidParams", "4 MB"),
        ("folder", "notFound", "no file"),
        ("missing", "notFound", "no file"),
        ("", "notFound", "no file"),
    ] {
        assert_says(refused(&mut lab, "history/blame", json!({"threadId": thread, "path": path}), code), &[cause]);
    }
    assert_eq!([authors(&mut lab, &thread, "empty"), authors(&mut lab, &thread, "link")], ["", "before"]);
}

/// Every line is unique and says who wrote it, so the file itself is the oracle.
#[test]
fn seeded_edits_renames_and_ways_back_leave_every_line_its_writer() {
    for seed in 0..3 {
        let (mut lab, mut random) = (empty_lab(), fastrand::Rng::with_seed(seed));
        lab.sh("seq -f 'none %0200g' 30 >file0");
        let (threads, mut turns) = ([lab.thread(), lab.thread()], Vec::<(String, String, String)>::new());
        for round in 0..40 {
            let (file, thread) = (lab.sh("ls | head -1"), &threads[random.usize(..2)]);
            let line = random.usize(1..=lab.text(&file).unwrap().lines().count());
            let verb = ["i", "c", "a"][random.usize(..3)];
            let edit = |writer: &str| format!("sed -i '{line}{verb}{writer} {round}' {file}");
            match (random.usize(..8), random.choice(turns.clone())) {
                (0, _) => drop(lab.sh(&edit("none"))),
                (1, _) => drop(lab.turn(thread, &format!("mv {file} file{}", round + 1))),
                (2, Some((_, thread, turn))) => {
                    let step = step_of(&mut lab, &thread, &turn);
                    lab.call(
                        "restore/apply",
                        json!({"threadId": thread, "stateId": step, "despiteSharedFolder": true}),
                    );
                }
                (3, Some((_, thread, turn))) => {
                    let params = json!({"threadId": thread, "stateId": step_of(&mut lab, &thread, &turn)});
                    let refusal = lab.try_call("step/takeBack", params).err();
                    assert!(refusal.as_ref().is_none_or(|refusal| refusal.code == "conflict"), "{refusal:?}");
                }
                _ => turns.push((format!("turn {round}"), thread.clone(), lab.turn(thread, &edit("turn")))),
            }
            let file = lab.sh("ls | head -1");
            let writer = |line: &str| turns.iter().find(|(text, ..)| text == line).map(|(.., turn)| turn.clone());
            let writers: Value = lab.text(&file).unwrap().lines().map(writer).collect();
            assert_eq!(each(&blame(&mut lab, thread, &file)["lines"], "turnId"), writers, "seed {seed}, round {round}");
        }
    }
}
