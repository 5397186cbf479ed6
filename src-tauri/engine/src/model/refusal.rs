//! The refusals, each in its exact words and with its way out.

use super::{ApiError, ErrorCode, NamedThread};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    ThreadWorking(NamedThread),
    SubThreadsWorking(Vec<NamedThread>),
    LatestReply,
    /// Holds why, if that is known.
    NoCheckpoint(Option<String>),
    /// As that, where no conversation could go back instead. Also holds the way out.
    NoFiles(Option<String>, &'static str),
    /// No checkpoint could be taken when the worktree was made.
    NoWorktreeBase,
    NothingToUndo,
    NothingToBringBack,
    NoEditToUndo {
        has_rewind: bool,
    },
    SharedFolder(Vec<NamedThread>),
    /// For a restore of the files alone.
    SharedSince(Vec<NamedThread>),
    /// The same where only those count that changed a file. Also holds the way out.
    ChangedSince(Vec<NamedThread>, &'static str),
    FolderBusy(Vec<NamedThread>),
    /// Holds the threads from which the commits were asked for.
    Committing(Vec<NamedThread>),
    /// Holds each path, and why.
    RestoreBlocked(String),
    Conflict(Vec<String>),
    StalePreview,
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::ThreadWorking(thread) => {
                Self::new(ErrorCode::ThreadWorking, "this thread is working; stop its turn first").naming(&[thread])
            }
            Refusal::SubThreadsWorking(threads) => {
                let message = format!("stop the threads under this one first: {}", titles(&threads));
                Self::new(ErrorCode::SubThreadsWorking, message).naming(&threads)
            }
            Refusal::LatestReply => Self::new(
                ErrorCode::LatestReply,
                "that is the thread's latest reply, so nothing comes after it to rewind; pick an earlier one",
            ),
            Refusal::NoCheckpoint(why) => Self::new(
                ErrorCode::NoCheckpoint,
                format!("{}; only the conversation can go back to it", no_checkpoint(why.as_deref())),
            ),
            Refusal::NoFiles(why, way_out) => {
                Self::new(ErrorCode::NoCheckpoint, format!("{}; {way_out}", no_checkpoint(why.as_deref())))
            }
            Refusal::NoWorktreeBase => Self::new(
                ErrorCode::NoCheckpoint,
                "no checkpoint could be taken when the worktree was made, so its changes are not known; merge its branch with git",
            ),
            Refusal::NothingToUndo => Self::new(
                ErrorCode::NothingToUndo,
                "this thread has no rewind to undo; only one that moved files can be undone, until the next turn in the folder ends",
            ),
            Refusal::SharedFolder(threads) => {
                let message = format!(
                    "{}, so the files cannot go back, and neither can the conversation; take back only this thread's changes",
                    worked_here(&threads)
                );
                Self::new(ErrorCode::SharedFolder, message).naming(&threads)
            }
            Refusal::NothingToBringBack => Self::new(
                ErrorCode::NothingToUndo,
                "this thread has no rewind to undo, so there are no turns to bring back",
            ),
            Refusal::NoEditToUndo { has_rewind: false } => Self::new(
                ErrorCode::NothingToUndo,
                "this thread has no rewind to undo, and no edit either; what it changed has gone back, was left as it is, or is no longer kept",
            ),
            Refusal::NoEditToUndo { has_rewind: true } => Self::new(
                ErrorCode::NothingToUndo,
                "this thread has no edit to undo; for the files from before its rewind, use Undo rewind",
            ),
            Refusal::SharedSince(threads) => {
                let message = format!(
                    "{}, and that work would go back too; rewind only this thread's changes",
                    worked_since(&threads)
                );
                Self::new(ErrorCode::SharedFolder, message).naming(&threads)
            }
            Refusal::ChangedSince(threads, way_out) => {
                let message = format!("{}, and that work would go back too; {way_out}", worked_since(&threads));
                Self::new(ErrorCode::SharedFolder, message).naming(&threads)
            }
            Refusal::Conflict(paths) => {
                let mut error = Self::new(
                    ErrorCode::Conflict,
                    format!(
                        "other edits collide with this in {}; choose for each file whether to keep it",
                        paths.join(", ")
                    ),
                );
                error.data.paths = paths;
                error
            }
            Refusal::FolderBusy(threads) => {
                let (works, it) = if threads.len() == 1 { ("works", "it") } else { ("work", "them") };
                let message = format!(
                    "files would move while {} {works} in this folder; let {it} end, or stop {it}",
                    titles(&threads)
                );
                Self::new(ErrorCode::FolderBusy, message).naming(&threads)
            }
            Refusal::Committing(threads) => Self::new(
                ErrorCode::FolderBusy,
                format!(
                    "files would move while {} is committing in this folder; let it end, or stop it",
                    titles(&threads)
                ),
            )
            .naming(&threads),
            Refusal::RestoreBlocked(why) => Self::new(
                ErrorCode::RestoreBlocked,
                format!("the files cannot be restored, so nothing was changed:\n{why}"),
            ),
            Refusal::StalePreview => Self::new(
                ErrorCode::StalePreview,
                "the plan changed since the dialog was drawn; look over the new one, and rewind again",
            ),
        }
    }
}

pub fn no_checkpoint(why: Option<&str>) -> String {
    format!("that reply kept no checkpoint of the files{}", why.map(|why| format!(" ({why})")).unwrap_or_default())
}

pub fn worked_here(threads: &[NamedThread]) -> String {
    format!("{} after that reply", worked(threads))
}

pub fn worked_since(threads: &[NamedThread]) -> String {
    format!("{} since then", worked(threads))
}

fn worked(threads: &[NamedThread]) -> String {
    let subject = if threads.len() == 1 { "the thread" } else { "the threads" };
    format!("{subject} {} also worked in this folder", titles(threads))
}

fn titles(threads: &[NamedThread]) -> String {
    threads.iter().map(|thread| format!("“{}”", thread.title)).collect::<Vec<_>>().join(", ")
}
