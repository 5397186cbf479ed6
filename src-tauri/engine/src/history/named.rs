//! Named checkpoints, and saving one into the project as a git tag.

use respool_checkpoints::Scan;

use super::{TimeMachine, unknown_state};
use crate::folders::{Failure, Git, Snapshot};
use crate::ledger::entries::{self, Author, Entry};
use crate::model::*;
use crate::{db, ledger};

const MAX_NAME_CHARS: usize = 200;
const NOT_TAGGED: &str = "git could not save the tag";

impl TimeMachine {
    pub fn name_checkpoint(
        &self,
        CheckpointCreateParams { thread_id, name }: CheckpointCreateParams,
        cancel: &Cancel,
    ) -> Result<KeptState> {
        let name = name.trim();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
            return Err(ApiError::invalid(format!(
                "give the checkpoint a name of one line, and at most {MAX_NAME_CHARS} characters"
            )));
        }
        let thread = self.db.thread(&thread_id)?;
        let Snapshot { tick, checkpoint } = self.folders.snapshot(&thread.folder, Scan::Everywhere, cancel);
        let (now, head) =
            (checkpoint.map_err(Failure::unavailable)?, respool_checkpoints::head(thread.folder.as_ref()));
        let named = self.db.write(|tx| {
            ledger::add_named(tx, &thread, name, now.id(), head.as_deref(), tick)?;
            tx.changed([&thread_id]);
            tx.send(Event::CheckpointsChanged);
            Ok(entries::kept_states(tx, &thread.folder)?.pop())
        })?;
        named.ok_or_else(|| ApiError::bug("a named checkpoint was not stored"))
    }

    pub fn delete_checkpoint(&self, StateParams { thread_id, state_id }: StateParams) -> Result<Empty> {
        let named = self.find_named(&thread_id, &state_id)?;
        self.db.write(|tx| {
            ledger::retention::release_entry(tx, named.id)?;
            tx.changed([&thread_id]);
            tx.send(Event::CheckpointsChanged);
            Ok(Empty {})
        })
    }

    /// The tag is of a new commit on top of HEAD. The branch, the index and the files are not touched.
    pub fn tag_checkpoint(
        &self,
        CheckpointTagParams { thread_id, state_id, tag }: CheckpointTagParams,
        cancel: &Cancel,
    ) -> Result<Empty> {
        let named = self.find_named(&thread_id, &state_id)?;
        self.folders.check(&named.folder)?;
        let (git, store, reference) =
            (Git::new(&named.folder, cancel), self.folders.store(&named.folder)?, format!("refs/tags/{tag}"));
        let checkpoint = store.hold(named.after.ok_or_else(|| unknown_state(&state_id))?);
        let prefix = git.run(["rev-parse", "--show-prefix"]).text("a tag needs a git repository")?;
        if tag.starts_with('-')
            || git.run(["check-ref-format", &reference]).answer()?.is_none()
            || git.run(["show-ref", "--verify", &reference]).answer()?.is_some()
        {
            return Err(ApiError::invalid(format!(
                "{tag:?} is taken, or is no name that git allows for a tag; pick another"
            )));
        }
        let scratch = self.folders.scratch().map_err(unwritten)?;
        let in_store = |arguments: &[&str]| git.at(store.directory()).run([&["--git-dir", "."], arguments].concat());
        let tree = in_store(&["rev-parse", &format!("{}:files", checkpoint.id())]).text(NOT_TAGGED)?;
        let pack = scratch.path().join("files");
        let name = in_store(&["pack-objects", "--quiet", "--revs", &pack.to_string_lossy()])
            .with_input(format!("{tree}\n").as_bytes(), scratch.path())?
            .text(NOT_TAGGED)?;
        // Run in a subfolder, index-pack would make a `.git` there.
        let top = git.run(["rev-parse", "--show-toplevel"]).text(NOT_TAGGED)?;
        let mut unpack = git.at(&top).run(["index-pack", "--stdin"]);
        unpack
            .command
            .stdin(std::fs::File::open(scratch.path().join(format!("files-{name}.pack"))).map_err(unwritten)?);
        unpack.bytes(NOT_TAGGED)?;

        // Through an index of its own, which drops empty folders and keeps what HEAD has outside the thread's folder.
        let with_index =
            |arguments: &[&str]| git.run(arguments).with_index(&scratch.path().join("index")).text(NOT_TAGGED);
        let has_head = git.commit_of("HEAD")?.is_some();
        if has_head && !prefix.is_empty() {
            with_index(&["read-tree", "HEAD"])?;
            with_index(&["rm", "-r", "--cached", "--force", "--quiet", "--ignore-unmatch", "."])?;
        }
        with_index(&["read-tree", "-i", &format!("--prefix={prefix}"), &tree])?;
        let (whole, parent): (_, &[&str]) =
            (with_index(&["write-tree"])?, if has_head { &["-p", "HEAD"] } else { &[] });
        let commit = with_index(&[&["commit-tree", "-m", &named.label, &whole], parent].concat())?;
        with_index(&["update-ref", &reference, &commit, ""]).map(|_| Empty {})
    }

    fn find_named(&self, thread: &ThreadId, state: &StateId) -> Result<Entry> {
        let entry =
            self.db.read(|db| Result::<_>::Ok(entries::get(db, &db::threads::get(db, thread)?.folder, state)?))?;
        entry.filter(|entry| entry.author == Author::Named && entry.after.is_some()).ok_or_else(|| unknown_state(state))
    }
}

fn unwritten(error: std::io::Error) -> ApiError {
    ApiError::new(
        ErrorCode::GitFailed,
        format!("{NOT_TAGGED}: Respool's data directory could not be written ({error}); free some space"),
    )
}
