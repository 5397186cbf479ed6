//! What the model expects of each way back.

use super::checks::assert_holds;
use super::world::{PATHS, Path};
use super::*;

impl Run {
    /// Often followed at once by its reverse, which must give back the same bytes.
    pub(super) fn go_back(&mut self, thread: usize) {
        let (files, moves) = (self.lab.files(), self.threads[thread].moves.len());
        let shown = |run: &mut Self| {
            let id = &run.threads[thread].id;
            (prompts(&mut run.lab, id), slate(&mut run.lab, id))
        };
        let conversation = shown(self);
        match self.random.u8(..100) {
            0..42 => self.rewind(thread),
            42..49 => self.undo(thread),
            49..59 => self.bring_back(thread),
            59..74 => self.undo_edit(thread),
            74..79 => self.restore(thread, false),
            79..88 => self.restore(thread, true),
            88..91 => self.name_checkpoint(thread),
            91..93 => self.clear(thread),
            _ => self.fork(thread),
        }
        let Some(made) = self.threads[thread].moves.get(moves) else { return };
        match (made.left.is_some(), made.files.is_some(), self.random.u8(..6)) {
            (true, _, 0) => {
                self.bring_back(thread);
                assert_eq!(shown(self), conversation);
            }
            (_, true, 1) => self.undo(thread),
            (_, true, 2) => {
                self.user_edits(World::change_rule);
                return self.undo(thread);
            }
            _ => return,
        }
        assert_eq!(self.lab.files(), files, "an operation and its reverse left other bytes");
    }

    /// Several restores, which must give back the same bytes when undone, one by one or all at once.
    pub(super) fn chain(&mut self, thread: usize) {
        let (files, first) = (self.lab.files(), self.threads[thread].moves.len());
        self.rewind(thread);
        self.restore(thread, false);
        self.restore(thread, true);
        let Thread { moves, .. } = &self.threads[thread];
        let can_jump = self.threads[thread].returnable() == Some(first) && moves[first].files.is_some();
        if can_jump && self.random.u8(..3) > 0 {
            self.bring_back(thread);
        }
        while self.threads[thread].undoable() >= Some(first) {
            self.undo(thread);
        }
        assert_eq!(self.lab.files(), files, "a chain of restores and its reverse left other bytes");
    }

    /// While a turn runs, which is the only time for two of the refusals.
    pub(super) fn try_meanwhile(&mut self, thread: usize) {
        self.undo(thread);
        self.bring_back(thread);
        self.undo_edit(thread);
        self.restore(thread, true);
        self.rewind(thread);
        self.fork(thread);
        if self.working == Some(thread) {
            self.clear(thread);
        }
        self.go_back(thread);
    }

    pub(super) fn rewind(&mut self, thread: usize) {
        let Some(place) = self.some_turn(thread) else { return };
        let (id, turns) = (self.threads[thread].id.clone(), self.threads[thread].turns.clone());
        let (before, scope) =
            (self.random.bool(), ["conversation", "both", "both", "files", "files"][self.random.usize(..5)]);
        let (moment, staying) = if before { (&turns[place].start, place) } else { (&turns[place].end, place + 1) };
        let own_only = scope != "conversation" && self.random.bool();
        let mut params = with(at(&id, &turns[place].id, scope), json!({"before": before, "ownChangesOnly": own_only}));
        let paths = if scope == "conversation" { Vec::new() } else { self.some_paths(&mut params) };
        let is_shared = !own_only && self.others_since(thread, moment);
        let moves_files = scope != "conversation" && !is_shared;
        let rules = [
            (self.working == Some(thread), "threadWorking"),
            (staying == turns.len(), "latestReply"),
            (scope == "files" && is_shared, "sharedFolder"),
            (moves_files && self.working.is_some(), "folderBusy"),
        ];
        if self.is_refused(&REWIND, &params, &rules) {
            return;
        }
        let expected = if own_only {
            let mut edits = self.world.edits.clone();
            edits.retain(|edit| edit.thread == thread && edit.time > moment.time && paths.contains(&edit.path));
            self.world.reverse(&edits, || self.random.bool())
        } else if moves_files {
            self.going_to(moment, &paths)
        } else {
            self.world.unchanged()
        };
        let files = self.carry_out(Some(thread), REWIND, params, expected);
        let thread = &mut self.threads[thread];
        thread.turns.truncate(if scope == "files" { turns.len() } else { staying });
        let slate = std::mem::replace(&mut thread.slate, moment.slate.clone());
        let left = Left { turns: turns.clone(), stayed: ids(&thread.turns), slate, by_clearing: false };
        thread.moves.push(Move { left: Some(left), files });
    }

    fn undo(&mut self, thread: usize) {
        let (params, newest) = (of(&self.threads[thread].id), self.threads[thread].undoable());
        let rules = [
            (self.working == Some(thread), "threadWorking"),
            (newest.is_none(), "nothingToUndo"),
            (self.working.is_some(), "folderBusy"),
        ];
        if !self.is_refused(&UNDO, &params, &rules) {
            self.return_files(thread, UNDO, newest.unwrap());
        }
    }

    fn bring_back(&mut self, thread: usize) {
        let (params, newest) = (of(&self.threads[thread].id), self.threads[thread].returnable());
        let moves_files = newest.is_some_and(|newest| self.threads[thread].moves[newest].files.is_some());
        let rules = [
            (self.working == Some(thread), "threadWorking"),
            (newest.is_none(), "nothingToUndo"),
            (moves_files && self.working.is_some(), "folderBusy"),
        ];
        if self.is_refused(&BRING_BACK, &params, &rules) {
            return;
        }
        let left = self.threads[thread].moves[newest.unwrap()].left.take().unwrap();
        if left.stayed != ids(&self.threads[thread].turns) {
            self.note(BRING_BACK[1], "as a fork", &params);
            assert_eq!(self.lab.call(BRING_BACK[0], params.clone())["asFork"], true);
            let fork = self.lab.call(BRING_BACK[1], params)["threadId"].as_str().unwrap().to_owned();
            self.check_fork(&fork, left.turns.len(), &left.slate);
            self.lab.call("thread/delete", of(&fork));
            return;
        }
        self.return_files(thread, BRING_BACK, newest.unwrap());
        self.threads[thread].turns = left.turns;
        if !left.by_clearing {
            self.threads[thread].slate = left.slate;
        }
    }

    fn return_files(&mut self, thread: usize, calls: [&str; 2], reversed: usize) {
        let moves = &mut self.threads[thread].moves[reversed..];
        let saved = moves[0].files.clone().inspect(|_| moves.iter_mut().for_each(|later| later.files = None));
        let mut expected = saved.map_or(self.world.unchanged(), |saved| self.going_to(&saved, &PATHS));
        if expected.outcomes.iter().any(|outcome| outcome.starts_with("returned although")) {
            expected.outcomes.insert("returned by an undo although ignored");
        }
        self.carry_out(Some(thread), calls, of(&self.threads[thread].id), expected);
    }

    fn undo_edit(&mut self, thread: usize) {
        let mut params = of(&self.threads[thread].id);
        loop {
            let newest = self.world.edits.iter().rfind(|edit| edit.thread == thread && !edit.kept).copied();
            let rules = [
                (self.working == Some(thread), "threadWorking"),
                (newest.is_none(), "nothingToUndo"),
                (self.working.is_some(), "folderBusy"),
            ];
            if self.is_refused(&["edit/undo"], &params, &rules) {
                return;
            }
            let expected = self.world.reverse(newest.as_slice(), || self.random.bool());
            let moved = expected.after.files != self.world.files;
            if self.is_refused(&["edit/undo"], &params, &[(!expected.picks.is_empty(), "conflict")]) {
                params["picks"] = json!(expected.picks);
            } else if !moved {
                // The files no longer hold it, or it is ignored, so it is passed over.
                self.world = expected.after;
                continue;
            }
            self.note("edit/undo", "done", &params);
            assert_eq!(self.lab.call("edit/undo", params)["path"], newest.unwrap().path);
            self.arrive(Some(thread), expected, moved);
            return;
        }
    }

    /// To a step, a named checkpoint or a saved state, or else to the latest reply.
    fn restore(&mut self, thread: usize, to_state: bool) {
        let (mut params, despite) = (of(&self.threads[thread].id), to_state && self.random.bool());
        let moment = if to_state {
            let Some((state, moment)) = self.random.choice(&self.states) else { return };
            params = with(params, json!({"stateId": state, "despiteSharedFolder": despite}));
            Some(moment.clone())
        } else {
            self.threads[thread].turns.last().map(|turn| turn.end.clone())
        };
        let paths = self.some_paths(&mut params);
        let rules = [
            (self.working == Some(thread), "threadWorking"),
            (moment.is_none(), "noCheckpoint"),
            (!despite && moment.as_ref().is_some_and(|moment| self.others_since(thread, moment)), "sharedFolder"),
            (self.working.is_some(), "folderBusy"),
        ];
        if !self.is_refused(&RESTORE, &params, &rules) {
            let expected = self.going_to(&moment.unwrap(), &paths);
            let files = self.carry_out(Some(thread), RESTORE, params, expected);
            self.threads[thread].moves.push(Move { left: None, files });
        }
    }

    fn name_checkpoint(&mut self, thread: usize) {
        let params = json!({"threadId": self.threads[thread].id, "name": "named"});
        self.note("checkpoint/create", "done", &params);
        let (state, moment) = (id_of(&self.lab.call("checkpoint/create", params)), self.moment(thread));
        self.states.insert(state, moment);
    }

    fn clear(&mut self, thread: usize) {
        let params = of(&self.threads[thread].id);
        if self.is_refused(&["thread/clear"], &params, &[(self.working == Some(thread), "threadWorking")]) {
            return;
        }
        self.note("thread/clear", "done", &params);
        self.lab.call("thread/clear", params);
        let Thread { turns, slate, moves, .. } = &mut self.threads[thread];
        if !turns.is_empty() {
            let left =
                Left { turns: std::mem::take(turns), stayed: Vec::new(), slate: slate.clone(), by_clearing: true };
            moves.push(Move { left: Some(left), files: None });
        }
    }

    fn fork(&mut self, thread: usize) {
        let Some(place) = self.some_turn(thread) else { return };
        let (turn, in_worktree) = (self.threads[thread].turns[place].clone(), self.random.u8(..3) > 0);
        let params = json!({"threadId": self.threads[thread].id, "turnId": turn.id, "worktree": in_worktree});
        if self.is_refused(&["thread/fork"], &params, &[(self.working == Some(thread), "threadWorking")]) {
            return;
        }
        self.note("thread/fork", "done", &params);
        let fork = self.lab.call("thread/fork", params);
        self.check_fork(&id_of(&fork), place + 1, &turn.end.slate);
        if in_worktree {
            let is_inherited =
                |edit: &Edit| self.threads[thread].turns[..=place].iter().any(|turn| turn.end.time == edit.time);
            let is_in_effect =
                |edit: &Edit| self.world.edits.iter().any(|now| (now.time, now.path) == (edit.time, edit.path));
            let mut gone = turn.end.world.edits.clone();
            gone.retain(|edit| is_inherited(edit) && !is_in_effect(edit));
            self.bring_in(
                &id_of(&fork),
                fork["folder"].as_str().unwrap().as_ref(),
                turn.end.world.checkpointed(),
                &gone,
            );
        }
        self.lab.call("thread/delete", of(&id_of(&fork)));
    }

    /// `gone` are the edits of the fork's turns that the project has taken back, which come in as well.
    fn bring_in(&mut self, fork: &str, folder: &std::path::Path, mut base: World, gone: &[Edit]) {
        assert_holds(folder, &base);
        base.look_for_folder(folder);
        let mut worktree = base.clone();
        let script = worktree.edit(&mut self.random);
        println!("the fork runs {script}");
        self.lab.turn(fork, &script);
        worktree.look_for_folder(folder);
        if self.is_refused(&BRING_IN, &of(fork), &[(self.working.is_some(), "folderBusy")]) {
            return;
        }
        base = base.without(gone);
        // To make a change is to reverse its opposite.
        let opposite =
            |path| Edit { thread: 2, time: 0, path, from: worktree.get(path), to: base.get(path), kept: false };
        let opposites: Vec<_> = worktree.visibly_differing(&base).into_iter().map(opposite).collect();
        let (expected, files) = (self.world.reverse(&opposites, || self.random.bool()), self.lab.files());
        if let Some(was) = self.carry_out(None, BRING_IN, of(fork), expected).filter(|_| self.random.bool()) {
            let expected = self.going_to(&was, &PATHS);
            self.carry_out(None, UNDO, of(fork), expected);
            assert_eq!(self.lab.files(), files, "bringing in and its reverse left other bytes");
        }
    }

    #[track_caller]
    fn check_fork(&mut self, fork: &str, turns: usize, text: &Option<String>) {
        assert_eq!((self.lab.turns(fork).len(), slate(&mut self.lab, fork)), (turns, json!(text.as_slice())));
    }

    /// The place of one of the thread's last few turns.
    fn some_turn(&mut self, thread: usize) -> Option<usize> {
        let count = self.threads[thread].turns.len();
        self.random.choice(count.saturating_sub(4)..count)
    }

    /// Mostly all. Otherwise they are added to `params`.
    fn some_paths(&mut self, params: &mut Value) -> Vec<Path> {
        let mut paths = PATHS.to_vec();
        if self.random.u8(..4) == 0 {
            paths.retain(|_| self.random.bool());
            params["paths"] = json!(paths);
        }
        paths
    }

    fn others_since(&self, thread: usize, moment: &Moment) -> bool {
        self.working.is_some_and(|working| working != thread)
            || self.turns.iter().any(|turn| turn.thread != thread && turn.end.time > moment.time)
    }
}
