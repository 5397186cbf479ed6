//! Random turns by two threads in one folder, the user's edits, changing ignore rules, every way back and restarts,
//! against a simple model.
//!
//! After each operation Respool must stand where the model does. Besides: a refusal changes nothing, a preview equals
//! what apply does, an operation and its reverse give back the same bytes, as does undoing a chain of restores, and at
//! the end all that any checkpoint held can still be had. `RESPOOL_MODEL_SEEDS=100` tries the first 100 seeds, and
//! `17..18` one. A run that has all the default seeds must also meet every one of [`OUTCOMES`].

mod checks;
mod rare;
mod restores;
mod ways_back;
mod world;

use std::collections::BTreeMap;
use std::rc::Rc;

use fastrand::Rng;

use self::restores::{Expected, Moved};
use self::world::{Edit, World};
use super::*;

const SEEDS: u64 = 4;
const OPERATIONS: usize = 85;

/// If a change to the model loses one of these, change the odds or the seeds until it is met again.
const OUTCOMES: [(&str, &[&str]); 10] = [
    (REWIND[1], &["done", "threadWorking", "latestReply", "sharedFolder", "folderBusy", "conflict"]),
    (UNDO[1], &["done", "threadWorking", "nothingToUndo", "folderBusy"]),
    (BRING_BACK[1], &["done", "as a fork", "threadWorking", "nothingToUndo", "folderBusy"]),
    (RESTORE[1], &["done", "threadWorking", "noCheckpoint", "sharedFolder", "folderBusy"]),
    (BRING_IN[1], &["done", "folderBusy", "conflict"]),
    ("edit/undo", &["done", "threadWorking", "nothingToUndo", "folderBusy", "conflict"]),
    ("thread/clear", &["done", "threadWorking"]),
    ("thread/fork", &["done", "threadWorking"]),
    ("checkpoint/create", &["done"]),
    (
        "file",
        &[
            "left alone as skipped now",
            "left alone as skipped then",
            "not merged as skipped now",
            "not removed as the restored rules ignore it",
            "returned although ignored now",
            "returned although skipped then",
            "returned by an undo although ignored",
            "returned through a chain of restores",
        ],
    ),
];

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
    /// What each restore moved, oldest first.
    moved: Vec<Moved>,
    /// When a turn or the user last wrote to the folder.
    written: u32,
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
    /// For a saved state, the place in [`Run::moved`] of the restore that saved it.
    saved_by: Option<usize>,
}

/// A rewind, a clearing or a restore.
struct Move {
    /// What Bring back turns would return.
    left: Option<Left>,
    /// The folder before it, for as long as that can return.
    files: Option<Moment>,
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
    let seeds = std::env::var("RESPOOL_MODEL_SEEDS").unwrap_or(SEEDS.to_string());
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    let (seeds, mut outcomes) = (first.parse().unwrap()..end.parse().unwrap(), BTreeMap::new());
    for seed in seeds.clone() {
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
    if (0..SEEDS).all(|seed| seeds.contains(&seed)) {
        let all = OUTCOMES.iter().flat_map(|(of, outcomes)| outcomes.iter().map(move |one| format!("{of} {one}")));
        let missed: Vec<_> = all.filter(|outcome| !outcomes.contains_key(outcome)).collect();
        assert!(missed.is_empty(), "these never occurred: {missed:#?}");
    }
}

fn ids(turns: &[Rc<Turn>]) -> Vec<String> {
    turns.iter().map(|turn| turn.id.clone()).collect()
}

impl Run {
    fn new(seed: u64, outcomes: BTreeMap<String, u32>) -> Self {
        let mut lab = empty_lab();
        lab.sh("git init -q; git commit -q --allow-empty -m start");
        let threads = [(); 2].map(|()| Thread { id: lab.thread(), ..Thread::default() });
        let (world, time, working, turns, states, moved, written) = Default::default();
        Self {
            lab,
            random: Rng::with_seed(seed),
            world,
            threads,
            time,
            working,
            turns,
            states,
            moved,
            written,
            outcomes,
        }
    }

    fn operate(&mut self) {
        // A thread keeps the floor for a while, since the other's turn rules out most ways back.
        let thread = (self.time / 40 + u32::from(self.random.u8(..6) == 0)) as usize % 2;
        self.time += 1;
        match self.random.u8(..100) {
            0..24 => self.turn(thread, None),
            24..26 => self.turn(thread, Some(thread)),
            26..29 => {
                // So that there is something to undo.
                self.rewind(thread);
                self.turn(1 - thread, Some(thread));
            }
            29..40 => self.user_edits(World::edit),
            40..44 => {
                let text = self.time.to_string();
                write_slate(&mut self.lab, &self.threads[thread].id, &text);
                self.threads[thread].slate = Some(text);
            }
            44..46 => self.lab.quit(),
            46..48 => self.lab.crash(),
            48..53 => self.chain(thread),
            _ => self.go_back(thread),
        }
    }

    fn user_edits(&mut self, edit: fn(&mut World, &mut Rng) -> String) {
        let script = edit(&mut self.world, &mut self.random);
        println!("the user runs {script}");
        self.lab.sh(&script);
        self.note_writing();
    }

    /// A turn either edits files, or waits while the `asker` tries ways back.
    fn turn(&mut self, thread: usize, asker: Option<usize>) {
        let (id, start) = (self.threads[thread].id.clone(), self.moment(thread));
        let turn = if let Some(asker) = asker {
            println!("thread {thread} starts to work");
            let turn = hold(&mut self.lab, &id);
            self.working = Some(thread);
            self.try_meanwhile(asker);
            self.working = None;
            release(&mut self.lab, &id, &turn);
            turn
        } else {
            let script = self.world.edit(&mut self.random);
            println!("thread {thread} runs {script}");
            let turn = self.lab.turn(&id, &script);
            self.note_writing();
            turn
        };
        self.time += 1;
        for path in self.world.visibly_differing(&start.world) {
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

    fn note_writing(&mut self) {
        self.world.look_for_folder(&self.lab.folder);
        self.written = self.time;
    }

    fn moment(&self, thread: usize) -> Moment {
        Moment { world: self.world.clone(), slate: self.threads[thread].slate.clone(), time: self.time, saved_by: None }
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
