//! Times a folder's first checkpoint, each time in a new data directory.

use std::fs;
use std::path::PathBuf;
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
    let [large, small] = [files, files / 10].map(|files| {
        let mut lab = Lab::new(env!("CARGO_BIN_EXE_respool"));
        // With its `.gitignore`, one more would be over the limit.
        let paths = project::commit(&lab, files - 1);
        let round = |_| {
            read_into_cache(&lab, &paths);
            let first = time(&mut lab);
            pause();
            let turn = seconds(|| lab.turn(&first.thread, "true"));
            let stat = seconds(|| stat_all(&lab.folder, &paths));
            [first.alone, turn, stat, seconds(|| read_into_cache(&lab, &paths))]
        };
        let times: Vec<_> = (0..rounds).map(round).collect();
        println!("Memory with {files} files: {:.0} MB", memory_mb(&mut lab, "VmRSS"));
        times
    });
    let mut samples = Samples::default();
    for (large, small) in large.into_iter().zip(small) {
        // The last two show how much of the growth is the system's own.
        let measures = ["First checkpoint", "A turn", "Only a stat of each file", "Only reading each file"];
        measures.into_iter().enumerate().for_each(|(row, what)| samples.add(what, large[row], small[row]));
    }
    samples.print_medians();
}

pub fn time(lab: &mut Lab) -> First {
    lab.quit();
    lab.sh(&format!("rm -rf {:?}; sync", lab.data));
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
    let folder = &lab.folder;
    paths.par_iter().for_each(|path| drop(fs::read(folder.join(path)).unwrap()));
    lab.sh("cat .git/objects/pack/* >/dev/null");
}

/// Only the contents go. Dropping the names and inodes too would take root, and slow the whole computer.
#[cfg(target_os = "linux")]
pub fn drop_from_cache(folder: &std::path::Path, paths: &[PathBuf]) {
    let packs = fs::read_dir(folder.join(".git/objects/pack")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.iter().map(|path| folder.join(path)).chain(packs).chain([folder.join(".git/index")]) {
        rustix::fs::fadvise(fs::File::open(path).unwrap(), 0, None, rustix::fs::Advice::DontNeed).unwrap();
    }
}
