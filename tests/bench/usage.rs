//! The memory and processor time of Respool at rest.

use std::time::Duration;
use std::{fs, thread};

use respool_test_support::Lab;

const IDLE: Duration = Duration::from_secs(20);
const PROGRAMS: [&str; 4] = ["respool", "respool-host", "WebKitWebProces", "WebKitNetworkPr"];

/// `memory` is `Pss`, which can be summed over processes, or `Rss`.
pub fn print_idle_use(what: &str, lab: &Lab, memory: &str) {
    thread::sleep(IDLE);
    let (_, before) = use_of(lab, memory);
    thread::sleep(IDLE);
    let (kilobytes, after) = use_of(lab, memory);
    let (megabytes, processor) = (kilobytes * 1024 / 1_000_000, (after - before) / IDLE.as_secs_f64() * 100.0);
    println!("{what}: {megabytes} MB {}, {processor:.2}% of a core", memory.to_uppercase());
}

/// Kilobytes, and seconds of processor time.
fn use_of(lab: &Lab, memory: &str) -> (u64, f64) {
    let (mut kilobytes, mut seconds) = (0, 0.0);
    for process in fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path()) {
        let read = |name: &str| fs::read_to_string(process.join(name)).unwrap_or_default();
        if PROGRAMS.contains(&read("comm").trim()) && read("environ").contains(lab.data.to_str().unwrap()) {
            let rollup = read("smaps_rollup");
            let mut words = rollup.split_whitespace().skip_while(|word| word.trim_end_matches(':') != memory);
            kilobytes += words.nth(1).unwrap().parse::<u64>().unwrap();
            let ticks: f64 = read("stat").split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum();
            seconds += ticks / 100.0;
        }
    }
    (kilobytes, seconds)
}
