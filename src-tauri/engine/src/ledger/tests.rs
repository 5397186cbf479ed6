//! What no call shows yet, or shows only after days: the ledger's entries, and what expires.

use respool_agents::AgentKind;
use respool_checkpoints::CheckpointId;

use rusqlite::Connection;

use super::entries::Author;
use super::{Clock, retention};
use crate::db::{Db, NewThread, Queries, ThreadRow, folders, rewinds, threads, turns};
use crate::ledger;
use crate::model::{Cause, Events, Starter, ThreadId, TurnId, now};

const FOLDER: &str = "/project";

fn with_database(test: impl Fn(&Connection)) {
    let directory = tempfile::tempdir().unwrap();
    let db = Db::open(directory.path(), Events::default()).unwrap();
    db.write_unsynced(|tx| {
        test(tx);
        Ok(())
    })
    .unwrap();
}

fn state(digit: char) -> CheckpointId {
    digit.to_string().repeat(40).parse().unwrap()
}

fn tick(db: &Connection) -> i64 {
    Clock::resume(db).unwrap().tick()
}

fn folder_state(db: &Connection, digit: char) -> ledger::FolderState<'static> {
    ledger::FolderState { checkpoint: Some(state(digit)), head: None, tick: tick(db) }
}

fn thread(db: &Connection) -> ThreadRow {
    let id = ThreadId::random();
    folders::add(db, FOLDER).unwrap();
    threads::insert(db, &id, &NewThread::new(FOLDER.into(), AgentKind::Shell)).unwrap();
    threads::get(db, &id).unwrap()
}

fn begin(db: &Connection, thread: &ThreadRow, before: char) -> TurnId {
    let turn = TurnId::random();
    turns::insert(db, &threads::get(db, &thread.id).unwrap(), &turn, "", Starter::User, None).unwrap();
    threads::set_tip(db, &thread.id, Some(&turn)).unwrap();
    ledger::begin_turn(db, thread, &turn, tick(db)).unwrap();
    ledger::set_turn_before(db, thread, &turn, folder_state(db, before)).unwrap();
    turn
}

fn end(db: &Connection, thread: &ThreadRow, turn: &TurnId, after: char) {
    let (end, label) = (folder_state(db, after), "");
    ledger::add_part(
        db,
        thread,
        turn,
        &ledger::TurnPart { author: Author::Step, label, call_index: None, after: state(after), tick: end.tick },
    )
    .unwrap();
    ledger::end_turn(db, thread, turn, end).unwrap();
}

fn rewind(db: &Connection, thread: &ThreadRow, before: char, after: char) {
    let (thread, token) = (threads::get(db, &thread.id).unwrap(), TurnId::random().to_string());
    let restore = ledger::NewRestore {
        folder: FOLDER,
        thread: Some(&thread),
        token: &token,
        states: Some((state(before), state(after))),
        label: "",
        effect: None,
    };
    let entry = ledger::add_restore(db, &restore, tick(db)).unwrap();
    rewinds::insert(db, &thread, Cause::Rewind, 0, Some(entry), tick(db)).unwrap();
    ledger::set_restore_after(db, FOLDER, &token, state(after), tick(db)).unwrap();
}

fn entries(db: &Connection) -> Vec<String> {
    let sql = "SELECT concat(author, ' ', substr(before, 1, 1), '>', substr(after, 1, 1)) FROM ledger
 WHERE author != 'step' ORDER BY ended, id";
    db.all(sql, (), |row| row.get(0)).unwrap()
}

#[test]
fn the_ledger_has_every_change_in_order_with_its_author() {
    with_database(|db| {
        let thread = thread(db);
        let first = begin(db, &thread, '1');
        end(db, &thread, &first, '2');
        end(db, &thread, &begin(db, &thread, '2'), '3');
        end(db, &thread, &begin(db, &thread, '4'), '5');
        rewind(db, &thread, '6', '2');
        end(db, &thread, &begin(db, &thread, '2'), '7');
        let ledger = ["turn 1>2", "turn 2>3", "nobody 3>4", "turn 4>5", "nobody 5>6", "restore 6>2", "turn 2>7"];
        assert_eq!(entries(db), ledger);
    });
}

#[test]
fn a_change_while_another_turn_runs_is_not_put_down_to_nobody() {
    with_database(|db| {
        let (long, short) = (thread(db), thread(db));
        let running = begin(db, &long, '1');
        end(db, &short, &begin(db, &short, '2'), '3');
        end(db, &long, &running, '4');
        assert_eq!(entries(db), ["turn 2>3", "turn 1>4"]);
    });
}

#[test]
fn a_restore_ends_other_threads_right_to_undo_in_shared_folders_only() {
    with_database(|db| {
        let (own, other) = (thread(db), thread(db));
        for thread in [&own, &other] {
            rewind(db, thread, '2', '1');
        }
        assert_eq!(rewinds::lapse(db, "/project-two", None).unwrap(), []);
        assert_eq!(rewinds::lapse(db, "/project/inner", Some(&own.id)).unwrap(), [other.id]);
        assert!(rewinds::undoable(db, &own.id, None).unwrap().is_some());
    });
}

#[test]
fn turns_expire_with_their_threads_last_use_and_saved_states_by_their_own_age() {
    with_database(|db| {
        let thread = thread(db);
        let turn = begin(db, &thread, '1');
        end(db, &thread, &turn, '2');
        rewind(db, &thread, '3', '2');
        let (past, future) = (now() - 60_000, now() + 60_000);
        let kept = || retention::kept_checkpoints(db, FOLDER).unwrap();

        retention::release_unused_since(db, past, 30, &[]).unwrap();
        retention::release_saved_states_before(db, past, &[]).unwrap();
        assert_eq!(kept().len(), 6);

        assert_eq!(retention::release_unused_since(db, future, 30, &[]).unwrap().len(), 1);
        assert_eq!(kept(), [state('3'), state('2')]);
        assert!(rewinds::undoable(db, &thread.id, None).unwrap().is_some());

        retention::release_saved_states_before(db, future, &[]).unwrap();
        assert_eq!((kept(), rewinds::undoable(db, &thread.id, None).unwrap()), (vec![], None));
        assert!(retention::usage(db).unwrap()[0].has_garbage);
    });
}
