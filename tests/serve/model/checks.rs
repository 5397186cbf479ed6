//! The properties, and the calls that check them.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::world::{FOLDER, IGNORE_FILE, PATHS};
use super::*;

#[track_caller]
pub fn assert_holds(folder: &Path, world: &World) {
    for path in PATHS {
        let is_executable = || folder.join(path).metadata().unwrap().permissions().mode() & 0o100 != 0;
        let found = fs::read_to_string(folder.join(path)).ok().map(|text| (text, is_executable()));
        assert_eq!(found, world.get(path).map(|file| (file.text(path), file.executable)), "{path}");
    }
}

impl Run {
    #[track_caller]
    pub(super) fn check_standing(&mut self) {
        assert_holds(&self.lab.folder, &self.world);
        for thread in &self.threads {
            let read = self.lab.read(&thread.id);
            assert_eq!(
                json!([each(&read["turns"], "id"), read["canUndoRewind"], read["canBringBack"]]),
                json!([ids(&thread.turns), thread.undoable().is_some(), thread.returnable().is_some()])
            );
            assert_eq!(slate(&mut self.lab, &thread.id), json!(thread.slate.as_slice()));
        }
    }

    /// Checks that each of the calls is refused with the code of the first rule that applies, if any does.
    #[track_caller]
    pub(super) fn is_refused(&mut self, methods: &[&str], params: &Value, rules: &[(bool, &str)]) -> bool {
        let Some((_, code)) = rules.iter().find(|(applies, _)| *applies) else { return false };
        let thread = params["threadId"].as_str().unwrap();
        for method in methods {
            self.note(method, code, params);
            let saved = states(&mut self.lab, thread);
            refused(&mut self.lab, method, params.clone(), code);
            assert_eq!(states(&mut self.lab, thread), saved, "a refusal saved a state");
        }
        true
    }

    /// Previews and applies a call that must do as `expected`. Returns the saved state, if anything moved.
    #[track_caller]
    pub(super) fn carry_out(
        &mut self,
        thread: Option<usize>,
        calls: [&str; 2],
        mut params: Value,
        expected: Expected,
    ) -> Option<Moment> {
        let picks = &expected.picks;
        if self.is_refused(&calls[1..], &params, &[(!picks.is_empty(), "conflict")]) {
            assert_eq!(self.lab.call(calls[0], params.clone())["conflicts"], json!(Vec::from_iter(picks.keys())));
            params["picks"] = json!(picks);
        }
        self.note(calls[1], "done", &params);
        let plan = as_previewed(&mut self.lab, calls, params);
        assert_eq!(each(&plan["files"], "path"), json!(expected.after.differing(&self.world)));
        self.arrive(thread, expected, plan["files"] != json!([]) || plan["folders"] != json!([]))
    }

    /// Checks that the present was saved first if, and only if, anything `moved`.
    #[track_caller]
    pub(super) fn arrive(&mut self, thread: Option<usize>, expected: Expected, moved: bool) -> Option<Moment> {
        expected.outcomes.iter().for_each(|outcome| self.note("file", outcome, &Value::Null));
        let was = self.check_files(expected);
        let mut saved: Vec<_> = states(&mut self.lab, &self.threads[0].id).iter().map(id_of).collect();
        saved.retain(|state| !self.states.contains_key(state));
        assert_eq!(saved.len(), usize::from(moved));
        self.states.insert(saved.pop()?, was.clone());
        self.lapse(thread);
        Some(was)
    }

    /// Takes the model past a restore, and returns the state from before it.
    #[track_caller]
    fn check_files(&mut self, Expected { before, after, .. }: Expected) -> Moment {
        assert_holds(&self.lab.folder, &after);
        self.world = after;
        self.world.look_for_folder(&self.lab.folder);
        let folder = (self.world.has_folder != before.has_folder).then_some(FOLDER);
        let moved = self.world.differing(&before).into_iter().chain(folder);
        self.moved.push(moved.map(|path| (path, before.get(path))).collect());
        Moment { world: before, slate: None, time: self.time, saved_by: Some(self.moved.len() - 1) }
    }

    /// What going to a checkpoint must do. If only restores lie between a saved state and now, it returns whole.
    #[track_caller]
    pub(super) fn going_to(&mut self, moment: &Moment, paths: &[&'static str]) -> Expected {
        let since = moment.saved_by.map_or(&[][..], |first| &self.moved[first..]);
        // The oldest comes last, and so wins.
        let returning = since.iter().rev().flatten().map(|(path, file)| (*path, *file)).collect();
        let mut expected = self.world.go_to(&moment.world, paths, &returning);
        if moment.saved_by.is_some() && paths == PATHS && self.written < moment.time {
            assert_eq!(expected.after.files, moment.world.files, "undoing a chain of restores leaves other bytes");
            if since.iter().filter(|moved| !moved.is_empty()).count() > 1 && !expected.outcomes.is_empty() {
                expected.outcomes.insert("returned through a chain of restores");
            }
        }
        expected
    }

    pub(super) fn note(&mut self, method: &str, outcome: &str, params: &Value) {
        println!("{method} {outcome} {params}");
        *self.outcomes.entry(format!("{method} {outcome}")).or_default() += 1;
    }

    /// After a pruning and a restart: every turn's checkpoints by plain git, and every state by restoring it.
    pub(super) fn check_nothing_is_lost(&mut self) {
        self.lab.quit();
        let passing = self.lab.thread();
        self.lab.call("thread/delete", of(&passing));
        self.lab.notification("storage/changed", |_| true);
        self.lab.quit();

        let listed =
            self.threads.each_ref().map(|thread| self.lab.call("history/read", of(&thread.id))["turns"].take());
        let query = format!("SELECT store FROM folders WHERE path = '{}'", self.lab.folder.display());
        let database = rusqlite::Connection::open(self.lab.data.join("respool.db")).unwrap();
        let store: String = database.query_row(&query, (), |row| row.get(0)).unwrap();
        for turn in &self.turns {
            let row = listed[turn.thread].as_array().unwrap().iter().find(|row| row["id"] == turn.id).unwrap();
            for (checkpoint, moment) in [(&row["before"], &turn.start), (&row["after"], &turn.end)] {
                self.lab.sh(&format!(
                    "rm -rf ../copy; mkdir ../copy; git --git-dir ../data/checkpoints/{store} archive {checkpoint} | tar -xC ../copy"
                ));
                assert_holds(&self.lab.root.join("copy/files"), &moment.world.checkpointed());
            }
        }
        for (state, moment) in self.states.clone() {
            self.restore_whole(&state, &moment);
            let replaced = moment.saved_by.into_iter().flat_map(|restore| &self.moved[restore]);
            replaced.for_each(|(path, file)| assert_eq!(self.world.get(path), *file, "{path} was lost by a restore"));
            let held = moment.world.checkpointed().files;
            let is_back = |world: &World| held.iter().all(|(path, file)| world.get(path) == Some(*file));
            if !is_back(&self.world) {
                // What is ignored now was left alone, and must come back once it no longer is.
                self.lab.sh(&format!("rm -f {IGNORE_FILE}"));
                self.world.set(IGNORE_FILE, None);
                self.note_writing();
                self.restore_whole(&state, &moment);
            }
            assert!(is_back(&self.world), "state {state} cannot be had");
        }
    }

    #[track_caller]
    fn restore_whole(&mut self, state: &str, moment: &Moment) {
        println!("restoring state {state}");
        let expected = self.going_to(moment, &PATHS);
        let params = json!({"threadId": self.threads[0].id, "stateId": state, "despiteSharedFolder": true});
        self.lab.call("restore/apply", params);
        self.check_files(expected);
    }
}
