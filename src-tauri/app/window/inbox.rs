//! How a second `respool` reaches the window that has the data directory: by a file there, so that nothing listens.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// Long enough for a window that is still starting. `respool serve` never answers.
const PATIENCE: Duration = Duration::from_secs(10);
const EXTENSION: &str = "open";

fn inbox(data: &Path) -> io::Result<PathBuf> {
    let inbox = data.join("inbox");
    fs::create_dir_all(&inbox).map(|()| inbox)
}

/// Returns whether a window took the request. With no folder, it only comes to the front.
pub fn hand_over(data: &Path, folder: Option<&str>) -> bool {
    let post = || {
        let mut draft = tempfile::NamedTempFile::new_in(inbox(data)?)?;
        draft.write_all(folder.unwrap_or_default().as_bytes())?;
        let request = draft.path().with_extension(EXTENSION);
        draft.persist(&request)?;
        io::Result::Ok(request)
    };
    let Ok(request) = post() else { return false };
    let deadline = Instant::now() + PATIENCE;
    while request.exists() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(20));
    }
    fs::remove_file(request).is_err()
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
