//! How a second `respool` reaches the window that has the data directory: by a file there, so that nothing listens.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use respool_host::StartError;

/// Long enough for a window that is still starting, or ending. `respool serve` never answers.
const PATIENCE: Duration = Duration::from_secs(10);
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const EXTENSION: &str = "open";

fn inbox(data: &Path) -> io::Result<PathBuf> {
    let inbox = data.join("inbox");
    fs::create_dir_all(&inbox).map(|()| inbox)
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
        && let Ok(request) = post(data, folder)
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

fn post(data: &Path, folder: Option<&str>) -> io::Result<PathBuf> {
    let mut draft = tempfile::NamedTempFile::new_in(inbox(data)?)?;
    draft.write_all(folder.unwrap_or_default().as_bytes())?;
    let request = draft.path().with_extension(EXTENSION);
    draft.persist(&request)?;
    Ok(request)
}

/// Calls `open` for each request, for as long as the watcher is kept.
pub fn watch(
    data: &Path,
    open: impl Fn(Option<String>) + Clone + Send + 'static,
) -> notify::Result<RecommendedWatcher> {
    let inbox = inbox(data)?;
    let watched = inbox.clone();
    let take_requests = move || {
        for request in fs::read_dir(&watched).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if request.extension().is_some_and(|extension| extension == EXTENSION)
                && let Ok(folder) = fs::read_to_string(&request)
                && fs::remove_file(&request).is_ok()
            {
                open(Some(folder).filter(|folder| !folder.is_empty()));
            }
        }
    };
    let take_later = take_requests.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // Looking into the inbox is an event too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            take_later();
        }
    })?;
    watcher.watch(&inbox, RecursiveMode::NonRecursive)?;
    take_requests();
    Ok(watcher)
}
