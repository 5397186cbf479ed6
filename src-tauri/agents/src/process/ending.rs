//! Ending a family's processes within a limit: TERM, a time to tidy up, then KILL.

use std::io;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::table::Process;
use super::{Family, Group, Scope, blocking, command_line};
use crate::AgentError;
use crate::limits::{COMMAND_GRACE, END_LIMIT, GRACE, MARGIN, OVERDUE_GRACE, STOP_LIMIT, STOP_PATIENCE};

const LONGEST_PAUSE: Duration = Duration::from_millis(25);

/// Ends the processes of a piece of work that is given up. Dropping it does so too, without waiting.
#[must_use]
pub struct Cleanup {
    family: Family,
    /// The groups that were there before the work began. Whatever comes of any other is the work's.
    earlier: Vec<Weak<Group>>,
    /// What else is the work's. `None` once there is nothing left to do.
    also: Option<Vec<Scope>>,
}

/// Why processes were still there at the limit, in words for the user.
enum NotEnded {
    /// They have been killed or are about to be, and count as background work until they are gone.
    Slow(String),
    Failed(String),
}

impl NotEnded {
    /// This blocks.
    fn of(survivors: &[Process]) -> Self {
        let name = |process: &Process| format!("process {} ({})", process.id, command_line(&process.arguments()));
        let names = survivors.iter().map(name).collect::<Vec<_>>().join(" and ");
        if survivors.iter().any(Process::refuses_signals) {
            Self::Failed(format!("could not end {names}; end it yourself, then try again"))
        } else {
            Self::Slow(format!("{names} has yet to end, though it was killed; wait a moment, then try again"))
        }
    }

    fn unless_slow(self) -> Result<(), AgentError> {
        match self {
            Self::Slow(why) => tracing::warn!("a turn ended before its processes: {why}"),
            Self::Failed(why) => return Err(AgentError(why)),
        }
        Ok(())
    }
}

impl Family {
    /// Returns once the processes are gone, or fails after [`END_LIMIT`].
    pub async fn end(&self, scope: Scope) -> Result<(), AgentError> {
        self.end_together(vec![scope]).await
    }

    /// As [`Self::end`], with one limit for all of the scopes.
    pub async fn end_together(&self, scopes: Vec<Scope>) -> Result<(), AgentError> {
        let ended = self.end_within(scopes, GRACE, END_LIMIT).await;
        ended.map_err(|(NotEnded::Slow(why) | NotEnded::Failed(why))| AgentError(why))
    }

    /// Ends a turn's processes, under the clock of its stop. A turn does not fail because the computer is slow.
    pub async fn end_turn(&self, scopes: Vec<Scope>) -> Result<(), AgentError> {
        self.end_within(scopes, COMMAND_GRACE, STOP_LIMIT).await.or_else(NotEnded::unless_slow)
    }

    /// [`Scope::Attached`] as it is now, with `program` in place of its own group.
    pub fn attached_with(&self, program: Option<Scope>) -> Vec<Scope> {
        let mut others = self.groups.lock().clone();
        others.retain(|group| !program.as_ref().is_some_and(|program| program.is_of(group)));
        others.into_iter().map(Scope::AttachedTo).chain(program).collect()
    }

    /// As [`Self::end`], for callers that have nobody to tell of a failure.
    pub async fn end_or_log(&self, scope: Scope) {
        if let Err(error) = self.end(scope).await {
            tracing::warn!(%error, "a process was left running");
        }
    }

    /// Covers what is spawned from now on, and `also`.
    pub fn cleanup(&self, also: Vec<Scope>) -> Cleanup {
        let earlier = self.groups.lock().iter().map(Arc::downgrade).collect();
        Cleanup { family: self.clone(), earlier, also: Some(also) }
    }

    /// Does not wait, and so serves a destructor.
    pub(super) fn end_later(&self, scopes: Vec<Scope>, grace: Duration) {
        let (family, start) = (self.clone(), Instant::now());
        let end = move || match family.end_blocking(&scopes, start + grace, start + END_LIMIT) {
            Ok(survivors) if survivors.is_empty() => {}
            left => tracing::warn!(?left, "a process was left running"),
        };
        // Not on the async runtime, since this can be called outside it, or because it shuts down.
        if let Err(error) = std::thread::Builder::new().spawn(end) {
            tracing::warn!(%error, "a process was left running");
        }
    }

    async fn end_within(&self, scopes: Vec<Scope>, grace: Duration, limit: Duration) -> Result<(), NotEnded> {
        let (family, start) = (self.clone(), Instant::now());
        // The thread gives up first, since it can name what is left. Reading the process table can itself hang.
        let ending = blocking(move || {
            let survivors = family.end_blocking(&scopes, start + grace, start + limit - 2 * MARGIN)?;
            Ok((!survivors.is_empty()).then(|| NotEnded::of(&survivors)))
        });
        match tokio::time::timeout(limit - MARGIN, ending).await {
            Ok(Ok(not_ended)) => not_ended.map_or(Ok(()), Err),
            Ok(Err(error)) => {
                let remedy = if cfg!(target_os = "linux") { "check that /proc is mounted" } else { "try again" };
                Err(NotEnded::Failed(format!("could not list processes ({error}); {remedy}")))
            }
            Err(_) => {
                Err(NotEnded::Slow("the thread's processes are slow to end; wait a moment, then try again".into()))
            }
        }
    }

    /// Returns the processes that would not end. However late it is, each is killed before that.
    fn end_blocking(&self, scopes: &[Scope], kill_at: Instant, give_up_at: Instant) -> io::Result<Vec<Process>> {
        let mut pause = Duration::from_millis(1);
        let (mut asked, mut killed, mut was_empty) = (false, false, true);
        // Each scope keeps its own, or one would take in the children of another's members.
        let mut known = vec![Vec::new(); scopes.len()];
        loop {
            let (groups, table) = self.read_table()?;
            for (scope, known) in scopes.iter().zip(&mut known) {
                *known = self.select(scope, &groups, &table, known);
            }
            let mut members = known.concat();
            members.sort_unstable_by_key(|member| (member.started, member.id));
            members.dedup_by_key(|member| member.id);
            // A process that forks and exits while the table is read can slip through one reading.
            match (std::mem::replace(&mut was_empty, members.is_empty()), members.is_empty()) {
                (true, true) => return Ok(Vec::new()),
                (false, true) => continue,
                (_, false) => {}
            }
            if !asked {
                // Only once, so that the commands of a cleanup handler can run.
                members.iter().for_each(Process::ask_to_end);
                asked = true;
            } else if killed && Instant::now() >= give_up_at {
                kill(scopes, &groups, &members);
                return Ok(members);
            }
            // Before the table is read again, since that is what takes long on a busy computer.
            if Instant::now() + pause >= kill_at {
                std::thread::sleep(kill_at.saturating_duration_since(Instant::now()));
                kill(scopes, &groups, &members);
                killed = true;
            }
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

fn kill(scopes: &[Scope], groups: &[Arc<Group>], members: &[Process]) {
    scopes.iter().flat_map(|scope| scope.groups(groups)).for_each(|group| group.kill());
    members.iter().for_each(Process::kill);
}

impl Cleanup {
    /// For work that came to its own end.
    pub fn cancel(mut self) {
        self.also = None;
    }

    /// Ends the processes in the time that a stop has left after [`STOP_PATIENCE`].
    pub async fn end_overdue(mut self) -> Result<(), AgentError> {
        let scopes = self.take_scopes();
        self.family.end_within(scopes, OVERDUE_GRACE, STOP_LIMIT - STOP_PATIENCE).await.or_else(NotEnded::unless_slow)
    }

    fn take_scopes(&mut self) -> Vec<Scope> {
        let Some(mut scopes) = self.also.take() else { return Vec::new() };
        let is_new = |group: &&Arc<Group>| !self.earlier.iter().any(|earlier| earlier.as_ptr() == Arc::as_ptr(group));
        scopes.extend(self.family.groups.lock().iter().filter(is_new).cloned().map(Scope::Offspring));
        scopes
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        let scopes = self.take_scopes();
        if !scopes.is_empty() {
            self.family.end_later(scopes, GRACE);
        }
    }
}
