//! What a new terminal runs, and with which variables.

use std::io;
use std::path::{Path, PathBuf};

use portable_pty::{CommandBuilder, PtySize};
use respool_agents::environment::{Environment, SSH_AGENT};

use crate::model::{TerminalKind, Worktree, title_from, variables_in};

/// They tell of the terminal that Respool was started from.
const OF_ANOTHER_TERMINAL: [&str; 7] =
    ["COLUMNS", "LINES", "TMUX", "TMUX_PANE", "STY", "VTE_VERSION", "TERM_PROGRAM_VERSION"];

pub struct Launch {
    pub program: Program,
    pub size: PtySize,
}

pub enum Program {
    LoginShell,
    /// For the login shell, with its aliases and functions.
    Typed(String),
    Arguments(Vec<String>),
    /// From the `respool.toml` in `folder`. Bash runs it, so that it means the same to everyone in a project.
    Script {
        kind: TerminalKind,
        name: String,
        command: String,
        folder: PathBuf,
    },
}

impl Program {
    pub fn kind(&self) -> TerminalKind {
        match self {
            Self::LoginShell => TerminalKind::Shell,
            Self::Typed(_) | Self::Arguments(_) => TerminalKind::Command,
            Self::Script { kind, .. } => *kind,
        }
    }

    pub fn command(&self) -> Option<String> {
        match self {
            Self::LoginShell => None,
            Self::Typed(command) | Self::Script { command, .. } => Some(command.clone()),
            Self::Arguments(words) => Some(words.join(" ")),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Script { name, .. } => name.clone(),
            _ => self.command().and_then(|command| title_from(&command)).unwrap_or_else(|| {
                Path::new(&login_shell()).file_stem().unwrap_or_default().to_string_lossy().into_owned()
            }),
        }
    }

    pub fn builder(&self, folder: &str, worktree: Option<&Worktree>, user: &Environment) -> io::Result<CommandBuilder> {
        let words = |words: &[&str]| CommandBuilder::from_argv(words.iter().map(Into::into).collect());
        let mut builder = match self {
            Self::LoginShell => CommandBuilder::new_default_prog(),
            Self::Typed(command) if cfg!(windows) => words(&[&login_shell(), "/C", command]),
            Self::Typed(command) => words(&[&login_shell(), "-l", "-i", "-c", command]),
            Self::Arguments(arguments) => words(&arguments.iter().map(String::as_str).collect::<Vec<_>>()),
            Self::Script { command, .. } => words(&[&respool_agents::find_shell()?.to_string_lossy(), "-c", command]),
        };
        builder.cwd(if let Self::Script { folder, .. } = self { folder } else { Path::new(folder) });
        // A login shell sets its own.
        let is_login = matches!(self, Self::LoginShell | Self::Typed(_));
        user.added
            .iter()
            .filter(|(name, _)| !is_login || *name == SSH_AGENT)
            .for_each(|(name, value)| builder.env(name, value));
        OF_ANOTHER_TERMINAL.iter().for_each(|name| builder.env_remove(name));
        for (name, value) in [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("TERM_PROGRAM", "Respool")] {
            builder.env(name, value);
        }
        // The window reads UTF-8, and without a locale a shell would not let it be typed.
        if ["LC_ALL", "LC_CTYPE", "LANG"].iter().all(|name| builder.get_env(name).is_none()) {
            builder.env("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" });
        }
        variables_in(worktree).into_iter().for_each(|(name, value)| builder.env(name, value));
        Ok(builder)
    }
}

fn login_shell() -> String {
    CommandBuilder::new_default_prog().get_shell()
}
