//! The conversations that Claude Code has stored: a file each, with a row of JSON a line. They are never changed.

mod approach;
mod import;
mod row;
mod tree;

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

pub use self::approach::{Approach, approach};
use self::row::{Row, Title};
use super::{NAME, conversation, probe};
use crate::adapter::Probe;
use crate::{AgentError, Imported, PastSession, text};

/// The program cuts a longer name of a project's folder here, and adds a hash.
const LONGEST_NAME: usize = 200;
/// The program repeats a session's title so that it stays this near the end.
const TAIL_BYTES: u64 = 64 * 1024;

pub async fn sessions(probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
    with_files(probe, |files, folder| Ok(files.iter().filter_map(|file| describe(file, folder)).collect())).await
}

pub async fn import(probe: &Probe, session: &str) -> Result<Imported, AgentError> {
    let id = session.to_owned();
    let imported = with_files(probe, move |files, folder| {
        let mut named = files.iter().filter(|file| file.file_stem().is_some_and(|stem| *stem == *id));
        let Some((file, session)) = named.find_map(|file| Some((file, describe(file, folder)?))) else {
            return Ok(None);
        };
        import::read(file, session, folder)
    });
    let gone = || AgentError(format!("{NAME} has no conversation {session} in this folder; pick one from the list"));
    imported.await?.ok_or_else(gone)
}

async fn with_files<T: Send + 'static>(
    probe: &Probe,
    read: impl FnOnce(&[PathBuf], &Path) -> io::Result<T> + Send + 'static,
) -> Result<T, AgentError> {
    let (projects, folder) = (probe::projects_folder(probe).await?, probe.folder.clone());
    let place = projects.display().to_string();
    let reading = tokio::task::spawn_blocking(move || {
        let folder = dunce::canonicalize(&folder).unwrap_or(folder);
        read(&files(&projects, &folder)?, &folder)
    });
    reading.await.map_err(io::Error::other).flatten().map_err(|error| {
        AgentError(format!("could not read {NAME}'s conversations ({error}); check that you can open {place}"))
    })
}

/// The files that may be `folder`'s. Several folders can share a name here.
fn files(projects: &Path, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let name = filed_as(folder);
    let mut places = vec![projects.join(&name)];
    if name.len() > LONGEST_NAME {
        places = entries(projects)?;
        places.retain(|place| place.to_string_lossy().contains(&name[..LONGEST_NAME]));
    }
    let mut files = places.iter().map(|place| entries(place)).collect::<io::Result<Vec<_>>>()?.concat();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl") && file.is_file());
    Ok(files)
}

fn filed_as(folder: &Path) -> String {
    let letter = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    folder.to_string_lossy().encode_utf16().map(letter).collect()
}

/// A session that began elsewhere was moved here, unless that other folder is still there and is filed alike.
fn is_anothers(began_in: &Path, folder: &Path) -> bool {
    let [one, other] = [began_in, folder].map(|path| filed_as(path).chars().take(LONGEST_NAME).collect::<String>());
    one == other && dunce::canonicalize(began_in).is_ok_and(|began_in| began_in != folder)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Ok(entries) => entries.map(|entry| Ok(entry?.path())).collect(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// Reads only the two ends of the file. `None` unless it holds a prompt of a session of `folder`'s.
fn describe(path: &Path, folder: &Path) -> Option<PastSession> {
    let id = path.file_stem()?.to_str().filter(|id| conversation::is_foreign_session(id))?;
    let mut file = File::open(path).ok()?;
    let metadata = file.metadata().ok()?;
    let mut began_in = None;
    let first = row::read::<Row>(&file).map_while(Result::ok).find_map(|row| {
        began_in = began_in.take().or(row.cwd.clone());
        row.prompt().filter(|prompt| !prompt.starts_with("/clear"))
    })?;
    began_in.filter(|began_in| !is_anothers(began_in, folder))?;
    let first = first
        .lines()
        .find(|line| *line != row::IMAGE)
        .and_then(|line| first.find(line))
        .map_or(&*first, |start| &first[start..]);
    file.seek(SeekFrom::Start(metadata.len().saturating_sub(TAIL_BYTES))).ok()?;
    let title = row::read::<Title>(&file).map_while(Result::ok).fold(Title::default(), Title::then);
    Some(PastSession {
        id: id.into(),
        title: text::one_line(&title.best().unwrap_or(first.into())),
        used_at: metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64,
    })
}
