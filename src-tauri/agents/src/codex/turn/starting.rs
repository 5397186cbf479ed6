//! Gives Codex the turn's prompt, and the messages that follow it.

use serde_json::{Value, json};

use super::{Turn, TurnKind};
use crate::codex::prompt::{self, PromptKind};
use crate::codex::server::CallError;
use crate::codex::settings::Defaults;
use crate::codex::{catalog, failure, rules};
use crate::{Access, Options, Outcome, Prompt, TurnInput};

impl Turn<'_> {
    /// The prompt goes last and with no waiting, so that it is unsent if this is given up.
    pub(super) async fn start(&mut self, prompt: &Prompt, input: &TurnInput) -> Result<(), CallError> {
        let account = self.session.server.ask_for_account();
        let defaults = Defaults::read(&mut self.session.server).await;
        // Signed out, Codex would take the prompt into its history all the same.
        if self.session.server.is_signed_in_by(account).await? == Some(false) {
            self.needs_sign_in = true;
            self.fail(failure::signed_out());
            return Ok(());
        }
        self.defaults = defaults?;
        (self.options, self.grants) = (input.options.clone(), input.grants.clone());
        // Before the retelling is taken, which would be lost with a prompt that is not sent.
        if self.settings_for(&input.options).is_none() {
            return Ok(());
        }
        let (server, access) = (&self.session.server, self.options.access);
        if (self.is_first || self.session.access != access)
            && let Some(warning) = rules::warning(access, &server.home, &server.folder).await
        {
            self.transcript.reporter.notice(&warning);
        }
        let briefing: Vec<String> = self.session.retelling.take().into_iter().chain(input.briefing.note()).collect();
        let kind = PromptKind::of(prompt);
        kind.left_out(prompt).into_iter().for_each(|text| self.transcript.reporter.notice(text));
        let added = match kind {
            PromptKind::Say => None,
            PromptKind::Init => Some(prompt::init()),
            PromptKind::Skill(name) => {
                let skills = catalog::skills(&mut self.session.server).await?;
                skills.iter().find(|skill| skill["name"] == name).map(prompt::skill)
            }
            PromptKind::Compact => {
                return self.start_special_turn(TurnKind::Compact, "thread/compact/start", json!({}), &briefing).await;
            }
            PromptKind::Review(target) => {
                return self
                    .start_special_turn(TurnKind::Review, "review/start", json!({"target": target}), &briefing)
                    .await;
            }
        };
        let briefing = briefing.iter().map(|text| prompt::block(text));
        self.say(briefing.chain(prompt::input(prompt)).chain(added).collect());
        Ok(())
    }

    /// Begins one of Codex's turns.
    pub(super) fn say(&mut self, input: Vec<Value>) {
        let Some(mut params) = self.settings_for(&self.options.clone()) else { return };
        params["input"] = input.into();
        self.session.access = self.options.access;
        self.awaited = Some(self.session.server.peer.request("turn/start", params));
    }

    /// A command, or a message that comes while the conversation's own turn is not running, waits for the next turn.
    pub(super) fn steer_prompt(&mut self, id: &str, prompt: &Prompt) {
        if matches!(PromptKind::of(prompt), PromptKind::Say) {
            self.steer(&self.session.conversation.id.clone(), prompt::input(prompt), Some(id));
        }
    }

    /// Returns whether `thread` had a turn to steer.
    pub(super) fn steer(&mut self, thread: &str, input: Vec<Value>, id: Option<&str>) -> bool {
        let Some(turn) = self.running.get(thread) else { return false };
        let params = json!({"threadId": thread, "expectedTurnId": turn, "input": input, "clientUserMessageId": id});
        self.session.server.peer.request("turn/steer", params);
        true
    }

    /// Fails the turn if that access is ruled out.
    fn settings_for(&mut self, options: &Options) -> Option<Value> {
        let settings = self.defaults.for_turn(&self.session.conversation.id, options);
        settings.map_err(|why| self.fail(Outcome::Failed(format!("{why} Pick another access, then send again")))).ok()
    }

    /// These calls take neither settings nor a prompt, so both go ahead of them.
    async fn start_special_turn(
        &mut self,
        kind: TurnKind,
        method: &str,
        mut params: Value,
        briefing: &[String],
    ) -> Result<(), CallError> {
        // A review never asks, so nothing but the sandbox can keep it from changing things.
        let access = if kind == TurnKind::Review && self.options.access != Access::Full {
            Access::Plan
        } else {
            self.options.access
        };
        let Some(mut settings) = self.settings_for(&Options { access, ..self.options.clone() }) else { return Ok(()) };
        settings["collaborationMode"]["mode"] = "default".into();
        let (server, id) = (&mut self.session.server, &self.session.conversation.id);
        server.call("thread/settings/update", settings).await?;
        if !briefing.is_empty() {
            let items: Vec<_> = briefing.iter().map(|text| prompt::aside(text)).collect();
            server.call("thread/inject_items", json!({"threadId": id, "items": items})).await?;
        }
        params["threadId"] = json!(id);
        (self.kind, self.awaited) = (kind, Some(server.peer.request(method, params)));
        Ok(())
    }
}
