//! The diff that a call to an editing tool makes.

use std::path::Path;
use std::{fs, io};

use serde_json::Value;

use super::wire::Call;
use crate::text;

const LARGEST_FILE: u64 = 4_000_000;

/// What is known of a file before a call edits it.
#[derive(Clone, Default)]
pub enum Before {
    #[default]
    Unknown,
    Missing,
    Text(String),
}

impl Before {
    /// For a call that has yet to run.
    pub async fn read(call: &Call, folder: &Path) -> Self {
        let Some(file) = call.file().filter(|_| call.edits()) else { return Self::Unknown };
        let file = folder.join(file);
        let reading = tokio::task::spawn_blocking(move || match fs::metadata(&file) {
            // Reading a pipe or a device might never end.
            Ok(found) if found.is_file() && found.len() <= LARGEST_FILE => {
                fs::read(file).map_or(Self::Unknown, |bytes| Self::Text(String::from_utf8_lossy(&bytes).into()))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Unknown,
        });
        reading.await.unwrap_or_default()
    }

    /// From the details that come with a call's result.
    pub fn reported(details: &Value) -> Option<Self> {
        if details["type"] == "create" {
            return Some(Self::Missing);
        }
        Some(Self::Text(details["originalFile"].as_str()?.into()))
    }
}

/// Against the whole file where that is known and the edit fits it, and otherwise of the call's own texts.
pub fn diff(call: &Call, folder: &Path, before: &Before) -> Option<String> {
    let file = text::relative(call.field("file_path")?, folder);
    let edits = match call.name.as_str() {
        "Write" => {
            let old = match before {
                Before::Missing => None,
                Before::Unknown => Some(""),
                Before::Text(old) => Some(old.as_str()),
            };
            return Some(text::diff(file, old, Some(call.field("content")?)));
        }
        "Edit" => std::slice::from_ref(&call.input),
        "MultiEdit" => call.input["edits"].as_array()?,
        _ => return None,
    };
    if let Before::Text(old) = before {
        // The program matches without regard to line endings, and keeps the file's own.
        let old = old.replace("\r\n", "\n");
        if let Some(new) = edits.iter().try_fold(old.clone(), apply) {
            return Some(text::diff(file, Some(&old), Some(&new)));
        }
    }
    let alone = |edit: &Value| {
        let (old, new) = texts(edit)?;
        Some(text::diff(file, Some(old).filter(|old| !old.is_empty()), Some(new)))
    };
    edits.iter().map(alone).collect()
}

fn apply(content: String, edit: &Value) -> Option<String> {
    let (old, new) = texts(edit).filter(|(old, _)| !old.is_empty() && content.contains(old))?;
    Some(content.replacen(old, new, if edit["replace_all"] == true { usize::MAX } else { 1 }))
}

fn texts(edit: &Value) -> Option<(&str, &str)> {
    Some((edit["old_string"].as_str()?, edit["new_string"].as_str()?))
}
