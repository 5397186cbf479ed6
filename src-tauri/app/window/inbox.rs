//! How a second `respool` reaches the window that has the data directory: by a file there, so that nothing listens.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use respool_host::StartError;

/// Long enough for a window that is still starting, or ending. `respool serve` never answers.
const PATIENCE: Duration = Duration::from_secs(10);
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const EXTENSION: &str = "open";

fn inbox(data: &Path) -> PathBuf {
    data.join("inbox")
}

/// While `claim` finds the data directory in use, asks the window that has it to open `folder`, or with none to come
/// to the front. Returns `None` if a window took the request. One that is ending takes none, so `claim` is tried again.
pub fn claim_or_hand_over<T>(
    data: &Path,
    folder: Option<&str>,
    claim: impl Fn() -> Result<T, StartError>,
) -> Result<Option<T>, StartError> {
    let is_in_use = |claimed: &Result<T, StartError>| claimed.as_ref().is_err_and(|error| error.is_in_use);
    let mut claimed = claim();
    if is_in_use(&claimed)
        && let Ok((request, _waiting)) = post(data, folder)
    {
        let began = Instant::now();
        while is_in_use(&claimed) && request.exists() && began.elapsed() < PATIENCE {
            // Ever more seldom, since a try may start a process.
            thread::sleep(SHORTEST_PAUSE.max(began.elapsed() / 4));
            claimed = claim();
        }
        if fs::remove_file(request).is_err() && is_in_use(&claimed) {
            return Ok(None);
        }
    }
    claimed.map(Some)
}

/// The request is locked for as long as the file is open, which tells that its sender still waits.
fn post(data: &Path, folder: Option<&str>) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(inbox(data))?;
    let mut draft = tempfile::NamedTempFile::new_in(inbox(data))?;
    draft.write_all(folder.unwrap_or_default().as_bytes())?;
    draft.as_file().lock_shared()?;
    let request = draft.path().with_extension(EXTENSION);
    let file = draft.persist(&request)?;
    Ok((request, file))
}

/// The window's side.
pub struct Inbox {
    path: PathBuf,
    open: Box<dyn Fn(Option<String>) + Send + Sync>,
    is_shut: AtomicBool,
}

impl Inbox {
    pub fn new(data: &Path, open: impl Fn(Option<String>) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { path: inbox(data), open: Box::new(open), is_shut: AtomicBool::new(false) })
    }

    /// Calls `open` for each request, for as long as the watcher is kept.
    pub fn watch(self: Arc<Self>) -> notify::Result<RecommendedWatcher> {
        fs::create_dir_all(&self.path)?;
        // A start that was interrupted leaves its request, whose folder would replace the one asked for now.
        for request in self.requests().filter(|request| File::open(request).is_ok_and(|file| file.try_lock().is_ok())) {
            let _ = fs::remove_file(request);
        }
        let watching = self.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Looking into the inbox is an event too.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                watching.take_requests();
            }
        })?;
        watcher.watch(&self.path, RecursiveMode::NonRecursive)?;
        self.take_requests();
        Ok(watcher)
    }

    /// Leaves requests alone while the window may be about to end, so that their senders open one instead.
    pub fn shut(&self) {
        self.is_shut.store(true, Ordering::SeqCst);
    }

    pub fn reopen(self: &Arc<Self>) {
        self.is_shut.store(false, Ordering::SeqCst);
        let inbox = self.clone();
        tauri::async_runtime::spawn_blocking(move || inbox.take_requests());
    }

    fn requests(&self) -> impl Iterator<Item = PathBuf> {
        let files = fs::read_dir(&self.path).into_iter().flatten().flatten().map(|entry| entry.path());
        files.filter(|file| file.extension().is_some_and(|extension| extension == EXTENSION))
    }

    fn take_requests(&self) {
        for request in self.requests() {
            if !self.is_shut.load(Ordering::SeqCst)
                && let Ok(folder) = fs::read_to_string(&request)
                && fs::remove_file(&request).is_ok()
            {
                (self.open)(Some(folder).filter(|folder| !folder.is_empty()));
            }
        }
    }
}
