use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::OnceLock;

use flate2::read::ZlibDecoder;
use git2::Odb;

use super::inventory::list_packs;
use super::pack::{self, Pack};
use super::{LARGE_BYTES, Layout, index};
use crate::error::{InStore, Result};
use crate::id::ObjectId;

/// Reads objects, each checked against its id.
pub struct Reader<'a> {
    layout: &'a Layout,
    database: Odb<'a>,
    packs: OnceLock<Vec<OpenPack>>,
}

struct OpenPack {
    name: Pack,
    index: Vec<u8>,
    data: OnceLock<Option<File>>,
}

/// A file's content, checked and held whole only if it is small.
pub enum Blob {
    Small(Vec<u8>),
    Large { id: ObjectId, size: u64, stream: Box<dyn Read> },
}

impl Reader<'_> {
    /// The repository is opened afresh, so that it sees the present packs and keeps no removed one alive.
    pub fn with<T>(layout: &Layout, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let repository = layout.open().or_else(|_| layout.prepare().and_then(|()| layout.open()))?;
        work(&Reader { layout, database: repository.odb().in_store(&layout.0)?, packs: OnceLock::new() })
    }

    /// Returns `None` if the object is missing or damaged.
    pub fn read(&self, id: ObjectId) -> Option<Vec<u8>> {
        self.read_plain(id).or_else(|| {
            let object = self.database.read(id.to_git()).inspect_err(|error| tracing::warn!("{id}: {error}"));
            object.ok().map(|object| object.data().to_vec())
        })
    }

    /// A short cut to the objects that this store wrote itself. git2 reads one at a time, whatever the threads.
    fn read_plain(&self, id: ObjectId) -> Option<Vec<u8>> {
        let open = |name: Pack| {
            Some(OpenPack { index: fs::read(name.index_path(self.layout)).ok()?, name, data: OnceLock::new() })
        };
        let packs = self.packs.get_or_init(|| list_packs(self.layout).into_iter().flatten().filter_map(open).collect());
        let (found, offset) = packs.iter().find_map(|pack| Some((pack, index::find(&pack.index, id)?)))?;
        let data = found.data.get_or_init(|| File::open(found.name.data_path(self.layout)).ok());
        let (kind, content) = pack::decode(data.as_ref()?, offset)?;
        (ObjectId::of(kind, &content) == id).then_some(content)
    }

    /// Returns `None` if the object is missing or, being small, damaged.
    pub fn blob(&self, id: ObjectId) -> Option<Blob> {
        let large = || open_loose(&self.layout.loose(id), id).ok().filter(|loose| loose.size() > LARGE_BYTES);
        self.read_plain(id).map(Blob::Small).or_else(large).or_else(|| self.read(id).map(Blob::Small))
    }
}

pub(super) fn open_loose(path: &Path, id: ObjectId) -> io::Result<Blob> {
    let mut stream = BufReader::new(ZlibDecoder::new(File::open(path)?));
    let mut header = Vec::new();
    stream.by_ref().take(32).read_until(0, &mut header)?;
    let size =
        header.strip_prefix(b"blob ").and_then(|rest| str::from_utf8(rest.strip_suffix(b"\0")?).ok()?.parse().ok());
    Ok(Blob::Large { id, size: size.ok_or(io::ErrorKind::InvalidData)?, stream: Box::new(stream) })
}

impl Blob {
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
