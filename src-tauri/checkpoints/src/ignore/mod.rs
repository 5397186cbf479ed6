//! Decides what git would ignore.

mod repository;

use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{fs, iter};

use bstr::{BString, ByteSlice};
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

pub use repository::{Repositories, Repository};

use crate::error::Result;
use crate::id::ObjectId;
use crate::limits::Cancel;
use crate::path;
use crate::sys::{self, Dir};

pub const IGNORE_FILE: &[u8] = b".gitignore";
pub const GIT: &[u8] = b".git";
/// Git takes no rules from a larger ignore file either.
const MAX_IGNORE_FILE_BYTES: u64 = 100 << 20;

/// The rules in force in one directory. Paths count from the top of the repository that encloses the folder.
#[derive(Clone)]
pub struct Rules {
    /// The folder's own path.
    prefix: Arc<BString>,
    /// Weakest first, each with the length of the path that its patterns are relative to.
    lists: Vec<(usize, Arc<Patterns>)>,
    repositories: Vec<(usize, Arc<Repository>)>,
    /// An ignored directory is entered only for the files that git tracks in it.
    only_tracked: bool,
    case: Case,
    /// Equal fingerprints give equal verdicts.
    pub fingerprint: ObjectId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Included,
    /// It matches a rule, but git tracks it or something in it.
    Tracked,
    Ignored,
}

/// An ignore file, parsed only if a verdict is needed.
struct Patterns {
    text: Vec<u8>,
    parsed: OnceLock<Vec<Pattern>>,
}

impl Rules {
    /// The rules that reach `folder` from outside it. `salt` is whatever else should void earlier verdicts.
    pub fn around(folder: &Path, repositories: &Repositories, salt: &[u8], cancel: &Cancel) -> Result<Self> {
        let bare = |prefix: &[u8]| Self {
            prefix: Arc::new(prefix.into()),
            lists: Vec::new(),
            repositories: Vec::new(),
            only_tracked: false,
            case: Case::Sensitive,
            fingerprint: ObjectId::digest([salt, prefix]),
        };
        let top = folder.ancestors().find(|ancestor| ancestor.join(sys::as_path(GIT)).symlink_metadata().is_ok());
        let enclosed = match top.and_then(|top| Some((top, folder.strip_prefix(top).ok()?))) {
            Some((top, _)) if top == folder => return Ok(bare(b"")),
            Some((top, prefix)) => bare(&sys::as_bytes(prefix)).down_to_folder(top, repositories.at(top, cancel)?),
            None => None,
        };
        if let Some(enclosed) = enclosed {
            return Ok(enclosed);
        }
        let mut rules = bare(b"");
        rules.push_repository(0, repositories.outside_any(cancel)?);
        Ok(rules)
    }

    /// Returns `None` if the repository ignores the whole folder. Whoever opens such a folder wants it kept anyway.
    fn down_to_folder(mut self, top: &Path, repository: Arc<Repository>) -> Option<Self> {
        self.push_repository(0, repository);
        let prefix = self.prefix.clone();
        let mut steps: Vec<&[u8]> = iter::once(prefix.as_slice()).chain(path::ancestors(&prefix)).collect();
        steps.reverse();
        for step in steps.windows(2) {
            let file = top.join(sys::as_path(&path::join(step[0], IGNORE_FILE)));
            if file.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
                self.push_list(step[0].len(), fs::read(file).unwrap_or_default());
            }
            match self.judge_from_top(step[1], true) {
                Verdict::Included => {}
                Verdict::Tracked => self = self.for_tracked_only(),
                Verdict::Ignored => return None,
            }
        }
        Some(self)
    }

    pub fn for_tracked_only(&self) -> Self {
        let fingerprint = ObjectId::digest([&self.fingerprint.0[..], b"only tracked"]);
        Self { only_tracked: true, fingerprint, ..self.clone() }
    }

    pub fn add_ignore_file(&mut self, directory: &[u8], text: Vec<u8>) {
        self.push_list(path::join(&self.prefix, directory).len(), text);
    }

    /// A submodule answers to its own rules alone. Any other nested repository is a directory of the outer one too.
    pub fn add_repository(&mut self, directory: &[u8], repository: Arc<Repository>) {
        let directory = path::join(&self.prefix, directory);
        if self.repositories.iter().any(|(base, outer)| outer.tracks_exactly(relative(&directory, *base))) {
            self.lists.clear();
        }
        self.only_tracked = false;
        self.push_repository(directory.len(), repository);
    }

    pub fn judge(&self, directory: &[u8], name: &[u8], is_folder: bool) -> Verdict {
        let inside = path::join(directory, name);
        let path = if self.prefix.is_empty() { inside } else { path::join(&self.prefix, &inside) };
        self.judge_from_top(&path, is_folder)
    }

    fn judge_from_top(&self, path: &[u8], is_folder: bool) -> Verdict {
        let mut strongest_first = self.lists.iter().rev();
        let ignored = self.only_tracked
            || strongest_first.find_map(|(base, list)| list.ignores(relative(path, *base), is_folder, self.case))
                == Some(true);
        if !ignored {
            Verdict::Included
        } else if self.repositories.iter().any(|(base, repository)| repository.tracks(relative(path, *base), is_folder))
        {
            Verdict::Tracked
        } else {
            Verdict::Ignored
        }
    }

    fn push_repository(&mut self, base: usize, repository: Arc<Repository>) {
        repository.read_ignore_files().for_each(|text| self.push_list(base, text));
        self.case = if repository.ignores_case() { Case::Fold } else { Case::Sensitive };
        let case = [u8::from(repository.ignores_case())];
        self.fingerprint = ObjectId::digest([&self.fingerprint.0[..], &repository.tracked_digest().0, &case]);
        self.repositories.push((base, repository));
    }

    fn push_list(&mut self, base: usize, text: Vec<u8>) {
        self.fingerprint = ObjectId::digest([&self.fingerprint.0[..], &base.to_le_bytes(), &text]);
        self.lists.push((base, Arc::new(Patterns { text, parsed: OnceLock::new() })));
    }
}

impl Patterns {
    /// Returns `None` if no pattern speaks of the path.
    fn ignores(&self, path: &[u8], is_folder: bool, case: Case) -> Option<bool> {
        let parse = || gix_ignore::parse(&self.text, false).map(|(pattern, _, _)| pattern).collect();
        let name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        let matches = |pattern: &&Pattern| {
            pattern.matches_repo_relative_path(path.into(), name_start, Some(is_folder), case, mode)
        };
        self.parsed.get_or_init(parse).iter().rfind(matches).map(|pattern| !pattern.is_negative())
    }
}

/// Like git, takes no rules from a symlink or from a file that cannot be read.
pub fn read_ignore_file(dir: &Dir) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    match dir.open_file(IGNORE_FILE).and_then(|file| file.take(MAX_IGNORE_FILE_BYTES).read_to_end(&mut text)) {
        Ok(_) => Ok(text),
        Err(error) if sys::is_exhaustion(&error) => Err(error),
        Err(_) => Ok(Vec::new()),
    }
}

/// What follows the first `base` bytes and the slash after them.
fn relative(path: &[u8], base: usize) -> &[u8] {
    if base == 0 { path } else { path.get(base + 1..).unwrap_or_default() }
}
