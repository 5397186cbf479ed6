//! Finding the user's own agent programs, also when a desktop launcher gave Respool a bare PATH.

mod search;
mod shim;

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use parking_lot::RwLock;
use tokio::process::Command;

use crate::process::{self, Family};
use crate::terminal::plain;
use crate::{AgentError, AgentKind, Facts, environment, text};

/// The commands that the user has set. Clones share them.
#[derive(Clone, Default)]
pub struct Programs(Arc<RwLock<HashMap<AgentKind, String>>>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub file: PathBuf,
    /// What stands for `file` on a command line. Never empty.
    started: Vec<PathBuf>,
    /// From the user's command.
    arguments: Vec<String>,
    /// The user's PATH. It has the installers' folders too if the program is not on it, to find Node for one.
    path: OsString,
}

/// What a program that has ended printed.
pub struct Printed {
    succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    /// Reads the answer to `--version`. An error is in words that follow the agent's name.
    ///
    /// Nearly any program answers, so one of the lines must be the agent's `own`.
    pub fn version(&self, own: impl Fn(&str) -> bool) -> Result<Option<String>, String> {
        if !self.succeeded {
            return Err(format!("failed: {}", text::one_line(&self.stderr)));
        }
        let Some(line) = self.stdout.lines().map(str::trim).find(|line| own(line)) else {
            let said = text::one_line(self.stdout.trim().lines().next().unwrap_or_default());
            return Err(format!("answered `--version` with “{said}”, which is another program's answer"));
        };
        Ok(line.split_whitespace().find(|word| word.starts_with(char::is_numeric)).map(String::from))
    }
}

impl Programs {
    pub fn command(&self, agent: AgentKind) -> Option<String> {
        self.0.read().get(&agent).cloned()
    }

    pub fn set_command(&self, agent: AgentKind, command: Option<String>) {
        match command {
            Some(command) => self.0.write().insert(agent, command),
            None => self.0.write().remove(&agent),
        };
    }

    /// Checks the form of a command, and not whether its program is there.
    pub fn check_command(agent: AgentKind, command: &str) -> Result<(), AgentError> {
        split(agent, command).map(drop)
    }

    /// Refuses a command that leads to no program, or to another than the agent's.
    pub async fn try_command(agent: AgentKind, command: &str) -> Result<(), AgentError> {
        let (file, trial) = (split(agent, command)?.0, Self::default());
        trial.set_command(agent, Some(command.into()));
        if agent.locate(&trial).await.is_ok() {
            let (file, name) = (file.display(), agent.facts().name);
            let unfit = |AgentError(why)| {
                AgentError(format!("{file} does not work as {name}; give the path of its own program.\n{why}"))
            };
            return agent.health(&trial).await.map(drop).map_err(unfit);
        }
        let why = match tokio::fs::metadata(&file).await {
            _ if !file.is_absolute() => "is not on the PATH; give the program's full path",
            Ok(found) if found.is_dir() => "is a folder; give the path of the program itself",
            Ok(_) => "is not a program that you can run; check the path and its permissions",
            Err(_) => "does not exist; check the path",
        };
        Err(AgentError(format!("{} {why}", file.display())))
    }

    pub(crate) async fn locate(&self, facts: &Facts) -> Result<Program, AgentError> {
        let agent = facts.kind;
        let (names, arguments, missing) = match (self.command(agent), facts.programs) {
            (Some(command), _) => {
                let (file, arguments) = split(agent, &command)?;
                let missing = format!(
                    "{} is set to run {}, which is not a program on this computer; correct that in Settings",
                    facts.name,
                    file.display()
                );
                (vec![file], arguments, missing)
            }
            (None, []) => return Err(AgentError(format!("{} has no command yet; {}", facts.name, facts.install))),
            (None, names) => {
                let missing = format!("{} was not found on PATH; {}", facts.name, facts.install);
                (names.iter().map(PathBuf::from).collect(), Vec::new(), missing)
            }
        };
        let (file, path) = search::search(names).await.ok_or(AgentError(missing))?;
        let unwrap = move || Ok(Program { started: shim::unwrap(&file, &path), file, arguments, path });
        process::blocking(unwrap).await.map_err(|error| AgentError(error.to_string()))
    }
}

/// A known agent's command is only a path, so that one with spaces needs no quotes.
fn split(agent: AgentKind, command: &str) -> Result<(PathBuf, Vec<String>), AgentError> {
    let refuse = |why: &str| Err(AgentError(why.into()));
    let words = match agent {
        AgentKind::Shell => return refuse("Shell is built in, so it has no command to set"),
        // There a backslash is part of a path, and no escape.
        AgentKind::Acp if cfg!(windows) => shlex::split(&command.replace('\\', r"\\")),
        AgentKind::Acp => shlex::split(command),
        _ => Some(vec![command.trim().to_owned()]),
    };
    let Some([file, arguments @ ..]) = words.as_deref().filter(|_| !command.contains('\0')) else {
        return refuse("the command is empty or has an unclosed quote; write it as you would in a terminal");
    };
    let file = match (file.strip_prefix("~/"), env::home_dir()) {
        (Some(in_home), Some(home)) => home.join(in_home),
        _ => PathBuf::from(file),
    };
    if !file.is_absolute() && file.components().count() != 1 {
        return refuse("give the program's full path, or just its name");
    }
    Ok((file, arguments.into()))
}

impl Program {
    /// With its input and both outputs piped.
    pub fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.started[0]);
        command.args(&self.started[1..]).args(&self.arguments).current_dir(folder);
        command.envs(&environment::current().added).env("PATH", &self.path);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the program to its end, as for `--version`.
    pub async fn run(&self, family: &Family, folder: &Path, arguments: &[&str]) -> Result<Printed, AgentError> {
        let mut command = self.command(folder);
        command.args(arguments).stdin(Stdio::null());
        let output = async { family.spawn(command).await?.0.wait_with_output().await };
        match output.await {
            Ok(output) => Ok(Printed {
                succeeded: output.status.success(),
                stdout: plain(&output.stdout),
                stderr: plain(&output.stderr),
            }),
            Err(error) => Err(AgentError(process::start_failure(&self.file.to_string_lossy(), folder, &error).await)),
        }
    }
}
