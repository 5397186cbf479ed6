//! Named checkpoints, and saving one into the project as a git tag.

use std::io::{Seek, Write};
use std::path::Path;

use respool_checkpoints::Scan;

use super::unknown_state;
use crate::api::*;
use crate::db::entries::{Author, Entry};
use crate::folders::Failure;
use crate::git::Git;
use crate::ids::{StateId, ThreadId};
use crate::{Engine, Result, db};

const MAX_NAME_CHARS: usize = 200;
const NOT_TAGGED: &str = "git could not save the tag";

impl Engine {
    pub(crate) fn name_checkpoint(
        &self,
        CheckpointCreateParams { thread_id, name }: CheckpointCreateParams,
    ) -> Result<KeptState> {
        let name = name.trim();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
            return Err(ApiError::invalid(format!(
                "give the checkpoint a name of one line, and at most {MAX_NAME_CHARS} characters"
            )));
        }
        let thread = db::threads::get(&self.db.read(), &thread_id)?;
        let lock = self.lock_to_capture(&thread.folder);
        let (tick, now) = (self.tick(), self.capture(&lock, Scan::Everywhere).map_err(Failure::unavailable)?);
        let head = respool_checkpoints::head(thread.folder.as_ref());
        let named = self.db.write(|db| {
            db::ledger::add_named(db, &thread, name, now.id(), head.as_deref(), tick)?;
            Ok(db::entries::kept_states(db, &thread.folder)?.pop())
        })?;
        self.notify_changed([&thread_id]);
        named.ok_or_else(|| ApiError::bug("a named checkpoint was not stored"))
    }

    pub(crate) fn delete_checkpoint(&self, StateParams { thread_id, state_id }: StateParams) -> Result<Empty> {
        let named = self.find_named(&thread_id, &state_id)?;
        self.db.write(|db| Ok(db::retention::release_entry(db, named.id)?))?;
        self.notify_changed([&thread_id]);
        self.housekeeping.run_soon();
        Ok(Empty {})
    }

    /// The tag is of a new commit on top of HEAD. The branch, the index and the files are not touched.
    pub(crate) fn tag_checkpoint(
        &self,
        CheckpointTagParams { thread_id, state_id, tag }: CheckpointTagParams,
    ) -> Result<Empty> {
        let named = self.find_named(&thread_id, &state_id)?;
        let (folder, store, reference) =
            (Path::new(&named.folder), self.store(&named.folder)?, format!("refs/tags/{tag}"));
        let checkpoint = store.hold(named.after.ok_or_else(|| unknown_state(&state_id))?);
        let prefix = Git::new(folder, ["rev-parse", "--show-prefix"]).text("a tag needs a git repository")?;
        if tag.starts_with('-')
            || !Git::new(folder, ["check-ref-format", &reference]).succeeds()
            || Git::new(folder, ["show-ref", "--verify", &reference]).succeeds()
        {
            return Err(ApiError::invalid(format!(
                "{tag:?} is taken, or is no name that git allows for a tag; pick another"
            )));
        }
        let scratch = tempfile::tempdir_in(&self.data.path).map_err(unwritten)?;
        let in_store = |arguments: &[&str]| Git::new(store.directory(), [&["--git-dir", "."], arguments].concat());
        let tree = in_store(&["rev-parse", &format!("{}:files", checkpoint.id())]).text(NOT_TAGGED)?;
        let pack = scratch.path().join("files");
        let name = fed(
            in_store(&["pack-objects", "--quiet", "--revs", &pack.to_string_lossy()]),
            &format!("{tree}\n"),
            scratch.path(),
        )?
        .text(NOT_TAGGED)?;
        // Run in a subfolder, index-pack would make a `.git` there.
        let top = Git::new(folder, ["rev-parse", "--show-toplevel"]).text(NOT_TAGGED)?;
        let mut unpack = Git::new(top.as_ref(), ["index-pack", "--stdin"]);
        unpack.0.stdin(std::fs::File::open(scratch.path().join(format!("files-{name}.pack"))).map_err(unwritten)?);
        unpack.bytes(NOT_TAGGED)?;

        // Through an index of its own, which drops empty folders and keeps what HEAD has outside the thread's folder.
        let with_index = |arguments: &[&str]| {
            let mut git = Git::new(folder, arguments);
            git.0.env("GIT_INDEX_FILE", scratch.path().join("index"));
            git.text(NOT_TAGGED)
        };
        let has_head = Git::new(folder, ["rev-parse", "--verify", "HEAD"]).succeeds();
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
        let db = self.db.read();
        let entry = db::entries::get(&db, &db::threads::get(&db, thread)?.folder, state)?;
        entry.filter(|entry| entry.author == Author::Named && entry.after.is_some()).ok_or_else(|| unknown_state(state))
    }
}

fn fed(mut git: Git, input: &str, scratch: &Path) -> Result<Git> {
    let mut file = tempfile::tempfile_in(scratch).map_err(unwritten)?;
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).map_err(unwritten)?;
    git.0.stdin(file);
    Ok(git)
}

fn unwritten(error: std::io::Error) -> ApiError {
    ApiError::new(
        ErrorCode::GitFailed,
        format!("{NOT_TAGGED}: Respool's data directory could not be written ({error}); free some space"),
    )
}
