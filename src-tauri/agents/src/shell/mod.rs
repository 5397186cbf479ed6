//! The built-in agent: each prompt is a shell script, and its output is the reply.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;
mod output;
mod script;

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

pub use self::native::find_shell;
use self::output::Output;
use self::script::Script;
use crate::adapter::{Adapter, Probe};
use crate::process::{self, Family, Group, Leftover, Printed, Scope, Survey};
use crate::stop::{self, Controls, StopSignal};
use crate::{
    Access, Agent, AgentError, AgentKind, Anchor, Catalog, Control, Cutting, Event, Facts, Health, Outcome, Position,
    Prompt, Setup, TurnInput, environment,
};

pub struct ShellAdapter;

#[async_trait]
impl Adapter for ShellAdapter {
    fn facts(&self) -> Facts {
        Facts {
            kind: AgentKind::Shell,
            name: "Shell",
            programs: &["bash", "sh"],
            install: "install bash",
            sign_in: "",
            // A script cannot be kept from changing things, and typing it is the approval.
            access_modes: &[Access::Ask, Access::Edit, Access::Full],
            can_steer: false,
            can_import: false,
            takes_images: false,
            pauses_before_calls: false,
            subagents_outlast_turns: false,
        }
    }

    fn create(&self, setup: Setup) -> Arc<dyn Agent> {
        Arc::new(Shell {
            family: setup.family(),
            folder: setup.folder,
            foreground: Mutex::default(),
            exit_code: Mutex::default(),
        })
    }

    async fn health(&self, _: &Probe) -> Result<Health, AgentError> {
        Ok(Health::default())
    }

    async fn catalog(&self, _: &Probe) -> Result<Catalog, AgentError> {
        Ok(Catalog::default())
    }
}

struct Shell {
    folder: PathBuf,
    family: Family,
    /// The group of the turn that runs now.
    foreground: Mutex<Option<Arc<Group>>>,
    exit_code: Mutex<Option<i32>>,
}

impl Shell {
    async fn run_script(&self, text: String, events: UnboundedSender<Event>, stop: StopSignal) -> Outcome {
        if stop.is_raised() || stop.unless_raised(environment::settled()).await.is_none() {
            return Outcome::Stopped;
        }
        if text.contains('\0') {
            return Outcome::Failed("a script cannot hold a NUL character; remove it, then send again".into());
        }
        let script = match Script::start(&self.family, &self.folder, text).await {
            Ok(script) => script,
            Err(error) => return Outcome::Failed(process::start_failure("the shell", &self.folder, &error).await),
        };
        *self.foreground.lock() = Some(script.group.clone());
        self.follow(script, Output::new(events), stop).await
    }

    async fn follow(&self, script: Script, mut output: Output, stop: StopSignal) -> Outcome {
        let Script { mut shell, group, mut pipe } = script;
        let end = async {
            let ended = stop.unless_raised(shell.wait()).await;
            *self.exit_code.lock() = ended.iter().flatten().find_map(std::process::ExitStatus::code);
            match ended {
                Some(Ok(status)) if status.success() => Outcome::Completed,
                Some(Ok(status)) => Outcome::Failed(format!("the script {}", process::describe_exit(status))),
                Some(Err(error)) => Outcome::Failed(format!("lost track of the script: {error}")),
                None => self
                    .family
                    .end_turn(vec![Scope::Offspring(group.clone())])
                    .await
                    .map_or_else(Outcome::from, |()| Outcome::Stopped),
            }
        };
        let outcome = pipe.copy_until(&mut output, end).await;
        pipe.finish(output, self.family.output_keeper(&group)).await;
        outcome
    }
}

#[async_trait]
impl Agent for Shell {
    async fn run_turn(
        &self,
        input: TurnInput,
        events: UnboundedSender<Event>,
        controls: UnboundedReceiver<Control>,
    ) -> Outcome {
        // The briefing is for a model, and must never be run.
        let Some(Prompt { text, .. }) = input.prompt else { return Outcome::Completed };
        let turn = |controls: Controls| self.run_script(text, events, controls.stop);
        let outcome = stop::supervise(controls, StopSignal::default(), self.family.cleanup(Vec::new()), turn).await;
        *self.foreground.lock() = None;
        self.family.sweep();
        outcome
    }

    fn cutting(&self, _position: Option<&Position>, _anchor: Option<&Anchor>) -> Cutting {
        Cutting::default()
    }

    async fn cut(&self, _anchor: &Anchor) -> Result<Option<Position>, AgentError> {
        Ok(None)
    }

    fn exit_code(&self) -> Option<i32> {
        *self.exit_code.lock()
    }

    async fn leave_conversation(&self) {}

    async fn background_work(&self) -> Vec<String> {
        let foreground = self.foreground.lock().clone();
        self.family.jobs(foreground.map(Scope::Offspring)).await
    }

    async fn end_background_work(&self) -> Result<(), AgentError> {
        self.family.end(Scope::All).await
    }

    fn leftovers(&self, survey: &Survey) -> Vec<Leftover> {
        self.family.leftovers(survey, None)
    }

    fn printed_by(&self, leftover: &Leftover) -> Option<Printed> {
        self.family.printed_by(leftover)
    }

    async fn end_leftovers(&self, leftovers: Vec<Leftover>) -> Result<(), AgentError> {
        self.family.end(Scope::Trees(leftovers.into_iter().flat_map(|leftover| leftover.tree).collect())).await
    }

    async fn close(&self) {
        self.family.end_or_log(Scope::Attached).await;
    }
}
