//! What the window's benchmark measures. `page.js` has the part that runs in the page.

use std::fs;
use std::time::Instant;

use respool_test_support::{Lab, wait_for};
use serde_json::json;

use crate::driver::controls::Window;
use crate::driver::desktop::Desktop;
use crate::driver::webdriver::Session;
use crate::samples::Samples;
use crate::usage::print_idle_use;

const SHORT: usize = 10;
const MIDDLING: usize = 250;
const LONG: usize = 2000;
const THREADS: usize = 500;
const FEW_FILES: usize = 10;
const MANY_FILES: usize = 2000;
/// A turn that changes a file, and fills half a screen.
pub const TURN: &str = "echo $RANDOM >file; seq -f 'line %g of the reply' 20";

pub fn measure(rounds: usize) {
    let mut samples = Samples::default();
    let mut lab = lab();
    for turns in [SHORT, MIDDLING, LONG] {
        let folder = lab.root.join(turns.to_string());
        fs::create_dir(&folder).unwrap();
        let thread = lab.thread_with(json!({"folder": folder, "title": format!("{turns} turns")}));
        (0..turns).for_each(|_| drop(lab.turn(&thread, TURN)));
    }
    for files in [FEW_FILES, MANY_FILES] {
        let folder = lab.root.join(format!("{files} files"));
        fs::create_dir(&folder).unwrap();
        // Each file has 25 lines removed and 25 added.
        lab.sh(&format!(
            "cd '{}' && git init -q && for n in $(seq {files}); do seq -f 'const n%g = \"old\";' 25 > $n.js; done \
             && git add . && git commit -qm first && sed -i s/old/new/ *.js",
            folder.display()
        ));
        lab.thread_with(json!({"folder": folder, "title": format!("{files} files")}));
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
        let review = |files: usize| {
            time(&format!("open('{files} files', 0)"));
            [time("openChanges()"), time("scrollChanges()")]
        };
        let (few, many) = (review(FEW_FILES), review(MANY_FILES));
        for (what, (many, few)) in ["open", "scroll"].iter().zip(many.into_iter().zip(few)) {
            samples.add(&format!("{what} the changes of {MANY_FILES} files / {FEW_FILES}"), many, few);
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

    let window = Window::open(&mut lab);
    window.open_thread(&format!("{LONG} turns"));
    print_idle_use(&format!("window and host, idle with {LONG} turns open"), &lab, "Pss");
}

pub fn lab() -> Lab {
    Lab::new(env!("CARGO_BIN_EXE_respool"))
}

/// The seconds from starting the program, with no host running, until the page shows `css`.
fn start(lab: &mut Lab, css: &str) -> f64 {
    lab.quit();
    assert!(lab.host("stop").output().unwrap().status.success());
    let desktop = Desktop::start(lab);
    let began = Instant::now();
    let page = Session::start(desktop.command(lab, "WebKitWebDriver"), &lab.binary);
    wait_for(css, || page.select(css).ok()?.pop().map(drop));
    began.elapsed().as_secs_f64()
}
