//! What age erases, and when, under a clock that jumps.

use super::*;
use crate::db::Queries;

const MINUTE: i64 = 60 * 1000;
const DAY: i64 = 24 * 60 * MINUTE;

/// A thread with a turn that keeps its checkpoints, and a saved state from a rewind.
fn rewound() -> (Bench, ThreadId) {
    let bench = Bench::new();
    let thread = bench.thread();
    let first = bench.turn(&thread, "echo 1 >a");
    bench.turn(&thread, "echo 2 >a");
    let rewind = params(json!({"threadId": thread, "turnId": first, "scope": "both"}));
    bench.features.back.rewind(rewind, &Cancel::new()).unwrap();
    (bench, thread)
}

/// How many turns have a checkpoint, and how many states are saved, after housekeeping has run at each of the times.
fn kept_after(bench: &Bench, thread: &ThreadId, times: &[i64]) -> (usize, usize) {
    times.iter().for_each(|&time| bench.features.housekeeping.enforce_limits(time).unwrap());
    let history = bench.features.time_machine.read(params(json!({"threadId": thread}))).unwrap();
    (history.turns.iter().filter(|turn| turn.files.after.is_some()).count(), history.states.len())
}

#[test]
fn a_clock_that_is_ahead_for_under_an_hour_erases_nothing() {
    let ((bench, thread), now) = (rewound(), now());
    let ahead = now + 40 * DAY;
    assert_eq!(kept_after(&bench, &thread, &[ahead, ahead + 59 * MINUTE, now, now + 120 * MINUTE]), (2, 1));
}

#[test]
fn after_a_real_gap_age_erases_again_an_hour_later_and_bring_back_names_no_state_that_is_gone() {
    let ((bench, thread), later) = (rewound(), now() + 40 * DAY);
    assert_eq!(kept_after(&bench, &thread, &[later]), (2, 1));
    assert_eq!(kept_after(&bench, &thread, &[later + 60 * MINUTE]), (0, 0));
    let plan = bench.features.back.preview_bring_back(params(json!({"threadId": thread})), &Cancel::new()).unwrap();
    assert!(plan.note.contains("no longer kept") && !plan.note.contains("Time Machine"), "{}", plan.note);
}

#[test]
fn what_was_done_while_the_clock_was_behind_is_not_old_once_it_is_right_again() {
    let ((bench, thread), now) = (rewound(), now());
    let behind = now - 400 * DAY;
    bench.features.housekeeping.enforce_limits(behind).unwrap();
    let stamp = |sql| bench.owners.db.write(|tx| Ok(tx.run(sql, [behind + MINUTE])?)).unwrap();
    stamp("UPDATE ledger SET at = ?");
    stamp("UPDATE threads SET used_at = ?");
    assert_eq!(kept_after(&bench, &thread, &[now + DAY, now + DAY + 120 * MINUTE]), (2, 1));
}
