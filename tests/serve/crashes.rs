//! Real SIGKILLs, and real damage to the store.

use std::time::Instant;

use super::*;

#[test]
fn a_turn_that_was_running_reads_as_stopped_with_its_files_checkpointed() {
    for crash in [true, false] {
        let mut lab = repository();
        let thread = lab.thread();
        let turn = lab.start(&thread, "echo half done >a; echo $$ >../pid; echo so far; sleep 600");
        lab.notification("turn/updated", |update| update["turnId"] == turn);
        lab.start(&thread, "touch queued");
        if crash {
            lab.crash()
        } else {
            lab.quit()
        }

        let read = lab.read(&thread);
        let stopped = &read["turns"][0];
        assert_eq!((&read["working"], &stopped["status"]), (&json!(false), &json!("stopped")));
        assert_eq!((&stopped["hasCheckpoint"], &stopped["reply"]), (&json!(true), &json!("so far\n")));
        assert_eq!(lab.sh("grep -s -v ') Z' /proc/$(cat ../pid)/stat || true"), "", "its script still runs");
        assert_eq!(each(&read["queue"], "text"), json!(["touch queued"]));

        lab.turn(&thread, "echo later >a");
        lab.rewind(&thread, &turn, "both");
        assert_eq!(lab.text("a").unwrap(), "half done");
    }
}

#[test]
fn a_kill_at_any_moment_leaves_files_turns_and_slate_all_as_before_or_all_as_after() {
    let mut lab = empty_lab();
    lab.sh("for d in $(seq 12); do mkdir d$d; for f in $(seq 12); do echo $d $f >d$d/$f; done; done");
    let thread = lab.thread();
    write_slate(&mut lab, &thread, "then");
    let kept = lab.turn(&thread, "true");
    let state = |lab: &mut Lab| (prompts(lab, &thread), slate(lab, &thread), lab.files());
    let rewound = state(&mut lab);
    let change = "for f in d*/*; do echo more >>$f; done; rm -r d1; mv d2 moved; rm d3/1; mkdir d3/1; chmod 555 d4";
    let has_scratch = |lab: &Lab| {
        fs::read_dir(&lab.folder)
            .unwrap()
            .any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with(".respool"))
    };

    let mut random = fastrand::Rng::with_seed(1);
    let (mut span, mut interrupted) = (None, 0);
    for round in 0.. {
        assert!(round < 400, "the kills keep missing the restore");
        if round > 20 && interrupted >= 10 {
            break;
        }
        if state(&mut lab) == rewound {
            write_slate(&mut lab, &thread, "now");
            lab.turn(&thread, change);
        }
        let before = state(&mut lab);
        let sent = Instant::now();
        let call = lab.serve().send("rewind/apply", at(&thread, &kept, "both"));
        let Some(span) = span else {
            lab.serve().answer(call).unwrap();
            span = Some(sent.elapsed());
            continue;
        };
        // Not a wait for anything: the delay picks the moment of the kill.
        std::thread::sleep(span.mul_f64(random.f64()));
        lab.crash();
        interrupted += usize::from(has_scratch(&lab));

        let after = state(&mut lab);
        assert!(after == before || after == rewound, "round {round} was left half done");
        assert_eq!(lab.read(&thread)["canUndoRewind"], after == rewound);
    }
}

#[test]
fn a_damaged_or_wiped_store_refuses_and_then_works_again() {
    let damages = [
        "rm -rf ../data/checkpoints",
        "rm -rf ../data/checkpoints/*/objects/*",
        "rm -f ../data/checkpoints/*/objects/pack/*.pack",
        "truncate -s 20 ../data/checkpoints/*/objects/pack/*.pack",
        // Silently, as a failing disk would.
        "for f in ../data/checkpoints/*/objects/pack/*.pack; do cp -p $f ../was;
             dd if=/dev/zero of=$f bs=1 seek=14 count=$(($(stat -c %s $f) - 40)) conv=notrunc status=none; touch -r ../was $f; done",
    ];
    for (damage, restart) in damages.into_iter().flat_map(|damage| [(damage, false), (damage, true)]) {
        let mut lab = repository();
        let (thread, first) = two_turns(&mut lab, "echo 2 >a");
        if restart {
            lab.quit();
        }
        lab.sh(damage);
        assert_says(refused(&mut lab, "rewind/apply", at(&thread, &first, "both"), "restoreBlocked"), &["damaged"]);

        let later = lab.turn(&thread, "echo 3 >a");
        let at_reply = lab.files();
        lab.turn(&thread, "rm a b");
        lab.rewind(&thread, &later, "both");
        assert_eq!(lab.files(), at_reply, "{damage}");
    }
}

#[test]
fn damage_that_costs_no_needed_byte_costs_no_rewind() {
    let damages = [
        "rm -f ../data/checkpoints/*/objects/pack/*.idx",
        "cd ../data/checkpoints/*; rm -r refs; echo junk | tee HEAD config cache-1",
        "for f in ../data/checkpoints/*/objects/pack/*.pack; do printf junk | dd of=$f conv=notrunc status=none; done",
        "git --git-dir=$(echo ../data/checkpoints/*) gc -q --aggressive --prune=now",
    ];
    for damage in damages {
        let mut lab = repository();
        let at_reply = lab.files();
        let (thread, first) = two_turns(&mut lab, "echo 2 >a; rm b");
        lab.quit();
        lab.sh(damage);
        lab.rewind(&thread, &first, "both");
        assert_eq!(lab.files(), at_reply, "{damage}");
    }
}

#[test]
fn a_store_that_git_can_no_longer_open_is_mended_by_the_next_checkpoint() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "echo 2 >a");
    lab.turn(&thread, "rm -r ../data/checkpoints/*/HEAD ../data/checkpoints/*/refs; echo 3 >a");
    lab.sh("git --git-dir=$(echo ../data/checkpoints/*) for-each-ref | grep -q refs/respool/");
}

#[test]
fn a_rewind_never_overwrites_a_file_whose_saved_copy_is_damaged() {
    let mut lab = repository();
    let (thread, first) =
        two_turns(&mut lab, "head -c 6000000 /dev/urandom >only-copy; touch -d '1 hour ago' only-copy");
    // A second turn finds the file settled, so that no later walk has reason to read it.
    wait_until("the file's stamp to age", || lab.sh("find only-copy -newerct '1 second ago'").is_empty());
    lab.turn(&thread, "true");
    let before_rewind = lab.files();
    lab.sh("f=$(echo ../data/checkpoints/*/objects/??/*); cp -p $f ../was
            printf junk | dd of=$f bs=1 seek=3000000 conv=notrunc status=none; touch -r ../was $f");

    lab.rewind(&thread, &first, "both");
    lab.undo(&thread);
    assert_eq!(lab.files(), before_rewind);
}
