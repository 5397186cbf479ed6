//! Starting, finding and ending the processes of one thread.
//!
//! A process is the thread's if it is in one of the thread's [`Group`]s, if it inherited the thread's [`MARKER`], or
//! if its parent is the thread's. The marker finds those that left their group, and those of a Respool that crashed.

mod ending;
mod lines;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod native;
mod survey;
mod table;

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::process::{Child, Command};

pub use ending::Cleanup;
pub use lines::{Exit, Lines};
pub use native::Group;
use survey::OUTPUT_BYTES;
pub use survey::{Leftover, Printed, Survey};
pub use table::{Moment, Process};

use crate::text;

/// An environment variable that holds the thread's key and, after a slash, a name for the group.
const MARKER: &str = "RESPOOL_PROCESS";

/// All the processes that one thread's agent started, and those that they started.
#[derive(Clone)]
pub struct Family {
    thread_key: Arc<str>,
    /// How the markers of its groups begin. Each ends in the group's number.
    marker_start: Arc<str>,
    next_number: Arc<AtomicU64>,
    groups: Arc<Mutex<Vec<Arc<Group>>>>,
    head_start: Duration,
    variables: Arc<[(String, String)]>,
    /// The end of what each group has printed since its turn, by its marker.
    outputs: Arc<Mutex<HashMap<String, VecDeque<u8>>>>,
}

/// A part of a [`Family`].
#[derive(Clone)]
pub enum Scope {
    All,
    /// What came of one [`Family::spawn`].
    Offspring(Arc<Group>),
    /// What came of the [`Family::spawn`] with this number, and of all later ones.
    SpawnedSince(u64),
    /// What has not detached itself.
    Attached,
    /// What is still in this group, or under a process that is.
    AttachedTo(Arc<Group>),
    /// What has started outside the groups since this moment, unless an older process out there started it.
    DetachedSince(Moment),
    /// As [`Self::DetachedSince`], for what left the process session too. It spares helpers that only left the group.
    SessionsSince(Moment),
    /// [`Self::AttachedTo`] less [`Self::DetachedSince`]: a program without the jobs that it keeps as its children.
    Program(Arc<Group>, Moment),
    /// These, and what is under them.
    Trees(Vec<Process>),
    /// [`Self::All`] less [`Self::Trees`].
    AllBut(Vec<Process>),
}

/// A new group on its way to a caller that may have stopped waiting.
struct Unclaimed {
    family: Family,
    group: Arc<Group>,
    is_claimed: bool,
}

impl Drop for Unclaimed {
    fn drop(&mut self) {
        if !self.is_claimed {
            // Not the group alone, since the program may have detached a child by now.
            self.family.end_later(vec![Scope::Offspring(self.group.clone())], Duration::ZERO);
        }
    }
}

impl Family {
    pub fn new(thread_key: &str) -> Self {
        let (next_number, groups, head_start, variables, outputs) = Default::default();
        let marker_start = format!("{thread_key}/{}-", uuid::Uuid::new_v4().simple()).into();
        Self { thread_key: thread_key.into(), marker_start, next_number, groups, head_start, variables, outputs }
    }

    pub fn spawned_from_now(&self) -> Scope {
        Scope::SpawnedSince(self.next_number.load(Ordering::SeqCst))
    }

    /// Every program that it starts gets these.
    pub fn with_variables(self, variables: &[(String, String)]) -> Self {
        Self { variables: variables.into(), ..self }
    }

    /// For [`Self::printed_by`].
    /// It keeps no hold on the group, whose jobs would then outlive the agent.
    pub fn output_keeper(&self, group: &Group) -> impl Fn(&[u8]) + Send + use<> {
        let (outputs, marker) = (self.outputs.clone(), group.marker.clone());
        move |bytes| {
            let mut outputs = outputs.lock();
            let kept = outputs.entry(marker.clone()).or_default();
            kept.extend(bytes);
            kept.drain(..kept.len().saturating_sub(OUTPUT_BYTES));
        }
    }

    /// Should Respool die, its programs get this long to notice and tidy up before they are sent TERM.
    pub fn with_head_start(self, head_start: Duration) -> Self {
        Self { head_start, ..self }
    }

    /// Starts `command` in a new group. If this is dropped, a process that starts all the same is killed.
    pub async fn spawn(&self, command: Command) -> io::Result<(Child, Arc<Group>)> {
        let family = self.clone();
        let (child, mut unclaimed) = blocking(move || {
            let (child, group) = family.spawn_blocking(command)?;
            Ok((child, Unclaimed { family, group, is_claimed: false }))
        })
        .await?;
        unclaimed.is_claimed = true;
        Ok((child, unclaimed.group.clone()))
    }

    fn spawn_blocking(&self, mut command: Command) -> io::Result<(Child, Arc<Group>)> {
        let marker = format!("{}{}", self.marker_start, self.next_number.fetch_add(1, Ordering::SeqCst));
        command.envs(self.variables.iter().cloned()).env(MARKER, &marker);
        let (child, group) = Group::spawn(command, marker, self.head_start)?;
        self.groups.lock().push(group.clone());
        Ok((child, group))
    }

    /// Describes each job that runs outside `except`.
    pub async fn jobs(&self, except: Option<Scope>) -> Vec<String> {
        let family = self.clone();
        let jobs = blocking(move || {
            let (groups, table) = family.read_table()?;
            let mut members = family.select(&Scope::All, &groups, &table, &[]);
            let excepted = except.map(|scope| family.select(&scope, &groups, &table, &[])).unwrap_or_default();
            members.retain(|member| !excepted.iter().any(|other| other.id == member.id));
            Ok(describe(&members))
        });
        jobs.await.inspect_err(|error| tracing::warn!(%error, "could not list processes")).unwrap_or_default()
    }

    /// Lets go of the groups that have emptied, without making the caller wait.
    pub fn sweep(&self) {
        let family = self.clone();
        tokio::task::spawn_blocking(move || family.read_table().map(drop));
    }

    /// Reads the process table, keepers left out, and lets go of the groups that have emptied.
    ///
    /// The groups are taken first and handed on, so that their ids are ours for as long as the table is used.
    fn read_table(&self) -> io::Result<(Vec<Arc<Group>>, Vec<Process>)> {
        let groups = self.groups.lock().clone();
        let mut table = native::list()?;
        table.retain(|process| !groups.iter().any(|group| group.id() == process.id));
        for group in &groups {
            let is_member =
                |process: &Process| process.group == group.id() || process.marker.as_ref() == Some(&group.marker);
            if !table.iter().any(is_member) {
                group.dismiss_keeper();
                self.outputs.lock().remove(&group.marker);
                self.groups.lock().retain(|other| !Arc::ptr_eq(other, group));
            }
        }
        Ok((groups, table))
    }

    /// The processes in `scope`. Those `known` to be in it stay so when their parents end.
    fn select(&self, scope: &Scope, groups: &[Arc<Group>], table: &[Process], known: &[Process]) -> Vec<Process> {
        if let Scope::Program(group, since) = scope {
            let jobs = self.select(&Scope::DetachedSince(*since), groups, table, &[]);
            let mut members = self.select(&Scope::AttachedTo(group.clone()), groups, table, known);
            members.retain(|member| !jobs.iter().any(|job| job.id == member.id));
            return members;
        }
        if let Scope::AllBut(spared) = scope {
            let spared = self.select(&Scope::Trees(spared.clone()), groups, table, &[]);
            let mut members = self.select(&Scope::All, groups, table, known);
            members.retain(|member| !spared.iter().any(|other| other.id == member.id));
            return members;
        }
        let detached = match scope {
            Scope::DetachedSince(_) => self.detached(groups, table),
            Scope::SessionsSince(_) => {
                let members = self.select(&Scope::All, groups, table, &[]);
                members.iter().filter(|member| member.left_session).map(|member| member.id).collect()
            }
            _ => Vec::new(),
        };
        let is_root = |process: &&Process| {
            let marked = match scope {
                Scope::All => process.thread_key() == Some(&self.thread_key),
                Scope::Offspring(group) => process.marker.as_ref() == Some(&group.marker),
                Scope::SpawnedSince(first) => {
                    let group = groups.iter().find(|group| group.id() == process.group).map(|group| &group.marker);
                    process.marker.iter().chain(group).any(|marker| self.number_in(marker) >= Some(*first))
                }
                Scope::Attached | Scope::AttachedTo(_) | Scope::Program(..) | Scope::AllBut(_) => false,
                Scope::Trees(roots) => roots.iter().any(|root| root.is(process)),
                Scope::DetachedSince(moment) | Scope::SessionsSince(moment) => {
                    process.started >= *moment && detached.contains(&process.id) && !detached.contains(&process.parent)
                }
            };
            marked
                || scope.groups(groups).iter().any(|group| group.id() == process.group)
                || known.iter().any(|other| other.is(process))
        };
        let mut ids: HashSet<i32> = table.iter().filter(is_root).map(|process| process.id).collect();
        let mut count = 0;
        while count < ids.len() {
            count = ids.len();
            for process in table {
                if ids.contains(&process.parent) {
                    ids.insert(process.id);
                }
            }
        }
        table.iter().filter(|process| ids.contains(&process.id)).cloned().collect()
    }

    fn number_in(&self, marker: &str) -> Option<u64> {
        marker.strip_prefix(&*self.marker_start)?.parse().ok()
    }

    fn detached(&self, groups: &[Arc<Group>], table: &[Process]) -> Vec<i32> {
        let mut members = self.select(&Scope::All, groups, table, &[]);
        members.retain(|member| !groups.iter().any(|group| group.id() == member.group));
        members.iter().map(|member| member.id).collect()
    }
}

impl Scope {
    /// Whether this is a part of what came of `group`.
    pub fn is_of(&self, group: &Arc<Group>) -> bool {
        self.groups(&[]).iter().any(|own| Arc::ptr_eq(own, group))
    }

    /// Gives its groups no chance to tidy up, and so none to end what they started.
    pub fn kill_groups(&self) {
        self.groups(&[]).iter().for_each(|group| group.kill());
    }

    fn groups<'a>(&'a self, all: &'a [Arc<Group>]) -> &'a [Arc<Group>] {
        match self {
            Self::All | Self::Attached => all,
            Self::Offspring(group) | Self::AttachedTo(group) | Self::Program(group, _) => std::slice::from_ref(group),
            Self::SpawnedSince(_)
            | Self::DetachedSince(_)
            | Self::SessionsSince(_)
            | Self::Trees(_)
            | Self::AllBut(_) => &[],
        }
    }
}

/// The keys of the threads that have a marked process, also one from before a restart.
pub async fn threads_with_processes() -> HashSet<String> {
    let table = blocking(native::list).await;
    let table = table.inspect_err(|error| tracing::warn!(%error, "could not list processes")).unwrap_or_default();
    table.iter().filter_map(|process| process.thread_key().map(String::from)).collect()
}

/// Names the topmost programs. A shell that only runs other programs says less than they do.
fn describe(members: &[Process]) -> Vec<String> {
    let is_member = |id: i32| members.iter().any(|member| member.id == id);
    let mut pending: Vec<&Process> = members.iter().rev().filter(|member| !is_member(member.parent)).collect();
    let mut jobs = Vec::new();
    while let Some(process) = pending.pop() {
        let arguments = process.arguments();
        if arguments.is_empty() {
            continue;
        }
        if !is_shell_script(&arguments) {
            jobs.push(command_line(&arguments));
        } else if members.iter().any(|member| member.parent == process.id) {
            pending.extend(members.iter().rev().filter(|member| member.parent == process.id));
        } else {
            jobs.push(format!("a shell (process {})", process.id));
        }
    }
    // Every program that was read may have ended since, while the shell that ran it goes on.
    if let (None, Some(process)) = (jobs.first(), members.iter().find(|member| !member.arguments().is_empty())) {
        jobs.push(format!("a shell (process {})", process.id));
    }
    jobs
}

fn is_shell_script(arguments: &[String]) -> bool {
    arguments.first().is_some_and(|program| program.trim_end_matches(".exe").ends_with("sh"))
        && arguments.iter().any(|argument| argument == "-c" || argument == "-lc")
}

fn command_line(arguments: &[String]) -> String {
    text::one_line(&arguments.join(" "))
}

/// A file that nobody else can reach, ready to be read from its start.
pub fn private_file(content: &[u8]) -> io::Result<File> {
    let mut file = native::empty_file()?;
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

/// Runs `work` off the async runtime.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> io::Result<T> {
    tokio::task::spawn_blocking(work).await?
}

/// How a process ended, in words that follow its name.
pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), native::fatal_signal(status)) {
        (Some(code), _) => format!("exited with status {code}"),
        (None, Some(signal)) => format!("was killed by signal {signal}"),
        (None, None) => format!("ended with {status}"),
    }
}

/// Explains why `program` did not start in `folder`. The system reports a bad folder as if the program were at fault.
pub async fn start_failure(program: &str, folder: &Path, error: &io::Error) -> String {
    match tokio::fs::metadata(folder.join(".")).await {
        Ok(_) => format!("could not start {program}: {error}; check that it runs in a terminal, then send again"),
        Err(error) => {
            format!("could not enter the folder {}: {error}; put that right, then send again", folder.display())
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::Stdio;

    use tokio::io::AsyncReadExt;

    use super::*;

    #[tokio::test]
    async fn a_program_that_nobody_claims_ends_with_the_child_that_it_detached() {
        let family = Family::new("unclaimed");
        let mut command = Command::new("sh");
        command.args(["-c", "setsid sh -c 'printf x; exec sleep 120' & wait"]).stdout(Stdio::piped());
        let (mut child, group) = family.spawn_blocking(command).unwrap();
        let mut output = child.stdout.take().unwrap();
        output.read_u8().await.unwrap();
        drop(Unclaimed { family, group, is_claimed: false });
        // The output ends once no process holds it open.
        let end = tokio::time::timeout(Duration::from_secs(60), output.read(&mut [0])).await;
        assert_eq!(end.expect("a process was left running").unwrap(), 0);
    }
}
