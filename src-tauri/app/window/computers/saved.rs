//! The list of other computers, kept in the data directory. It holds their names, and nothing that signs in.

use std::path::{Path, PathBuf};
use std::{fs, io};

use respool_host::link::SshName;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use crate::window::commands::replace;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    computers: Vec<StoredComputer>,
}

#[derive(Serialize, Deserialize)]
struct StoredComputer {
    name: String,
}

pub struct Saved {
    file: PathBuf,
    names: Mutex<Vec<SshName>>,
}

impl Saved {
    /// A file that cannot be read is refused, since the next change would write over it.
    pub fn open(data: &Path) -> Result<(Self, Vec<SshName>), String> {
        let file = data.join("computers.json");
        let unreadable = |why: String| {
            format!("could not read the list of computers in {} ({why}); correct or delete it", file.display())
        };
        let stored: Stored = match fs::read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Stored::default(),
            read => read
                .and_then(|bytes| Ok(serde_json::from_slice(&bytes)?))
                .map_err(|error| unreadable(error.to_string()))?,
        };
        let names = stored.computers.iter().map(|computer| SshName::new(&computer.name));
        let names = names.collect::<Result<Vec<_>, _>>().map_err(|error| unreadable(error.message))?;
        Ok((Self { file, names: Mutex::new(names.clone()) }, names))
    }

    pub async fn add(&self, name: SshName) -> Result<(), String> {
        self.change(|names| names.push(name)).await
    }

    pub async fn remove(&self, id: &str) -> Result<(), String> {
        self.change(|names| names.retain(|name| name.id() != id)).await
    }

    async fn change(&self, change: impl FnOnce(&mut Vec<SshName>)) -> Result<(), String> {
        let mut names = self.names.lock().await;
        let mut changed = names.clone();
        change(&mut changed);
        if changed == *names {
            return Ok(());
        }
        let computers = changed.iter().map(|name| StoredComputer { name: name.as_str().into() }).collect();
        let file = self.file.clone();
        let write = move || replace(&file, &serde_json::to_string_pretty(&Stored { computers })?);
        let written = tokio::task::spawn_blocking(write).await.map_err(io::Error::other).flatten();
        written.map_err(|error| format!("could not write {} ({error}); free some space", self.file.display()))?;
        *names = changed;
        Ok(())
    }
}
