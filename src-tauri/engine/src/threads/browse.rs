//! Lists folders, so that a window on another computer can pick one.

use std::io::ErrorKind;
use std::{env, fs};

use super::Threads;
use crate::model::{ApiError, FolderList, FolderListParams, Result, folder_text, from_home};

const MOST_FOLDERS: usize = 5000;

impl Threads {
    pub fn list_folder(&self, FolderListParams { path }: FolderListParams) -> Result<FolderList> {
        let given = env::home_dir().unwrap_or_else(|| "/".into()).join(from_home(path.as_deref().unwrap_or_default()));
        let opened = dunce::canonicalize(&given).and_then(|real| Ok((fs::read_dir(&real)?, real)));
        let (entries, real) = opened.map_err(|error| {
            let given = given.display();
            ApiError::folder_unavailable(match error.kind() {
                ErrorKind::NotFound => format!("the folder {given} does not exist; pick another"),
                ErrorKind::NotADirectory => format!("{given} is not a folder; pick a folder"),
                _ => format!("could not list {given} ({error}); check its permissions, or pick another"),
            })
        })?;
        let is_folder = |entry: &fs::DirEntry| {
            entry.file_type().is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()))
        };
        let names = entries.flatten().filter(is_folder).filter_map(|entry| entry.file_name().into_string().ok());
        let mut folders: Vec<_> = names.collect();
        folders.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
        let has_more = folders.len() > MOST_FOLDERS;
        folders.truncate(MOST_FOLDERS);
        Ok(FolderList {
            path: folder_text(&real)?,
            parent: real.parent().map(folder_text).transpose()?,
            folders,
            has_more,
        })
    }
}
