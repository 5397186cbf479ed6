//! Why a link is down, in words, and whether trying again can help.

use super::state::Problem;
use crate::client::Ending;

/// What `ssh` exits with when the failure is its own, and not the remote command's.
const SSH_FAILED: i32 = 255;

pub struct Failure {
    pub problem: Problem,
    /// False where another try would only ask the user again, or count against them at the server.
    pub may_pass: bool,
    /// Nothing came back at all, which a shared connection that has died would do again.
    pub has_hung: bool,
}

/// How an `ssh` ended.
pub struct Exit {
    pub code: Option<i32>,
    /// The end of its standard error, which has that of the remote command too.
    pub said: String,
}

impl Failure {
    pub fn lasting(message: String) -> Self {
        Self { problem: Problem { message, details: None, command: None }, may_pass: false, has_hung: false }
    }

    pub fn passing(message: String) -> Self {
        Self { may_pass: true, ..Self::lasting(message) }
    }

    pub fn hung(name: &str) -> Self {
        let message = format!(
            "{name} did not answer in time. Check the network, and that `ssh {name} true` ends by itself in a terminal."
        );
        Self { has_hung: true, ..Self::passing(message) }
    }

    pub fn with_words(mut self, said: &str) -> Self {
        self.problem.details = Some(said.trim().replace('\r', "")).filter(|said| !said.is_empty());
        self
    }

    /// `why` ends a sentence about the missing program.
    pub fn needs_installing(name: &str, why: &str) -> Self {
        let (address, hint) = match env!("CARGO_PKG_REPOSITORY") {
            "" => ("REPOSITORY", ", with the address of Respool's repository for REPOSITORY"),
            address => (address, ""),
        };
        let mut failure = Self::lasting(format!(
            "{name} needs respool-host {}, and {why}. Run this there{hint}, then try again. It takes Rust and a C compiler.",
            crate::VERSION
        ));
        failure.problem.command = Some(format!("cargo install --locked --root ~/.local --git {address} respool-host"));
        failure
    }

    /// For an `ssh` that ended before anything of Respool's had run there.
    pub fn of_ssh(name: &str, Exit { code, said }: &Exit) -> Self {
        let has = |words: &[&str]| words.iter().any(|words| said.contains(words));
        let failure = if code.is_some_and(|code| code != SSH_FAILED) {
            Self::lasting(format!(
                "{name} let you in, but would not run a command. Check that `ssh {name} sh -c true` works in a terminal."
            ))
        } else if has(&["IDENTIFICATION HAS CHANGED"]) {
            Self::lasting(format!(
                "The host key of {name} has changed, so ssh refuses to connect. If you know why, remove the old key \
                 as ssh says, then try again."
            ))
        } else if has(&["Host key verification failed"]) {
            Self::lasting(format!(
                "The host key of {name} was not accepted. Check it with whoever runs that computer, then try again."
            ))
        } else if has(&["Permission denied (", "Too many authentication failures"]) {
            Self::lasting(format!(
                "{name} refused your key or password. Check the user name, and that your public key is in \
                 ~/.ssh/authorized_keys there, then try again."
            ))
        } else if has(&["Could not resolve hostname"]) {
            Self::passing(format!("No computer named {name} was found. Check the name, and your network or VPN."))
        } else {
            Self::passing(format!(
                "ssh could not connect to {name}. Check that it is on, that it runs sshd, and your network."
            ))
        };
        failure.with_words(said)
    }

    /// For a `respool-host attach` that ended before the host had answered.
    pub fn of_start(name: &str, Exit { code, said }: &Exit) -> Self {
        match said.lines().rev().find_map(|line| Some(line.split_once("respool-host: ")?.1)) {
            Some(why) if !why.ends_with("attach again") => {
                Self::lasting(format!("The host on {name} could not start: {why}."))
            }
            _ if code.is_none_or(|code| code == SSH_FAILED) => Self::of_ending(name, Ending::Closed).with_words(said),
            _ => {
                Self::passing(format!("The host on {name} ended at once. Run `respool-host status` there to see why."))
                    .with_words(said)
            }
        }
    }

    pub fn of_ending(name: &str, ending: Ending) -> Self {
        match ending {
            Ending::Closed => Self::passing(format!("The link to {name} was lost. Check your network if it stays so.")),
            Ending::Silent => Self {
                has_hung: true,
                ..Self::passing(format!("{name} has stopped answering. Check your network if it stays so."))
            },
            Ending::Garbled => Self::passing(format!(
                "{name} sent something that Respool cannot read. Check that nothing which your shell starts there \
                 goes on printing."
            )),
            Ending::Stopped => Self::lasting(format!(
                "The host on {name} was stopped, and its turns with it. Connect to start it again."
            )),
        }
    }

    pub fn of_local_ending(ending: Ending) -> Self {
        match ending {
            Ending::Stopped => Self::of_ending("this computer", ending),
            _ => Self::passing("The host on this computer has ended. If that keeps happening, see the logs.".into()),
        }
    }
}
