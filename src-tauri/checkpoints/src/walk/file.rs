//! Reads one file or symlink into a batch.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::time::Duration;

use bstr::BString;

use super::{Failure, Walk};
use crate::format::SkipReason;
use crate::id::{Kind, ObjectId};
use crate::objects::{Batch, Blob, LARGE_BYTES, Origin};
use crate::path;
use crate::sys::{Dir, Stat, Type};

/// How long to wait before each attempt at a large file that changes while it is read.
const PAUSES: [Duration; 3] = [Duration::ZERO, Duration::from_millis(20), Duration::from_millis(50)];

/// Reading a smaller file takes too little time to look for a cancel first.
pub const QUICK_BYTES: u64 = 16 << 10;

pub enum Outcome {
    /// `id` is `None` for a file that was only counted. `at_rest` is false if it was seen to change.
    Read {
        stat: Stat,
        id: Option<ObjectId>,
        at_rest: bool,
    },
    Skipped(SkipReason),
}

impl Walk<'_> {
    /// Reads the regular file `name` in `dir`, whose own path is `parent`.
    pub(super) fn read_file(&self, dir: &Dir, parent: &[u8], name: &[u8]) -> Result<Outcome, Failure> {
        for pause in PAUSES {
            std::thread::sleep(pause);
            let file = dir.open_file(name)?;
            // Stamped before it is read, so that a write in between shows in the next walk.
            let stat = Stat::of(&file)?;
            let size = stat.stamp.size;
            let batch = match self.batch {
                _ if stat.stamp.kind() != Type::File => return Ok(Outcome::Skipped(SkipReason::Special)),
                _ if size > self.limits.max_file_bytes => return Ok(Outcome::Skipped(SkipReason::TooLarge)),
                None => return Ok(Outcome::Read { stat, id: None, at_rest: true }),
                Some(batch) => batch,
            };
            if size > QUICK_BYTES {
                self.limits.cancel.check()?;
            }
            let blob = if size > LARGE_BYTES {
                let Some(id) = self.steady_id(&file, &stat)? else { continue };
                Blob::Large { id, size, stream: Box::new(file) }
            } else {
                Blob::Small(read_start(file, size)?)
            };
            let origin = |id| origin(self.folder, path::join(parent, name), id, size);
            if let Some(id) = batch.add_blob(blob, origin)? {
                return Ok(Outcome::Read { stat, id: Some(id), at_rest: pause.is_zero() });
            }
        }
        Ok(Outcome::Skipped(SkipReason::Changing))
    }

    /// Hashes a large file and rewinds it. Returns `None` if what it held when stamped is being overwritten.
    ///
    /// Hashing is far cheaper than compressing, and a large file that was only touched is stored already.
    fn steady_id(&self, mut file: &fs::File, stat: &Stat) -> io::Result<Option<ObjectId>> {
        let mut hash =
            move || match ObjectId::of_stream(stat.stamp.size, self.limits.cancel.interrupting(file), io::sink()) {
                Err(shrunk) if shrunk.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
                id => file.rewind().and(id).map(Some),
            };
        let id = hash()?;
        // A log that only grows reads the same again.
        Ok(if id.is_some() && (Stat::of(file)?.stamp == stat.stamp || hash()? == id) { id } else { None })
    }
}

pub(super) fn read_link(batch: &Batch, dir: &Dir, name: &[u8]) -> Result<ObjectId, Failure> {
    Ok(batch.add(Kind::Blob, &dir.read_link(name)?)?)
}

fn read_start(file: fs::File, size: u64) -> io::Result<Vec<u8>> {
    let mut content = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut content)?;
    Ok(content)
}

/// How a preview reads a file that it did not keep.
fn origin(folder: &Path, path: BString, id: ObjectId, size: u64) -> Origin {
    let (folder, own_path) = (folder.to_owned(), path.clone());
    let open = move || {
        let (parent, name) = path::split(&own_path);
        let file = Dir::root(&folder).ok().and_then(|root| root.descend(parent).ok()?.open_file(name).ok());
        if size > LARGE_BYTES {
            // Its size is all that most callers want, and that is known even if it is gone.
            let stream = file.map_or(Box::new(io::empty()) as Box<dyn Read>, |file| Box::new(file));
            return Some(Blob::Large { id, size, stream });
        }
        read_start(file?, size).ok().filter(|content| ObjectId::of(Kind::Blob, content) == id).map(Blob::Small)
    };
    Origin { path: Some(path), open: Box::new(open) }
}
