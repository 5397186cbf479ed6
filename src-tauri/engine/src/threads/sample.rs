//! The sample project, on which a newcomer can try a rewind with no account.

use std::path::{Path, PathBuf};
use std::{fs, io};

use respool_agents::AgentKind;

use super::Threads;
use crate::db::NewThread;
use crate::model::*;

const FILES: [(&str, &str); 5] = [
    ("README.md", include_str!("../../sample/README.md")),
    ("shopping-list.sh", include_str!("../../sample/shopping-list.sh")),
    ("recipes/flatbread.md", include_str!("../../sample/recipes/flatbread.md")),
    ("recipes/omelette.md", include_str!("../../sample/recipes/omelette.md")),
    ("recipes/pancakes.md", include_str!("../../sample/recipes/pancakes.md")),
];

/// A look, an edit worth keeping, and a mistake worth rewinding.
const PROMPTS: [&str; 3] = [
    "sh shopping-list.sh",
    "echo '- lemons' > recipes/lemonade.md && echo 'New: lemonade.' >> README.md && ls recipes",
    "rm -v recipes/*.md  # oops",
];

impl Threads {
    pub fn read_sample(&self, _: Empty) -> Result<Sample> {
        Ok(Sample { prompts: PROMPTS.map(String::from).into() })
    }

    pub fn create_sample(&self, _: Empty, cancel: &Cancel) -> Result<Thread> {
        let place = self.folders.place_for_new(None);
        let folder = write_project(&place).map_err(|error| {
            let message =
                format!("could not write the sample in {} ({error}); open a folder of your own", place.display());
            ApiError::new(ErrorCode::FolderUnavailable, message)
        })?;
        let sample = NewThread::new(folder_text(&folder)?, AgentKind::Shell);
        let thread = self.create_empty(NewThread { title: Some("Try a rewind".into()), ..sample }, cancel)?;
        let thread_id = thread.summary.id;
        for prompt in PROMPTS {
            self.turns.start(TurnStartParams {
                if_held: None,
                hold_on_failure: None,
                title: None,
                thread_id: thread_id.clone(),
                text: prompt.into(),
                images: None,
                attended: None,
                prompt_id: None,
            })?;
        }
        self.read_latest(thread_id, None)
    }
}

/// Always into a new folder, because an earlier sample may hold work by now.
fn write_project(place: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(place)?;
    let mut folder = place.join("sample");
    let mut number = 1;
    while let Err(error) = fs::create_dir(&folder) {
        if error.kind() != io::ErrorKind::AlreadyExists {
            return Err(error);
        }
        number += 1;
        folder = place.join(format!("sample-{number}"));
    }
    fs::create_dir(folder.join("recipes"))?;
    FILES.iter().try_for_each(|(path, text)| fs::write(folder.join(path), text))?;
    Ok(folder)
}
