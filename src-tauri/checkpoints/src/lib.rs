//! Captures a folder byte for byte into a private bare git repository, and restores it all or nothing.
//!
//! Start at [`Store`]. Everything here blocks, and nothing here knows of threads, agents or SQLite.

mod adopt;
mod cache;
mod capture;
mod case;
mod copy;
mod diff;
mod draft;
mod edit;
mod error;
mod format;
mod head;
mod id;
mod ignore;
mod inspect;
mod lease;
mod limits;
mod lines;
mod mirror;
mod objects;
mod parallel;
mod path;
mod presence;
mod prune;
mod replay;
mod restore;
mod store;
mod sys;
mod trail;
mod tree;
mod variables;
mod walk;
mod warm;
mod watch;

pub use capture::{Progress, Scan};
pub use diff::{Change, State};
pub use draft::Found;
pub use edit::Edit;
pub use error::{Error, Obstacle};
pub use format::{SkipReason, Skipped};
pub use head::{branch_of, head};
pub use id::CheckpointId;
pub use inspect::Content;
pub use lease::Checkpoint;
pub use limits::{Cancel, Limits};
pub use lines::{Counted, Hunk, Lines, hunks, is_binary};
pub use mirror::Mirror;
pub use objects::LARGE_BYTES;
pub use prune::Pruning;
pub use replay::{Pick, Replay, Replayed, merged};
pub use restore::{Parted, Restore, Returning};
pub use store::{Files, Store};
pub use sys::{SETTLING_TIME, check_folder, free_bytes};
pub use trail::{Rewrite, Splice};
pub use variables::add_variables;

/// What differs between systems, for callers that touch files or run git themselves.
pub mod os {
    pub use crate::copy::{copy_new, link_like, remove_tree, resolve_links};
    pub use crate::sys::{
        as_bytes, as_path, command, is_executable, make_private, permissions, set_permissions, sync_dir,
    };
}
