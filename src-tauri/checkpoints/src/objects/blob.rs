use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use flate2::read::ZlibDecoder;

use crate::id::ObjectId;

/// A file's content, checked and held whole only if it is small.
pub enum Blob {
    Small(Vec<u8>),
    Large { id: ObjectId, size: u64, stream: Box<dyn Read> },
}

impl Blob {
    pub(super) fn open_loose(path: &Path, id: ObjectId) -> io::Result<Self> {
        let mut stream = BufReader::new(ZlibDecoder::new(File::open(path)?));
        let mut header = Vec::new();
        stream.by_ref().take(32).read_until(0, &mut header)?;
        let size =
            header.strip_prefix(b"blob ").and_then(|rest| str::from_utf8(rest.strip_suffix(b"\0")?).ok()?.parse().ok());
        Ok(Self::Large { id, size: size.ok_or(io::ErrorKind::InvalidData)?, stream: Box::new(stream) })
    }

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
