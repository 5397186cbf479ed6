//! Reads a file as it is now, for the window's viewer, and tells which names in a text are files.

use std::fs::{self, Metadata};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use respool_checkpoints::is_binary;

use crate::db::Db;
use crate::folders::Folders;
use crate::model::*;

const MOST_BYTES: u64 = 4_000_000;
const MOST_NAMES: usize = 200;

pub struct Viewer {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
}

impl Viewer {
    pub fn read(&self, FileReadParams { thread_id, path, known }: FileReadParams) -> Result<FileContent> {
        let folder = self.db.thread(&thread_id)?.folder;
        self.folders.check(&folder)?;
        let file = Path::new(&folder).join(from_home(&path));
        let unread = |error| {
            ApiError::new(ErrorCode::NotFound, format!("{path} cannot be read ({error}); check its path and its mode"))
        };
        let found = match file.metadata() {
            Ok(found) if found.is_file() => Some(found),
            Ok(_) => return Err(ApiError::invalid(format!("{path} is a folder or a device; pick a file"))),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
            Err(error) => return Err(unread(error)),
        };
        let version = found.as_ref().map_or_else(|| "absent".into(), version_of);
        let content = match found {
            _ if known.as_ref() == Some(&version) => None,
            None => Some(Side::Absent),
            Some(found) if found.len() > MOST_BYTES => Some(Side::TooLarge { bytes: found.len() }),
            Some(_) => {
                let mut bytes = Vec::new();
                fs::File::open(&file).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)).map_err(unread)?;
                Some(shown(bytes))
            }
        };
        Ok(FileContent { version, content })
    }

    /// A name that is no path from the folder still counts if just one file of the project ends with it.
    pub fn resolve(&self, FileResolveParams { thread_id, paths }: FileResolveParams) -> Result<ResolvedFiles> {
        if paths.len() > MOST_NAMES {
            return Err(ApiError::invalid(format!("`paths` takes at most {MOST_NAMES}; ask for fewer at once")));
        }
        let folder = self.db.thread(&thread_id)?.folder;
        let mut found: Vec<_> = paths.iter().map(|name| at(Path::new(&folder), name)).collect();
        let ends = paths.iter().enumerate().filter(|(index, _)| found[*index].is_none());
        let mut ends: Vec<_> =
            ends.map(|(index, name)| (index, format!("/{}", name.trim_start_matches("./")), Vec::new())).collect();
        if let Some(files) = self.folders.store(&folder)?.last_files().filter(|_| !ends.is_empty()) {
            files.each(&mut |file| {
                for (_, _, matches) in
                    ends.iter_mut().filter(|(_, end, matches)| matches.len() < 2 && file.ends_with(&**end))
                {
                    matches.push(file.to_owned());
                }
            });
        }
        for (index, _, matches) in ends {
            if let [only] = &matches[..] {
                found[index] = at(Path::new(&folder), only);
            }
        }
        Ok(ResolvedFiles { paths: found })
    }
}

fn at(folder: &Path, name: &str) -> Option<String> {
    let file: PathBuf = folder.join(from_home(name));
    let file = dunce::canonicalize(file.parent()?).ok()?.join(file.file_name()?);
    let inside = file
        .strip_prefix(folder)
        .ok()
        .map(|path| path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/"));
    file.is_file().then(|| inside.unwrap_or_else(|| file.to_string_lossy().into_owned()))
}

fn version_of(file: &Metadata) -> String {
    // A restore or a copy can keep both the size and the time of the last write.
    #[cfg(unix)]
    let stamp = {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec())
    };
    #[cfg(windows)]
    let stamp = (file.created().ok(), file.modified().ok());
    uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_OID, format!("{} {stamp:?}", file.len()).as_bytes()).to_string()
}

fn shown(content: Vec<u8>) -> Side {
    if Encoding::for_bom(&content).is_some() || !is_binary(&content) {
        return Side::Text { text: UTF_8.decode(&content).0.into_owned() };
    }
    let bytes = content.len() as u64;
    images::shown("", content).map_or(Side::Binary { bytes }, |image| Side::Image { image, bytes })
}
