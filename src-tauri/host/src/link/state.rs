//! A computer as the window shows it. The texts are whole sentences.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Computer {
    pub id: String,
    pub name: String,
    pub link: Link,
    pub question: Option<SshQuestion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "state", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Link {
    /// `problem` is why the last try failed, or the link broke.
    Connecting {
        problem: Option<Problem>,
    },
    /// `connection` differs for each new one, after which everything is to be read again. `calls` are those that the
    /// host has, and `notice` tells of a host of another version.
    Connected {
        connection: u64,
        version: String,
        age: HostAge,
        notice: Option<String>,
        calls: Vec<String>,
    },
    /// It has no `respool-host`, and this one can be copied there.
    Missing {
        message: String,
    },
    Copying {
        sent: u64,
        total: u64,
    },
    /// `retryAt` is in milliseconds since 1970, and null if it waits for the user.
    Down {
        problem: Problem,
        retry_at: Option<u64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum HostAge {
    Same,
    Older,
    Newer,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Problem {
    /// The cause, then the way out.
    pub message: String,
    /// What `ssh` said.
    pub details: Option<String>,
    /// What to run on that computer.
    pub command: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SshQuestion {
    pub id: u64,
    pub kind: SshQuestionKind,
    /// In the words of `ssh`, or of the server.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SshQuestionKind {
    Secret,
    /// To agree, answer `yes`.
    YesOrNo,
    /// It takes no answer, and goes by itself.
    Notice,
}

#[cfg(test)]
mod typescript {
    use std::{env, fs};

    use super::*;

    const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/api/generated-link.ts");
    const UPDATE: &str = "RESPOOL_UPDATE_TYPES=1 cargo test --lib typescript";

    #[test]
    fn the_types_are_current() {
        let config = ts_rs::Config::new().with_large_int("number");
        let types =
            [Computer::decl, HostAge::decl, Link::decl, Problem::decl, SshQuestion::decl, SshQuestionKind::decl];
        let declared: String = types.iter().map(|declare| format!("\nexport {}\n", declare(&config))).collect();
        let lines: String = declared.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        let fresh = format!("// Generated from the Rust types by: {UPDATE}\n{lines}");
        if env::var_os("RESPOOL_UPDATE_TYPES").is_some() {
            fs::write(PATH, &fresh).unwrap();
        }
        assert!(fs::read_to_string(PATH).unwrap() == fresh, "ui/src/api/generated-link.ts is stale. Run: {UPDATE}");
    }
}
