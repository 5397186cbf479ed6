//! Two versions of a file, as the diff view takes them.

use respool_checkpoints::{Content, Edit, is_binary};
use uuid::Uuid;

use crate::model::{FileDiff, Hunk, Side, images};

#[derive(Clone)]
pub struct Version {
    pub content: Content,
    /// `None` for a symlink, whose content is its target.
    pub mode: Option<u32>,
}

impl FileDiff {
    pub(crate) fn between(old: Option<Version>, new: Option<Version>) -> Self {
        let both = bytes(old.as_ref()).zip(bytes(new.as_ref()));
        let hunks = both.and_then(|(old, new)| respool_checkpoints::hunks(old, new));
        let hunks = hunks.into_iter().flatten().map(|respool_checkpoints::Hunk { old, new }| Hunk {
            old_start: old.start,
            old_end: old.end,
            new_start: new.start,
            new_end: new.end,
        });
        let mode = |version: &Option<Version>| Some(format!("{:o}", version.as_ref()?.mode?));
        let stamp = |version: &Option<Version>| match version.as_ref().map(|version| &version.content) {
            Some(Content::Whole(bytes)) => Uuid::new_v5(&Uuid::NAMESPACE_OID, bytes).simple().to_string(),
            Some(Content::TooLarge { bytes }) => bytes.to_string(),
            None => String::new(),
        };
        let version = format!("{}-{}", stamp(&old), stamp(&new));
        Self {
            version,
            hunks: hunks.collect(),
            old_mode: mode(&old),
            new_mode: mode(&new),
            old: side(old),
            new: side(new),
        }
    }
}

fn bytes(version: Option<&Version>) -> Option<&[u8]> {
    match version.map(|version| &version.content) {
        None => Some(&[]),
        Some(Content::Whole(bytes)) => Some(bytes),
        Some(Content::TooLarge { .. }) => None,
    }
}

fn side(version: Option<Version>) -> Side {
    let Some(Version { content, mode }) = version else { return Side::Absent };
    match content {
        Content::TooLarge { bytes } => Side::TooLarge { bytes },
        Content::Whole(target) if mode.is_none() => Side::Link { target: String::from_utf8_lossy(&target).into() },
        Content::Whole(text) if !is_binary(&text) => Side::Text { text: String::from_utf8_lossy(&text).into() },
        Content::Whole(content) => {
            let bytes = content.len() as u64;
            images::shown("", content).map_or(Side::Binary { bytes }, |image| Side::Image { image, bytes })
        }
    }
}

/// What would make a file this version. `None` if it is too large to have been read.
pub fn as_edit(version: Option<Version>) -> Option<Edit> {
    Some(match version {
        None => Edit::Absent,
        Some(Version { content: Content::TooLarge { .. }, .. }) => return None,
        Some(Version { content: Content::Whole(target), mode: None }) => Edit::Link { target },
        Some(Version { content: Content::Whole(content), mode: Some(mode) }) => {
            Edit::File { content, executable: Some(mode & 0o100 != 0) }
        }
    })
}
