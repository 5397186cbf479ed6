//! One look at the process table, and what it shows that turns and terminals have left running.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, Read, Seek, SeekFrom};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use listeners::{Protocol, SocketState};

use super::table::Process;
use super::{Family, Scope, command_line, is_shell_script, native};
use crate::terminal::{Filter, drawn};

/// How much of the end of a process's output is shown.
pub const OUTPUT_BYTES: usize = 64_000;

/// Taking one and using it both block.
pub struct Survey {
    table: Vec<Process>,
    /// By process. Read at the first need, since that goes through every open file.
    ports: OnceLock<HashMap<i32, BTreeSet<u16>>>,
}

/// A process with all that runs under it, such as a dev server.
#[derive(Clone, Debug)]
pub struct Leftover {
    /// Never that of another, also after a restart.
    pub id: String,
    /// One line.
    pub command: String,
    /// What would start it again in a shell.
    pub script: String,
    /// The TCP ports that it listens on, lowest first.
    pub ports: Vec<u16>,
    /// Milliseconds since 1970. Never later than the truth, and at most a hundredth of a second earlier.
    pub started_at: i64,
    /// Whether it ends when the agent's program does.
    pub needs_program: bool,
    /// The topmost first. Empty if only the agent's program knows of it.
    pub(crate) tree: Vec<Process>,
    /// Its id among the jobs of the agent's program.
    pub(crate) job: Option<String>,
}

/// The end of what a process has printed.
pub struct Printed {
    pub text: String,
    /// The same with its colours, if it has any.
    pub styled: Option<String>,
}

impl Survey {
    pub fn take() -> io::Result<Self> {
        Ok(Self { table: native::list()?, ports: OnceLock::new() })
    }

    /// Those that have a marked process, also one from before a restart.
    pub fn keys(&self) -> HashSet<&str> {
        self.table.iter().filter_map(Process::thread_key).collect()
    }

    /// The keys that this process and those above it are marked with.
    pub fn keys_above(&self, process: i32) -> impl Iterator<Item = &str> {
        let find = |id: i32| self.table.iter().find(|process| process.id == id);
        let line = iter::successors(find(process), move |process| find(process.parent));
        line.take(self.table.len()).filter_map(Process::thread_key)
    }

    /// All that runs under a process, itself included.
    pub fn ports_under(&self, process: i32) -> Vec<u16> {
        let root = self.table.iter().find(|other| other.id == process);
        root.map(|root| self.ports_of(&tree_of(root, &self.table))).unwrap_or_default()
    }

    /// The command line of a process.
    pub fn command_of(&self, process: i32) -> Option<String> {
        self.table.iter().find(|other| other.id == process).map(|process| command_line(&process.arguments()))
    }

    /// The files under `folder` that some process has open for writing. Only Linux tells. Each comes with the command
    /// line that its thread lists it by, and that thread's key, or else with the process's own.
    pub fn written_in(&self, folder: &Path, except: &[Leftover]) -> HashMap<PathBuf, (String, Option<String>)> {
        let is_excepted =
            |process: &Process| except.iter().flat_map(|leftover| &leftover.tree).any(|other| other.is(process));
        let writer = |process: &Process| {
            // An agent's program is in the thread's own process session, and its commands are not, but for Shell's.
            let is_alike = |above: &&Process| {
                above.thread_key().is_some()
                    && above.marker == process.marker
                    && above.left_session == process.left_session
            };
            let line = iter::successors(Some(process), |below| {
                self.table.iter().filter(is_alike).find(|above| above.id == below.parent)
            });
            let mut line: Vec<_> = line.take(self.table.len()).cloned().collect();
            line.reverse();
            (command_line(&named(&line).arguments()), process.thread_key().map(String::from))
        };
        let files = |process| Process::writes_in(process, folder).into_iter().map(move |file| (file, writer(process)));
        self.table.iter().filter(|process| !is_excepted(process)).flat_map(files).collect()
    }

    fn ports_of(&self, processes: &[Process]) -> Vec<u16> {
        let read = || {
            let all = listeners::get_all().inspect_err(|error| tracing::warn!(%error, "could not list ports"));
            let mut ports = HashMap::<_, BTreeSet<_>>::new();
            for socket in all.unwrap_or_default() {
                if socket.protocol == Protocol::TCP && socket.state == SocketState::Listen {
                    ports.entry(socket.process.pid.cast_signed()).or_default().insert(socket.socket.port());
                }
            }
            ports
        };
        let all = processes.iter().filter_map(|process| self.ports.get_or_init(read).get(&process.id));
        all.flatten().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Each of the topmost of these, oldest first.
    fn leftovers(&self, members: &[Process], needs_program: bool) -> Vec<Leftover> {
        let is_topmost = |member: &&Process| members.iter().all(|other| other.id != member.parent);
        let mut roots: Vec<_> = members.iter().filter(is_topmost).collect();
        roots.sort_by_key(|root| (root.started, root.id));
        let describe = |root: &Process| {
            let tree = tree_of(root, members);
            let arguments = named(&tree).arguments();
            let script = match &arguments[..] {
                [] => return None,
                // A program that has renamed itself, as npm does, has its whole command line here.
                [whole] => whole.clone(),
                words => shlex::try_join(words.iter().map(String::as_str)).ok()?,
            };
            Some(Leftover {
                id: format!("{}-{}", root.id, root.started.0),
                command: if is_shell_script(&arguments) { "a shell script".into() } else { command_line(&arguments) },
                script,
                ports: self.ports_of(&tree),
                started_at: root.started.milliseconds_since_1970(),
                needs_program,
                tree,
                job: None,
            })
        };
        roots.into_iter().filter_map(describe).collect()
    }
}

impl Family {
    /// What runs outside `program`.
    pub fn leftovers(&self, survey: &Survey, program: Option<&Scope>) -> Vec<Leftover> {
        let own = program.map(|program| self.members(survey, program)).unwrap_or_default();
        let mut members = self.members(survey, &Scope::All);
        members.retain(|member| own.iter().all(|other| other.id != member.id));
        survey.leftovers(&members, false)
    }

    /// The commands that `program` keeps as its children. It gives each a process session of its own.
    pub fn commands_under(&self, survey: &Survey, program: &Scope, needs_program: bool) -> Vec<Leftover> {
        let mut members = self.members(survey, program);
        members.retain(|member| member.left_session);
        survey.leftovers(&members, needs_program)
    }

    /// `None` if it goes where it cannot be read. This blocks.
    pub fn printed_by(&self, leftover: &Leftover) -> Option<Printed> {
        let root = leftover.tree.first()?;
        let from_file = |process: &Process| {
            let (mut file, mut end) = (process.output_file()?, Vec::new());
            let start = file.metadata().ok()?.len().saturating_sub(OUTPUT_BYTES as u64);
            file.seek(SeekFrom::Start(start)).ok()?;
            file.take(OUTPUT_BYTES as u64).read_to_end(&mut end).ok().map(|_| end)
        };
        let from_pipe = || Some(self.outputs.lock().get(root.marker.as_ref()?)?.iter().copied().collect());
        let bytes: Vec<u8> = from_file(named(&leftover.tree)).or_else(|| from_file(root)).or_else(from_pipe)?;
        let first_line = bytes.iter().position(|&byte| byte == b'\n').filter(|_| bytes.len() == OUTPUT_BYTES);
        let (text, styled) = drawn(&Filter::new().convert(&bytes[first_line.map_or(0, |end| end + 1)..], true));
        Some(Printed { text, styled })
    }

    fn members(&self, survey: &Survey, scope: &Scope) -> Vec<Process> {
        let groups = self.groups.lock().clone();
        let mut members = self.select(scope, &groups, &survey.table, &[]);
        members.retain(|member| groups.iter().all(|group| group.id() != member.id));
        members
    }
}

/// `root` and what is under it, each parent before its children.
fn tree_of(root: &Process, table: &[Process]) -> Vec<Process> {
    let (mut tree, mut next) = (vec![root.clone()], 0);
    while let Some(parent) = tree.get(next).map(|parent| parent.id).filter(|_| next < table.len()) {
        tree.extend(table.iter().filter(|process| process.parent == parent).cloned());
        next += 1;
    }
    tree
}

/// The process that says most about a tree. A shell that only runs other programs says less than they do.
fn named(tree: &[Process]) -> &Process {
    let is_program = |process: &&Process| {
        let arguments = process.arguments();
        !arguments.is_empty() && !is_shell_script(&arguments)
    };
    tree.iter().find(is_program).unwrap_or(&tree[0])
}
