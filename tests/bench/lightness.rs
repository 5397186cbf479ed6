//! What the window's benchmark measures. `page.js` has the part that runs in the page.

use std::time::{Duration, Instant};
use std::{env, fs, thread};

use respool_test_support::{Lab, wait_for};
use serde_json::json;

use crate::driver::controls::Window;
use crate::driver::desktop::Desktop;
use crate::driver::webdriver::Session;
use crate::samples::Samples;

const SHORT: usize = 10;
const MIDDLING: usize = 250;
const LONG: usize = 2000;
const THREADS: usize = 500;
const IDLE: Duration = Duration::from_secs(20);
/// A turn that changes a file, and fills half a screen.
const TURN: &str = "echo $RANDOM >file; seq -f 'line %g of the reply' 20";

pub fn measure() {
    let rounds = env::args().skip(1).find_map(|argument| argument.parse().ok()).unwrap_or(7);
    let mut samples = Samples::default();
    let mut lab = lab();
    for turns in [SHORT, MIDDLING, LONG] {
        let folder = lab.root.join(turns.to_string());
        fs::create_dir(&folder).unwrap();
        let thread = lab.thread_with(json!({"folder": folder, "title": format!("{turns} turns")}));
        (0..turns).for_each(|_| drop(lab.turn(&thread, TURN)));
    }

    let window = Window::open(&mut lab);
    window.expect_text("nav", &format!("{SHORT} turns"));
    window.page.run(include_str!("page.js")).unwrap();
    let time = |call: &str| window.page.run(&format!("return window.bench.{call}")).unwrap().as_f64().unwrap() / 1000.0;
    let open = |title: usize, turns: usize| time(&format!("open('{title} turns', {turns})"));
    for round in 0..rounds {
        let read = |title, turns| [open(title, turns), time("scroll()"), time("type()")];
        let (short, long) = (read(SHORT, SHORT), read(LONG, LONG + round));
        for (what, (long, short)) in ["open", "scroll", "type in"].iter().zip(long.into_iter().zip(short)) {
            samples.add(&format!("{what} {LONG} turns / {SHORT}"), long, short);
        }
        let turn = |title: usize| {
            open(SHORT, SHORT);
            open(title, title + round);
            time(&format!("turn({TURN:?}, {})", title + round + 1))
        };
        samples.add(&format!("a turn at {LONG} / at {MIDDLING}"), turn(LONG), turn(MIDDLING));
    }
    open(SHORT, SHORT);
    let stall = |script: &str, number| time(&format!("stall({script:?}, {number})"));
    let huge = stall("seq 100000000 | head -c 100000000", SHORT + 1);
    samples.add("longest frame, 100 MB of output / 20 lines", huge, stall(TURN, SHORT + 2));
    drop(window);

    let (mut empty, mut crowded) = (self::lab(), self::lab());
    for number in 0..THREADS {
        let folder = crowded.root.join(format!("project {}", number % 20));
        fs::create_dir_all(&folder).unwrap();
        let thread = crowded.thread_in(folder);
        crowded.turn(&thread, TURN);
    }
    for _ in 0..rounds {
        let what = format!("start with {THREADS} threads / with none");
        samples.add(&what, start(&mut crowded, "article"), start(&mut empty, "main button"));
    }
    samples.print_medians();
    idle(&mut lab);
}

fn lab() -> Lab {
    Lab::new(env!("CARGO_BIN_EXE_respool"))
}

/// The seconds from starting the program until the page shows `css`.
fn start(lab: &mut Lab, css: &str) -> f64 {
    lab.quit();
    let desktop = Desktop::start(lab);
    let began = Instant::now();
    let page = Session::start(desktop.command(lab, "WebKitWebDriver"), &lab.binary);
    wait_for(css, || page.select(css).ok()?.pop().map(drop));
    began.elapsed().as_secs_f64()
}

fn idle(lab: &mut Lab) {
    let window = Window::open(lab);
    window.open_thread(&format!("{LONG} turns"));
    thread::sleep(IDLE);
    let (_, before) = use_of(lab);
    thread::sleep(IDLE);
    let (kilobytes, after) = use_of(lab);
    let processor = (after - before) / IDLE.as_secs_f64() * 100.0;
    println!("idle with {LONG} turns open: {} MB PSS in all, {processor:.2}% of a core", kilobytes * 1024 / 1_000_000);
}

/// The PSS and the seconds of processor time of Respool and its web view's processes.
fn use_of(lab: &Lab) -> (u64, f64) {
    let (mut kilobytes, mut seconds) = (0, 0.0);
    for process in fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path()) {
        let read = |name: &str| fs::read_to_string(process.join(name)).unwrap_or_default();
        let is_app = ["respool\n", "WebKitWebProces\n", "WebKitNetworkPr\n"].contains(&read("comm").as_str());
        if is_app && read("environ").contains(lab.data.to_str().unwrap()) {
            let pss = read("smaps_rollup");
            kilobytes +=
                pss.split_whitespace().skip_while(|&word| word != "Pss:").nth(1).unwrap().parse::<u64>().unwrap();
            let ticks: f64 = read("stat").split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum();
            seconds += ticks / 100.0;
        }
    }
    (kilobytes, seconds)
}
