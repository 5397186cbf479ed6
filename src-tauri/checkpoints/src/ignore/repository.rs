//! What only git knows of a repository: its ignore files outside the folder, and which paths it tracks.
//!
//! The git command is asked because it alone reads every format of repository and index. It is asked again only
//! when a file that its answer came from has changed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{env, fs, thread};

use bstr::ByteSlice;
use parking_lot::Mutex;

use crate::error::{Error, Result, is_cancellation};
use crate::id::ObjectId;
use crate::limits::Cancel;
use crate::parallel::beside;
use crate::sys::{self, Stamp};
use crate::variables::{self, Variables};

/// The repositories that walks of one folder have met, by their top directory.
#[derive(Default)]
pub struct Repositories(Mutex<HashMap<Option<PathBuf>, Arc<Repository>>>);

pub struct Repository {
    settings: Arc<Settings>,
    index: Option<Stamp>,
    /// `None` if git could not say.
    tracked: Option<Tracked>,
}

#[derive(Default)]
struct Settings {
    variables: Variables,
    sources: Vec<(PathBuf, Option<Stamp>)>,
    /// Weakest first.
    ignore_files: Vec<PathBuf>,
    ignore_case: bool,
    index: Option<PathBuf>,
    packs: Option<PathBuf>,
}

struct Tracked {
    text: Vec<u8>,
    /// Sorted, as git lists them.
    paths: Vec<Range<u32>>,
    digest: ObjectId,
}

impl Repositories {
    pub fn at(&self, top: &Path, cancel: &Cancel) -> Result<Arc<Repository>> {
        self.get(Some(top), cancel)
    }

    /// Stands in where there is no repository: the user's global rules, and nothing tracked.
    pub fn outside_any(&self, cancel: &Cancel) -> Result<Arc<Repository>> {
        self.get(None, cancel)
    }

    pub fn forget(&self) {
        self.0.lock().clear();
    }

    pub fn pack_directories(&self) -> Vec<PathBuf> {
        self.0.lock().values().filter_map(|repository| repository.settings.packs.clone()).collect()
    }

    fn get(&self, top: Option<&Path>, cancel: &Cancel) -> Result<Arc<Repository>> {
        let key = top.map(Path::to_owned);
        let known = self.0.lock().get(&key).cloned().filter(|known| known.settings.is_current());
        let settings = match &known {
            Some(known) => known.settings.clone(),
            None => Arc::new(Settings::read(top, cancel)?),
        };
        let index = settings.index.as_deref().and_then(Stamp::of);
        if let Some(known) = known.filter(|known| known.index == index) {
            return Ok(known);
        }
        // Without --sparse, git would expand a sparse index, and might fetch objects to do so.
        let list = || match git(top, &["ls-files", "-z", "--sparse"], cancel)? {
            None => git(top, &["ls-files", "-z"], cancel),
            listed => Ok(listed),
        };
        let tracked = if index.is_some() { list()? } else { Some(Vec::new()) }.map(Tracked::parse);
        let repository = Arc::new(Repository { settings, index, tracked });
        if repository.is_readable() {
            self.0.lock().insert(key, repository.clone());
        }
        Ok(repository)
    }
}

impl Repository {
    pub fn is_readable(&self) -> bool {
        self.tracked.is_some()
    }

    pub(super) fn read_ignore_files(&self) -> impl Iterator<Item = Vec<u8>> {
        self.settings.ignore_files.iter().map(|file| read_regular(file))
    }

    pub(super) fn ignores_case(&self) -> bool {
        self.settings.ignore_case
    }

    pub(super) fn tracked_digest(&self) -> ObjectId {
        self.tracked.as_ref().map(|tracked| tracked.digest).unwrap_or_default()
    }

    pub(super) fn tracks_exactly(&self, path: &[u8]) -> bool {
        self.first_tracked_from(path) == Some(path)
    }

    pub(super) fn tracks(&self, path: &[u8], is_folder: bool) -> bool {
        let inside = [path, b"/"].concat();
        self.tracks_exactly(path)
            || (is_folder && self.first_tracked_from(&inside).is_some_and(|first| first.starts_with(&inside)))
    }

    fn first_tracked_from(&self, path: &[u8]) -> Option<&[u8]> {
        let tracked = self.tracked.as_ref()?;
        let at = |range: &Range<u32>| &tracked.text[range.start as usize..range.end as usize];
        tracked.paths.get(tracked.paths.partition_point(|range| at(range) < path)).map(at)
    }
}

impl Tracked {
    fn parse(text: Vec<u8>) -> Self {
        let mut start = 0;
        let paths = text.find_iter("\0").map(|end| std::mem::replace(&mut start, end as u32 + 1)..end as u32).collect();
        Self { digest: ObjectId::digest([text.as_slice()]), text, paths }
    }
}

impl Settings {
    fn read(top: Option<&Path>, cancel: &Cancel) -> Result<Self> {
        let base = top.unwrap_or(Path::new("/"));
        let home = env::home_dir().unwrap_or_default();
        let user =
            variables::get("XDG_CONFIG_HOME").filter(|set| !set.is_empty()).map_or(home.join(".config"), Into::into);
        let mut sources = vec![home.join(".gitconfig"), user.join("git/config")];
        let mut settings =
            Self { variables: variables::added(), ignore_files: vec![user.join("git/ignore")], ..Self::default() };

        let wanted = ["rev-parse", "--git-path", "index", "--git-path", "objects/pack", "--git-path", "info/exclude"];
        let (places, config) = beside(
            || top.map_or(Ok(None), |_| git(top, &wanted, cancel)),
            || git(top, &["config", "--list", "--show-origin", "-z"], cancel),
        );
        let config = config?.unwrap_or_default();
        let fields: Vec<&[u8]> = config.split_str("\0").collect();
        for [origin, setting] in fields.as_chunks().0 {
            sources.extend(origin.strip_prefix(b"file:").map(|file| base.join(sys::as_path(file))));
            match setting.split_once_str("\n").unwrap_or((setting, b"true")) {
                (b"core.ignorecase", value) => settings.ignore_case = git2::Config::parse_bool(value).unwrap_or(false),
                (b"core.excludesfile", value) => {
                    let in_home = value.strip_prefix(b"~/").map(|rest| home.join(sys::as_path(rest)));
                    settings.ignore_files = vec![in_home.unwrap_or_else(|| base.join(sys::as_path(value)))];
                }
                _ => {}
            }
        }
        if let Some(top) = top {
            // Where git cannot say, the usual places are the best guess.
            let places = places?.unwrap_or_else(|| b".git/index\n.git/objects/pack\n.git/info/exclude".into());
            let mut places = places.lines().map(|place| top.join(sys::as_path(place)));
            (settings.index, settings.packs) = (places.next(), places.next());
            settings.ignore_files.extend(places);
            sources.push(top.join(".git/config"));
            // A worktree's or a submodule's `.git` is a file that says where the repository is.
            sources.extend(Some(top.join(".git")).filter(|pointer| pointer.is_file()));
        }
        sources.sort();
        sources.dedup();
        settings.sources = sources.into_iter().map(|source| (source.clone(), Stamp::of(&source))).collect();
        Ok(settings)
    }

    fn is_current(&self) -> bool {
        self.variables == variables::added() && self.sources.iter().all(|(source, stamp)| Stamp::of(source) == *stamp)
    }
}

/// Like git, takes a file that cannot be read as having no rules.
fn read_regular(file: &Path) -> Vec<u8> {
    if file.is_file() { fs::read(file).unwrap_or_default() } else { Vec::new() }
}

/// Runs a git command that writes nothing and runs nothing that the repository names.
fn git(top: Option<&Path>, arguments: &[&str], cancel: &Cancel) -> Result<Option<Vec<u8>>> {
    let mut git = sys::command("git");
    let redirects_git = |name: &OsString| {
        let name = name.as_encoded_bytes();
        name.starts_with(b"GIT_") && !name.starts_with(b"GIT_CONFIG_")
    };
    for name in env::vars_os().map(|(name, _)| name).filter(redirects_git) {
        git.env_remove(name);
    }
    git.envs(variables::added());
    git.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1").args(["-c", "core.fsmonitor=false"]);
    match top {
        Some(top) => git.current_dir(top).args(["--git-dir=.git", "--work-tree=."]),
        None => git.current_dir("/"),
    };
    match output_of(git.args(arguments), cancel)? {
        Ok(output) if output.status.success() => return Ok(Some(output.stdout)),
        Ok(output) => tracing::warn!("git {} in {top:?}: {}", arguments[0], output.stderr.trim_ascii().as_bstr()),
        Err(error) => tracing::warn!("could not run git: {error}"),
    }
    Ok(None)
}

/// As [`Command::output`], but a cancel ends the program.
fn output_of(command: &mut Command, cancel: &Cancel) -> Result<io::Result<Output>> {
    fn read_all(pipe: Option<impl Read + Send + 'static>) -> io::Result<Receiver<io::Result<Vec<u8>>>> {
        let (sender, receiver) = mpsc::channel();
        let (mut pipe, mut bytes) = (pipe.ok_or(io::ErrorKind::BrokenPipe)?, Vec::new());
        thread::Builder::new().spawn(move || sender.send(pipe.read_to_end(&mut bytes).map(|_| bytes)))?;
        Ok(receiver)
    }
    let mut child = match command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
        Ok(child) => child,
        Err(error) => return Ok(Err(error)),
    };
    let mut finish = || {
        let pipes = [read_all(child.stdout.take())?, read_all(child.stderr.take())?];
        let [stdout, stderr] = pipes.map(|pipe| cancel.wait_for(|patience| pipe.recv_timeout(patience).ok()));
        let (stdout, stderr) = (stdout.map_err(io::Error::other)??, stderr.map_err(io::Error::other)??);
        Ok(Output { stdout, stderr, status: child.wait()? })
    };
    match finish() {
        Err(error) => {
            let _ = child.kill().and_then(|()| child.wait());
            if is_cancellation(&error) { Err(Error::Cancelled) } else { Ok(Err(error)) }
        }
        output => Ok(output),
    }
}
