//! Finds and reads a `respool.toml`.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use serde::Deserialize;
use toml::Spanned;

use crate::model::hides_text;

pub const NAME: &str = "respool.toml";
const MOST_BYTES: u64 = 100_000;
const MOST_RUN_COMMANDS: usize = 50;
const MOST_NAME_CHARS: usize = 60;

pub struct ProjectFile {
    /// Where it is, or would be made.
    pub path: PathBuf,
    /// `None` if there is no file, or it cannot be read.
    pub bytes: Option<Vec<u8>>,
    /// An error says why, and the way out.
    pub commands: Result<Commands, String>,
}

#[derive(Default)]
pub struct Commands {
    pub setup: Option<String>,
    /// Each with its name, in the file's order.
    pub run: Vec<(String, String)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    setup: Option<Spanned<String>>,
    #[serde(default)]
    run: BTreeMap<String, Spanned<String>>,
}

impl ProjectFile {
    /// The nearest one from `folder` up to the top of its repository.
    pub fn of(folder: &str) -> Self {
        let folder = Path::new(folder);
        let depth = folder.ancestors().position(|above| above.join(".git").exists()).unwrap_or(0);
        let found = folder
            .ancestors()
            .take(depth + 1)
            .map(|above| above.join(NAME))
            .find(|path| path.symlink_metadata().is_ok());
        let path = found.unwrap_or_else(|| folder.join(NAME));
        let unread = |error| format!("{NAME} cannot be read ({error}); fix its mode");
        let read = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(unread(error)),
            Ok(found) if !found.is_file() => Err(format!("{NAME} is not a file; move it away")),
            Ok(found) if found.len() > MOST_BYTES => Err(too_large()),
            Ok(_) => fs::read(&path).map(Some).map_err(unread),
        };
        let bytes = read.clone().unwrap_or_default();
        let commands =
            read.and_then(|bytes| bytes.map_or_else(|| Ok(Commands::default()), |bytes| parse(&decode(&bytes))));
        Self { path, bytes, commands }
    }

    pub fn text(&self) -> Option<String> {
        self.bytes.as_deref().map(decode)
    }

    /// Where its commands run.
    pub fn folder(&self) -> PathBuf {
        self.path.parent().unwrap_or(&self.path).into()
    }
}

impl Commands {
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.setup.iter().chain(self.run.iter().map(|(_, command)| command))
    }
}

fn decode(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.replace("\r\n", "\n")
}

fn too_large() -> String {
    format!("{NAME} is over {} KB; move the long commands into scripts", MOST_BYTES / 1000)
}

pub fn parse(text: &str) -> Result<Commands, String> {
    if text.len() as u64 > MOST_BYTES {
        return Err(too_large());
    }
    let at = |place: usize, why: &str| {
        format!("{NAME}, line {}: {why}", 1 + text.bytes().take(place).filter(|&byte| byte == b'\n').count())
    };
    let Written { setup, run } = toml::from_str(text).map_err(|error| {
        let why = error.message().trim().replace('\n', ", ");
        let place = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(text.bytes().take(place).filter(|&byte| byte == b'\n').count()).unwrap_or_default();
        let is_typeset = line.contains(['\u{a0}', '“', '”', '‘', '’']);
        at(
            place,
            &format!(
                "{why}; {}",
                if is_typeset {
                    "retype its curly quotes and no-break spaces as plain ones"
                } else {
                    "correct that line"
                }
            ),
        )
    })?;
    let checked = |command: Spanned<String>| match command.get_ref() {
        text if text.trim().is_empty() => {
            Err(at(command.span().start, "the command is empty; write one, or remove the line"))
        }
        text if text.contains(char::REPLACEMENT_CHARACTER) => {
            Err(at(command.span().start, "this is not UTF-8; save the file as UTF-8"))
        }
        text if text.contains(hides_text) => {
            Err(at(command.span().start, "the command has a character that hides or reorders text; take it out"))
        }
        _ => Ok(command.into_inner()),
    };
    let mut run = Vec::from_iter(run);
    run.sort_by_key(|(_, command)| command.span().start);
    let named = |(index, (name, command)): (usize, (String, Spanned<String>))| {
        let is_fit = (1..=MOST_NAME_CHARS).contains(&name.trim().chars().count())
            && !name.contains(|character: char| {
                character.is_control() || character == char::REPLACEMENT_CHARACTER || hides_text(character)
            });
        if index == MOST_RUN_COMMANDS {
            Err(at(
                command.span().start,
                &format!("there are over {MOST_RUN_COMMANDS} commands under [run]; remove some"),
            ))
        } else if !is_fit {
            Err(at(
                command.span().start,
                &format!("a name takes 1 to {MOST_NAME_CHARS} characters of plain UTF-8; rename it"),
            ))
        } else {
            Ok((name, checked(command)?))
        }
    };
    Ok(Commands {
        setup: setup.map(checked).transpose()?,
        run: run.into_iter().enumerate().map(named).collect::<Result<_, _>>()?,
    })
}
