//! A database of version 1, with rows that the released archive does not have.

use rusqlite::Connection;

use super::*;
use crate::db::{self, Db};
use crate::ledger;

const HOUR: i64 = 60 * 60 * 1000;

#[test]
fn version_1_gets_steps_for_a_worktree_forks_turns_the_parts_of_its_reports_and_an_hour_before_age_counts() {
    let directory = tempfile::tempdir().unwrap();
    let old = Connection::open(directory.path().join("respool.db")).unwrap();
    old.execute_batch(include_str!("../../migrations/0001_threads_and_ledger.sql")).unwrap();
    let (before, after) = ("1".repeat(40), "2".repeat(40));
    old.execute_batch(&format!(
        "PRAGMA user_version = 1;
         INSERT INTO folders (path, store, worktree) VALUES ('/main', 'm', NULL), ('/tree', 't', '{{}}');
         INSERT INTO threads (id, folder, agent, access, created_at, used_at)
         VALUES ('beside', '/main', 'shell', 'edit', 0, 0), ('apart', '/tree', 'shell', 'edit', 0, 0),
                ('beside that', '/tree', 'shell', 'edit', 0, 0);
         INSERT INTO turns (id, thread_id, number, prompt, started_by, sender_id, status, started_at)
         SELECT id, id, 1, 'The sub-thread “A” (beside) has finished. Its reply:' || char(10, 10) || 'Done', 'report',
                'beside', 'completed', 0 FROM threads;
         INSERT INTO ledger (folder, author, thread_id, turn_id, began, ended, before, after, at)
         SELECT folder, 'inherited', id, id, 2, 4, '{before}', '{after}', 0 FROM threads;"
    ))
    .unwrap();
    drop(old);

    let db = Db::open(directory.path(), Events::default()).unwrap();
    let steps = |turn: &str| db.read(|db| ledger::entries::parts_of(db, &params(json!(turn)))).unwrap().len();
    assert_eq!(["beside", "apart", "beside that"].map(steps), [0, 1, 0]);
    let turn = db.read(|db| db::turns::page(db, Some(&params(json!("apart"))), 1)).unwrap().remove(0);
    assert_eq!(
        turn.message,
        Some(Message::Report { status: TurnStatus::Completed, error: None, reply: "Done".into() })
    );
    let trusts = |time| db.write(|tx| Ok(ledger::ages_can_be_trusted(tx, time)?)).unwrap();
    assert_eq!([trusts(now()), trusts(now() + HOUR)], [false, true]);
}

#[test]
fn version_1_gets_each_threads_branch_and_the_lines_of_its_turns() {
    let directory = tempfile::tempdir().unwrap();
    let old = Connection::open(directory.path().join("respool.db")).unwrap();
    old.execute_batch(include_str!("../../migrations/0001_threads_and_ledger.sql")).unwrap();
    old.execute_batch(
        r#"PRAGMA user_version = 1;
         INSERT INTO folders (path, store) VALUES ('/main', 'm');
         INSERT INTO threads (id, folder, agent, access, created_at, used_at) VALUES ('t', '/main', 'shell', 'edit', 0, 0);
         INSERT INTO turns (id, thread_id, parent_id, number, prompt, started_by, status, started_at)
         VALUES ('first', 't', NULL, 1, '', 'user', 'completed', 0), ('cut', 't', 'first', 2, '', 'user', 'completed', 0),
                ('tip', 't', 'first', 2, '', 'user', 'completed', 0);
         UPDATE threads SET tip_id = 'tip';
         INSERT INTO ledger (folder, author, thread_id, turn_id, began, ended, head_after, changes, at)
         SELECT '/main', 'turn', 't', id, 1, 2, 'fix/it at 12345678', '{"files":1,"added":3,"removed":1}', 0 FROM turns;"#,
    )
    .unwrap();
    drop(old);

    let db = Db::open(directory.path(), Events::default()).unwrap();
    let summary = db.thread(&params(json!("t"))).unwrap().into_summary(&db.read(db::threads::crowd).unwrap());
    assert_eq!((summary.branch.as_deref(), summary.lines.added, summary.lines.removed), (Some("fix/it"), 6, 2));
}
