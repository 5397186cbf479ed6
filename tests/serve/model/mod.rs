//! Random turns by two threads in one folder, the user's edits, every way back and restarts, against a simple model.
//!
//! After each operation Respool must stand where the model does. Besides: a refusal changes nothing, a preview equals
//! what apply does, an operation and its reverse give back the same bytes, and at the end all that any checkpoint held
//! can still be had. `RESPOOL_MODEL_SEEDS=100` tries the first 100 seeds, and `17..18` one.

mod checks;
mod ways_back;
mod world;

use std::collections::BTreeMap;
use std::rc::Rc;

use fastrand::Rng;

use self::world::{Edit, World};
use super::*;

const SEEDS: &str = "4";
const OPERATIONS: usize = 120;

struct Run {
    lab: Lab,
    random: Rng,
    world: World,
    threads: [Thread; 2],
    /// Counts operations, and the starts and ends of turns.
    time: u32,
    /// The thread whose turn runs.
    working: Option<usize>,
    /// Every finished turn, cut ones too.
    turns: Vec<Rc<Turn>>,
    /// Steps, named checkpoints and saved states, by id.
    states: BTreeMap<String, Moment>,
    /// How often each call had each outcome.
    outcomes: BTreeMap<String, u32>,
}

#[derive(Default)]
struct Thread {
    id: String,
    turns: Vec<Rc<Turn>>,
    slate: Option<String>,
    moves: Vec<Move>,
}

struct Turn {
    id: String,
    thread: usize,
    start: Moment,
    end: Moment,
}

#[derive(Clone)]
struct Moment {
    world: World,
    slate: Option<String>,
    time: u32,
}

/// A rewind, a clearing or a restore.
struct Move {
    /// What Bring back turns would return.
    left: Option<Left>,
    /// The folder before it, for as long as that can return.
    files: Option<World>,
}

#[derive(Clone)]
struct Left {
    turns: Vec<Rc<Turn>>,
    /// The ids of the turns that stayed.
    stayed: Vec<String>,
    slate: Option<String>,
    by_clearing: bool,
}

#[test]
fn respool_agrees_with_the_model() {
    let seeds = std::env::var("RESPOOL_MODEL_SEEDS").unwrap_or(SEEDS.into());
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    let mut outcomes = BTreeMap::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        let mut run = Run::new(seed, outcomes);
        for _ in 0..OPERATIONS {
            run.operate();
            run.check_standing();
        }
        run.check_nothing_is_lost();
        outcomes = run.outcomes;
    }
    println!("{outcomes:#?}");
}

fn ids(turns: &[Rc<Turn>]) -> Vec<String> {
    turns.iter().map(|turn| turn.id.clone()).collect()
}

impl Run {
    fn new(seed: u64, outcomes: BTreeMap<String, u32>) -> Self {
        let mut lab = empty_lab();
        lab.sh("git init -q; git commit -q --allow-empty -m start");
        let threads = [(); 2].map(|()| Thread { id: lab.thread(), ..Thread::default() });
        let (world, turns, states) = Default::default();
        Self { lab, random: Rng::with_seed(seed), world, threads, time: 0, working: None, turns, states, outcomes }
    }

    fn operate(&mut self) {
        // A thread keeps the floor for a while, since the other's turn rules out most ways back.
        let thread = (self.time / 40 + u32::from(self.random.u8(..6) == 0)) as usize % 2;
        self.time += 1;
        match self.random.u8(..100) {
            0..24 => self.turn(thread, false),
            24..29 => self.turn(thread, true),
            29..40 => drop(self.lab.sh(&self.world.edit(&mut self.random))),
            40..44 => {
                let text = self.time.to_string();
                write_slate(&mut self.lab, &self.threads[thread].id, &text);
                self.threads[thread].slate = Some(text);
            }
            44..46 => self.lab.quit(),
            46..48 => self.lab.crash(),
            _ => self.go_back(thread),
        }
    }

    /// A turn either edits files, or waits while either thread tries a way back.
    fn turn(&mut self, thread: usize, waits: bool) {
        let (id, start) = (self.threads[thread].id.clone(), self.moment(thread));
        let turn = if waits {
            println!("thread {thread} starts to work");
            let turn = hold(&mut self.lab, &id);
            self.working = Some(thread);
            let asker = self.random.usize(..2);
            self.go_back(asker);
            self.working = None;
            release(&mut self.lab, &id, &turn);
            turn
        } else {
            let script = self.world.edit(&mut self.random);
            println!("thread {thread} runs {script}");
            self.lab.turn(&id, &script)
        };
        self.time += 1;
        for path in self.world.differing(&start.world) {
            let (from, to) = (start.world.get(path), self.world.get(path));
            self.world.edits.push(Edit { thread, time: self.time, path, from, to, kept: false });
        }
        let steps = self.lab.call("history/steps", json!({"threadId": id, "turnId": turn}))["steps"].take();
        let end = self.moment(thread);
        self.states.extend(steps.as_array().unwrap().iter().map(|step| (id_of(step), end.clone())));
        let turn = Rc::new(Turn { id: turn, thread, start, end });
        self.threads[thread].turns.push(turn.clone());
        self.turns.push(turn);
        self.lapse(None);
    }

    fn moment(&self, thread: usize) -> Moment {
        Moment { world: self.world.clone(), slate: self.threads[thread].slate.clone(), time: self.time }
    }

    /// Ends the right to undo, but for one thread.
    fn lapse(&mut self, sparing: Option<usize>) {
        for (_, thread) in self.threads.iter_mut().enumerate().filter(|(thread, _)| Some(*thread) != sparing) {
            thread.moves.iter_mut().for_each(|earlier| earlier.files = None);
        }
    }
}

impl Thread {
    fn undoable(&self) -> Option<usize> {
        self.moves.iter().rposition(|earlier| earlier.files.is_some())
    }

    fn returnable(&self) -> Option<usize> {
        let has_more = |left: &Left| ids(&left.turns) != left.stayed || left.stayed == ids(&self.turns);
        self.moves.iter().rposition(|earlier| earlier.left.as_ref().is_some_and(has_more))
    }
}
