use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::io::{self, Read, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

/// Names a checkpoint by its content: two captures of an unchanged folder have the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CheckpointId(pub(crate) ObjectId);

impl fmt::Display for CheckpointId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for CheckpointId {
    type Err = io::Error;

    fn from_str(text: &str) -> io::Result<Self> {
        ObjectId::from_hex(text).map(Self).ok_or_else(|| io::Error::other(format!("{text:?} is not a checkpoint's id")))
    }
}

/// A git object's SHA-1. The default, all zeros, names nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObjectId(pub(crate) [u8; 20]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Blob,
    Tree,
}

impl Kind {
    /// What git puts before an object's content when it hashes it.
    pub fn header(self, size: u64) -> String {
        match self {
            Self::Blob => format!("blob {size}\0"),
            Self::Tree => format!("tree {size}\0"),
        }
    }
}

impl ObjectId {
    pub(crate) fn of(kind: Kind, content: &[u8]) -> Self {
        Self::digest([kind.header(content.len() as u64).as_bytes(), content])
    }

    pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self(parts.into_iter().fold(Sha1::new(), Sha1::chain_update).finalize().into())
    }

    /// Copies exactly `size` bytes, and returns the id of the blob that they make.
    pub(crate) fn of_stream(size: u64, source: impl Read, copy: impl Write) -> io::Result<Self> {
        Self::digest_stream(Kind::Blob.header(size).as_bytes(), size, source, copy)
    }

    pub(crate) fn digest_stream(prefix: &[u8], size: u64, source: impl Read, mut copy: impl Write) -> io::Result<Self> {
        let mut hash = Sha1::new_with_prefix(prefix);
        let mut source = source.take(size);
        let mut buffer = vec![0; size.min(128 << 10) as usize];
        while source.limit() > 0 {
            let chunk = &mut buffer[..source.limit().min(128 << 10) as usize];
            source.read_exact(chunk)?;
            hash.update(&chunk);
            copy.write_all(chunk)?;
        }
        Ok(Self(hash.finalize().into()))
    }

    pub(crate) fn from_hex(text: &str) -> Option<Self> {
        let id = git2::Oid::from_str(text).ok().filter(|_| text.len() == 40)?;
        id.as_bytes().try_into().ok().map(Self)
    }

    pub(crate) fn to_git(self) -> git2::Oid {
        git2::Oid::from_bytes(&self.0).expect("twenty bytes are an object id")
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

impl fmt::Debug for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Hash for ObjectId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [a, b, c, d, e, f, g, h, ..] = self.0;
        state.write_u64(u64::from_le_bytes([a, b, c, d, e, f, g, h]));
    }
}

pub(crate) type IdSet = HashSet<ObjectId, BuildHasherDefault<AlreadyHashed>>;
pub(crate) type IdMap<T> = HashMap<ObjectId, T, BuildHasherDefault<AlreadyHashed>>;

/// An id is a hash already, so hashing it again would only cost time.
#[derive(Default)]
pub(crate) struct AlreadyHashed(u64);

impl Hasher for AlreadyHashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, value: u64) {
        self.0 = value;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
