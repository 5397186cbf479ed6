//! Pairs the processes that a program keeps running with the jobs that it tells of.

use super::{Job, Shared};
use crate::process::{Leftover, Scope, Survey};

impl Shared {
    /// This blocks.
    pub(super) fn leftovers(&self, survey: &Survey, commands_need_program: bool) -> Vec<Leftover> {
        let mut jobs = self.status.lock().jobs.clone();
        // A program that is still starting has no scope yet.
        let program = self.own_processes().unwrap_or(Scope::Attached);
        let mut found = self.family.leftovers(survey, Some(&program));
        jobs.retain(|job| job.is_command);
        if jobs.is_empty() {
            return found;
        }
        let mut commands = self.family.commands_under(survey, &program, commands_need_program);
        let is_the_only_pair = commands.len() == 1 && jobs.len() == 1;
        for command in &mut commands {
            let Some(place) = jobs.iter().position(|job| is_the_only_pair || job.runs_as(command)) else { continue };
            let Job { id, description, script, folder, .. } = jobs.remove(place);
            command.job = Some(id);
            if let Some(script) = script {
                let elsewhere = folder.filter(|folder| self.setup.folder != *folder);
                let enter = elsewhere.and_then(|folder| Some(format!("cd {} && ", shlex::try_quote(&folder).ok()?)));
                (command.command, command.script) = (description, enter.unwrap_or_default() + &script);
            }
        }
        if commands.is_empty() && cfg!(windows) {
            commands.extend(jobs.into_iter().map(Job::without_process));
        }
        found.extend(commands);
        found
    }
}

impl Job {
    fn runs_as(&self, leftover: &Leftover) -> bool {
        match &self.script {
            // A shell that runs the script has it as an argument, unless it has become the script's last command.
            Some(script) => {
                script.contains(&leftover.script)
                    || leftover.tree.iter().any(|process| process.arguments().contains(script))
            }
            // Claude Code names a command's output after its task.
            None => leftover.tree.iter().any(|process| process.output_name().is_some_and(|name| name == self.id)),
        }
    }

    /// Windows has no process sessions to tell a program's commands from its helpers.
    fn without_process(self) -> Leftover {
        Leftover {
            id: format!("job-{}", self.id),
            script: self.script.unwrap_or_default(),
            command: self.description,
            ports: Vec::new(),
            started_at: 0,
            needs_program: true,
            tree: Vec::new(),
            job: Some(self.id),
        }
    }
}
