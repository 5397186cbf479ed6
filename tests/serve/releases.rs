//! What each release stored still opens, and still goes back.
//!
//! An archive in `tests/releases` holds a data directory and its projects. That of a released version is never made again.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::*;

const UPDATE: &str = "RESPOOL_UPDATE_FIXTURE";
/// The database has the project's absolute path, so the scratch folder is mounted at a place that every machine has.
const PLACE: &str = "/mnt";
const FOR_EVER_DAYS: u32 = 100_000;
/// Each released version, with the SHA-256 of its archive. The package keeps its version for a while after a release.
const RELEASED: &[(&str, &str)] = &[
    ("0.1.0", "7c6edb036ff9de4a0300f2917dd3e7d138d7fcaa8a32bd1264406217fbffbf4e"),
    ("0.2.0", "0da7c588e18f3a7afbcc1c5b218a2756d68a2bce87ba5fbfa8ff33293f17e353"),
];

fn serve_in_place(lab: &mut Lab) {
    let mount = format!("mount --bind {:?} {PLACE} && export HOME={PLACE}/home", lab.root);
    lab.serve_after_mounting(&mount);
}

fn archives() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

fn archive_of(version: &str) -> PathBuf {
    archives().join(format!("{version}.tar.gz"))
}

fn make_archive(version: &str) {
    let archive = archive_of(version);
    let is_released = RELEASED.iter().any(|(released, _)| *released == version);
    assert!(!is_released, "{version} is released, so its archive stays. Raise the version in Cargo.toml first");
    // This also covers a release that has yet to be listed.
    assert!(!archive.exists(), "{archive:?} is never overwritten. If {version} is not released, delete it first");

    let mut lab = empty_lab();
    lab.sh(r"printf 'one\r\n' >a; printf '\0\377' >binary; mkdir -m 700 empty; ln -s a link");
    serve_in_place(&mut lab);
    lab.call("settings/write", json!({"daysKept": FOR_EVER_DAYS}));
    work_in_a_repository(&mut lab);
    let thread = lab.thread_with(json!({"folder": format!("{PLACE}/project"), "title": "Kept"}));
    write_slate(&mut lab, &thread, "first");
    lab.turn(&thread, "echo needle");
    write_slate(&mut lab, &thread, "second");
    let second = lab.turn(&thread, "echo two >a; chmod +x a; rm binary link; rmdir empty; echo new >日本");
    lab.call("checkpoint/create", json!({"threadId": thread, "name": "named"}));
    lab.turn(&thread, "echo cut");
    lab.rewind(&thread, &second, "conversation");
    lab.quit();
    fs::create_dir_all(archives()).unwrap();
    let options = "--exclude=ballast --exclude=logs --owner=0 --group=0 --numeric-owner";
    lab.sh(&format!("tar -czf {archive:?} -C .. {options} data project repository home/Respool"));
}

/// Leaves a pinned thread with a step, a discarded file and a held prompt, and two attempts in worktrees.
fn work_in_a_repository(lab: &mut Lab) {
    lab.sh("git init -q --template= ../repository; cd ../repository; echo 1 >a; git add .; git commit -qm start");
    let folder = format!("{PLACE}/repository");
    let thread = lab.thread_with(json!({"folder": folder, "title": "Pinned"}));
    lab.call("thread/mark", with(of(&thread), json!({"pinned": true})));
    let prompt = json!({"text": "echo 2 >>a; echo discarded >b", "promptId": "first"});
    let turn = lab.call("turn/start", with(of(&thread), prompt))["turnId"].take();
    assert_eq!(lab.finish(turn.as_str().unwrap()), "completed");
    lab.call("changes/discard", with(of(&thread), json!({"path": "b"})));
    lab.call("queue/hold", of(&thread));
    lab.call("turn/start", with(of(&thread), json!({"text": "cat a b c", "ifHeld": "wait"})));

    let attempts = json!({"folder": folder, "text": "echo tried >c", "attempts": vec![json!({"agent": "shell"}); 2]});
    for attempt in lab.call("attempts/start", attempts)["threads"].as_array().unwrap() {
        lab.notification("turn/ended", |ended| ended["threadId"] == attempt["id"]);
    }
}

fn go_on_in_the_repository(lab: &mut Lab) {
    let threads = lab.call("thread/list", json!({}))["threads"].take();
    let find = |is_wanted: fn(&&Value) -> bool| id_of(threads.as_array().unwrap().iter().find(is_wanted).unwrap());
    let (thread, attempt) = (find(|it| it["pinned"] == true), find(|it| it["attempt"]["number"] == 2));
    let turn = lab.call("prompt/find", with(of(&thread), json!({"promptId": "first"})))["turnId"].take();
    let blame = lab.call("history/blame", with(of(&thread), json!({"path": "a"})));
    assert_eq!(each(&blame["lines"], "turnId"), json!([null, turn]));

    let before_the_discard = id_of(&states(lab, &thread)[0]);
    lab.call("restore/apply", with(of(&thread), json!({"stateId": before_the_discard})));
    let compared = lab.call("attempts/compare", of(&attempt));
    assert_eq!(each(&compared["attempts"][1]["files"], "path"), json!(["c"]));
    as_previewed(lab, BRING_IN, of(&attempt));

    assert_eq!(each(&lab.read(&thread)["queue"], "held"), json!([true]));
    lab.call("queue/resume", of(&thread));
    lab.notification("turn/ended", |ended| ended["threadId"] == thread);
    assert_eq!(lab.turns(&thread)[1]["reply"], "1\n2\ndiscarded\ntried\n");
}

fn open_and_rewind(archive: &Path) {
    let mut lab = empty_lab();
    lab.sh(&format!("tar -xpzf {archive:?} -C .. --no-same-owner"));
    let stored = lab.files();
    serve_in_place(&mut lab);
    assert_eq!(lab.call("settings/read", json!({}))["settings"]["daysKept"], FOR_EVER_DAYS);
    let listed = lab.call("thread/list", json!({}))["threads"][0].take();
    let thread = listed["id"].as_str().unwrap();
    assert_eq!(listed["title"], "Kept");
    assert_eq!(lab.call("thread/search", json!({"query": "needle"}))["matches"][0]["turnNumber"], 1);

    lab.call("rewind/bringBack", of(thread));
    let turns = lab.turns(thread);
    assert_eq!(turns[2]["reply"].as_str().unwrap().trim(), "cut");
    lab.rewind(thread, turns[0]["id"].as_str().unwrap(), "both");
    let first = "one^M$\n^@M-^?a\n700\na\nbinary\nempty\nlink";
    assert_eq!(lab.sh("cat -A a binary; readlink link; stat -c %a empty; test ! -x a; ls"), first);
    assert_eq!(slate(&mut lab, thread), json!(["first"]));

    let states = lab.call("history/read", of(thread))["states"].take();
    let named = states.as_array().unwrap().iter().find(|state| state["label"] == "named").unwrap();
    lab.call("restore/apply", json!({"threadId": thread, "stateId": named["id"]}));
    assert_eq!(lab.files(), stored);
    lab.turn(thread, "test -x a");
    // That release had none of those things.
    if archive != archive_of("0.1.0") {
        go_on_in_the_repository(&mut lab);
    }
}

#[test]
fn every_releases_data_opens_whole_and_rewinds() {
    let version = env!("CARGO_PKG_VERSION");
    if env::var_os(UPDATE).is_some() {
        make_archive(version);
    }
    for (released, checksum) in RELEASED {
        let found = empty_lab().sh(&format!("sha256sum {:?}", archive_of(released)));
        assert!(found.starts_with(checksum), "the archive of {released} has changed. Restore it from git");
    }
    assert!(
        archive_of(version).exists(),
        "{version} has no archive. Run: {UPDATE}=1 cargo test --test outside releases"
    );
    fs::read_dir(archives()).unwrap().for_each(|archive| open_and_rewind(&archive.unwrap().path()));
}
