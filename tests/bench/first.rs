//! Times a folder's first checkpoint, each time in a new data directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use respool_test_support::Lab;
use serde_json::json;

use super::samples::Samples;
use super::{memory_mb, pause, project, seconds, stat_all};

pub struct First {
    /// The seconds from making the thread until its agent could start.
    pub alone: f64,
    /// Until that turn had ended, which takes another walk.
    pub with_a_turn: f64,
    pub thread: String,
    pub turn: String,
}

/// `scripts/bench scale [FILES] [ROUNDS]`: the same in a folder of `files` and in one of a tenth of that.
pub fn run_at_scale(files: usize, rounds: usize) {
    println!("{files} files against a tenth of that, medians of {rounds} rounds");
    let mut folders = [files, files / 10].map(|files| {
        let lab = Lab::new(env!("CARGO_BIN_EXE_respool"));
        // With its `.gitignore`, one more would be over the limit.
        let paths = project::commit(&lab, files - 1);
        (lab, paths)
    });
    let mut samples = Samples::default();
    // The two take turns, so that a slow spell of the computer's falls on both.
    for _ in 0..rounds {
        let [large, small] = folders.each_mut().map(|(lab, paths)| time_round(lab, paths));
        // The last two show how much of the growth is the system's own.
        let measures = ["First checkpoint", "A turn", "Only a stat of each file", "Only reading each file"];
        measures.into_iter().enumerate().for_each(|(row, what)| samples.add(what, large[row], small[row]));
    }
    samples.print_medians();
}

fn time_round(lab: &mut Lab, paths: &[PathBuf]) -> [f64; 4] {
    let first = time(lab, |lab| read_into_cache(lab, paths));
    pause();
    let turn = seconds(|| lab.turn(&first.thread, "true"));
    let (files, memory) = (paths.len() + 1, memory_mb(lab, "VmRSS"));
    println!("{files} files: a first checkpoint of {:.2} s, and {memory:.0} MB of memory", first.alone);
    lab.quit();
    [first.alone, turn, seconds(|| stat_all(&lab.folder, paths)), seconds(|| read_each(&lab.folder, paths))]
}

/// `set_cache` comes last of all, since removing a large store takes long enough for the cache to change.
pub fn time(lab: &mut Lab, set_cache: impl FnOnce(&Lab)) -> First {
    lab.quit();
    lab.sh(&format!("rm -rf {:?}; sync", lab.data));
    set_cache(lab);
    lab.call("thread/list", json!({}));
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
    let opened = now();
    let thread = lab.thread();
    let turn = lab.turn(&thread, "date +%s.%N >../began");
    let with_a_turn = now() - opened;
    First { alone: lab.sh("cat ../began").parse::<f64>().unwrap() - opened, with_a_turn, thread, turn }
}

/// A system can drop what has not been read for a while, even with memory to spare.
pub fn read_into_cache(lab: &Lab, paths: &[PathBuf]) {
    read_each(&lab.folder, paths);
    lab.sh("cat .git/index .git/objects/pack/* >/dev/null; find . -name node_modules -prune >/dev/null");
}

fn read_each(folder: &Path, paths: &[PathBuf]) {
    paths.par_iter().for_each(|path| drop(fs::read(folder.join(path)).unwrap()));
}

/// Only the contents go. Dropping the names and inodes too would take root, and slow the whole computer.
#[cfg(target_os = "linux")]
pub fn drop_from_cache(folder: &Path, paths: &[PathBuf]) {
    let packs = fs::read_dir(folder.join(".git/objects/pack")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.iter().map(|path| folder.join(path)).chain(packs).chain([folder.join(".git/index")]) {
        rustix::fs::fadvise(fs::File::open(path).unwrap(), 0, None, rustix::fs::Advice::DontNeed).unwrap();
    }
}
