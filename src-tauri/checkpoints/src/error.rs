use std::path::{Path, PathBuf};
use std::{fmt, io};

use bstr::BString;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message gives the cause, then the way out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the folder {} does not exist; put it back, locate the folder if it has moved, or create it again (an empty one can be rewound to its files)", .0.display())]
    FolderMissing(PathBuf),
    #[error("{} is not a folder; put the folder back in its place, or locate the folder if it has moved", .0.display())]
    NotAFolder(PathBuf),
    #[error("the disk that holds {} is not mounted; mount it, or locate the folder if it has moved", .0.display())]
    FolderAway(PathBuf),
    #[error("the folder {} cannot be read ({source}); give yourself permission to read it", folder.display())]
    FolderUnreadable { folder: PathBuf, source: io::Error },
    #[error(
        "the folder holds more than {limit} files, so it gets no checkpoints; ignore some in a .gitignore, or open a subfolder"
    )]
    TooManyFiles { limit: u64 },
    #[error("checkpoints are paused because the disk is almost full; free some space, and they resume by themselves")]
    LowSpace,
    #[error("could not read {path} ({source}); try again")]
    Read { path: BString, source: io::Error },
    #[error("could not use {} ({source}); check that Respool's data directory can be written", path.display())]
    Store { path: PathBuf, source: io::Error },
    #[error("the checkpoint is damaged or missing from the store{}; pick another reply, or rewind the conversation only", at(.path))]
    Damaged { path: BString },
    /// A preview did not keep this file's content, and the folder no longer has it.
    #[error("{path} has changed since it was previewed; look again")]
    Changed { path: BString },
    #[error("could not write {} in the scratch copy ({source}); try again", path.display())]
    Mirror { path: PathBuf, source: io::Error },
    #[error("the disk that holds Respool's data has no room for a scratch copy of the folder; free some space")]
    NoRoomForMirror,
    #[error("it was cancelled, and nothing was changed")]
    Cancelled,
    #[error("this restore was only previewed, so the present files are not saved; prepare it again to apply it")]
    OnlyPreviewed,
    #[error("{}", list(.0))]
    Blocked(Vec<Obstacle>),
    /// The journal stays, and settling it is tried again later.
    #[error(
        "a restore could not be tidied up, because {0}; nothing is lost, and Respool tries again before it next uses the folder"
    )]
    Unsettled(Obstacle),
}

/// A path that cannot be restored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub path: BString,
    /// Continues a sentence that starts with the path.
    pub why: String,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            write!(formatter, "the folder itself {}", self.why)
        } else {
            write!(formatter, "{} {}", self.path, self.why)
        }
    }
}

fn at(path: &BString) -> String {
    if path.is_empty() { String::new() } else { format!(" at {path}") }
}

fn list(obstacles: &[Obstacle]) -> String {
    const SHOWN: usize = 50;
    let mut lines: Vec<String> = obstacles.iter().take(SHOWN).map(ToString::to_string).collect();
    if obstacles.len() > SHOWN {
        lines.push(format!("and {} more", obstacles.len() - SHOWN));
    }
    lines.join("\n")
}

pub(crate) trait InStore<T> {
    /// Names the path in the store that an operation failed on.
    fn in_store(self, path: &Path) -> Result<T>;
}

impl<T> InStore<T> for io::Result<T> {
    fn in_store(self, path: &Path) -> Result<T> {
        self.map_err(|source| match source.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::LowSpace,
            _ if is_cancellation(&source) => Error::Cancelled,
            _ => Error::Store { path: path.to_owned(), source },
        })
    }
}

impl<T> InStore<T> for Result<T, git2::Error> {
    fn in_store(self, path: &Path) -> Result<T> {
        self.map_err(|error| io::Error::other(error.message())).in_store(path)
    }
}

/// Whether a stream failed only because its work was cancelled.
pub(crate) fn is_cancellation(error: &io::Error) -> bool {
    matches!(error.get_ref().and_then(|inner| inner.downcast_ref()), Some(Error::Cancelled))
}
