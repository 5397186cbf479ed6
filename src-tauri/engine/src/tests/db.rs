use super::*;
use crate::db::threads;

fn titles(bench: &Bench) -> Vec<String> {
    bench.owners.db.read(threads::all).unwrap().into_iter().map(|thread| thread.title).collect()
}

fn changed_threads(bench: &Bench) -> usize {
    bench
        .events
        .try_iter()
        .filter(|event| matches!(event, Event::Notification(Notification::ThreadChanged { .. })))
        .count()
}

#[test]
fn a_reader_does_not_wait_for_the_writer_nor_the_writer_for_a_reader() {
    let bench = Bench::new();
    let (db, thread) = (&bench.owners.db, bench.thread());
    db.write(|tx| {
        threads::rename(tx, &thread, "first")?;
        assert_eq!(titles(&bench), ["New thread"]);
        Ok(())
    })
    .unwrap();
    db.read(|reader| -> Result<()> {
        assert_eq!(threads::get(reader, &thread)?.title, "first");
        db.write(|tx| Ok(threads::rename(tx, &thread, "second")?))?;
        assert_eq!(threads::get(reader, &thread)?.title, "first");
        Ok(())
    })
    .unwrap();
    assert_eq!(titles(&bench), ["second"]);
}

#[test]
fn a_transactions_events_go_out_only_once_it_has_committed() {
    let bench = Bench::new();
    let thread = bench.thread();
    assert_eq!(changed_threads(&bench), 1);
    for commits in [false, true] {
        let written = bench.owners.db.write(|tx| {
            tx.changed([&thread]);
            assert_eq!(changed_threads(&bench), 0);
            if commits { Ok(()) } else { Err(ApiError::invalid("no")) }
        });
        assert_eq!((written.is_ok(), changed_threads(&bench)), (commits, usize::from(commits)));
    }
}
