use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Deref;
use std::path::Path;

use flate2::read::ZlibDecoder;
use git2::{ObjectType, Odb, OdbObject};

use super::{LARGE_BYTES, Layout};
use crate::error::{InStore, Result};
use crate::id::{Kind, ObjectId};

/// Reads objects, each checked against its id.
pub struct Reader<'a> {
    layout: &'a Layout,
    database: Odb<'a>,
}

pub struct Content<'a>(OdbObject<'a>);

/// A file's content, checked and held whole only if it is small.
pub enum Blob<'a> {
    Small(Content<'a>),
    Large { id: ObjectId, size: u64, stream: Box<dyn Read> },
}

impl Reader<'_> {
    /// The repository is opened afresh, so that it sees the present packs and keeps no removed one alive.
    pub fn with<T>(layout: &Layout, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let repository = layout.open().or_else(|_| layout.prepare().and_then(|()| layout.open()))?;
        work(&Reader { layout, database: repository.odb().in_store(&layout.0)? })
    }

    /// Returns `None` if the object is missing or damaged.
    pub fn read(&self, id: ObjectId) -> Option<Content<'_>> {
        let object = self.database.read(id.to_git()).inspect_err(|error| tracing::warn!("{id}: {error}")).ok()?;
        let kind = if object.kind() == ObjectType::Tree { Kind::Tree } else { Kind::Blob };
        (ObjectId::of(kind, object.data()) == id).then_some(Content(object))
    }

    /// Returns `None` if the object is missing or, being small, damaged.
    pub fn blob(&self, id: ObjectId) -> Option<Blob<'_>> {
        match open_loose(&self.layout.loose(id), id) {
            Ok(large) if large.size() > LARGE_BYTES => Some(large),
            _ => self.read(id).map(Blob::Small),
        }
    }
}

pub(super) fn open_loose(path: &Path, id: ObjectId) -> io::Result<Blob<'static>> {
    let mut stream = BufReader::new(ZlibDecoder::new(File::open(path)?));
    let mut header = Vec::new();
    stream.by_ref().take(32).read_until(0, &mut header)?;
    let size =
        header.strip_prefix(b"blob ").and_then(|rest| str::from_utf8(rest.strip_suffix(b"\0")?).ok()?.parse().ok());
    Ok(Blob::Large { id, size: size.ok_or(io::ErrorKind::InvalidData)?, stream: Box::new(stream) })
}

impl Blob<'_> {
    pub fn size(&self) -> u64 {
        match self {
            Self::Small(content) => content.len() as u64,
            Self::Large { size, .. } => *size,
        }
    }

    pub fn copy_to(self, mut target: impl Write) -> io::Result<()> {
        match self {
            Self::Small(content) => target.write_all(&content),
            Self::Large { id, size, stream } => match ObjectId::of_stream(size, stream, target)? == id {
                true => Ok(()),
                false => Err(io::Error::new(io::ErrorKind::InvalidData, "its stored copy is damaged")),
            },
        }
    }
}

impl Deref for Content<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.data()
    }
}
