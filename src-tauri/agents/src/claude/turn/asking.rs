//! What a turn puts to the user, and what comes of the answers.

use std::time::Duration;

use super::Turn;
use crate::claude::NAME;
use crate::claude::grants::Grant;
use crate::claude::requests::Request;
use crate::claude::tools::PLAN;
use crate::claude::wire::Ask;
use crate::elicitation::Elicitation;
use crate::{Access, Answer, Event, ItemId};

/// How long the program has to take new rules in the middle of a turn.
const RULES_TIMEOUT: Duration = Duration::from_secs(5);

/// What waits for the user's answer.
pub enum Open {
    Call(Request),
    Form(Elicitation),
}

impl Turn {
    pub(super) async fn ask(&mut self, id: ItemId, ask: Box<Ask>) {
        let options = &self.session.applied.options;
        let leaves_plan_unasked = ask.call.name == PLAN && options.access == Access::Plan && options.never_asks();
        // The access may have changed while it was held.
        if !leaves_plan_unasked && self.session.settle(&id.0, &ask) {
            return;
        }
        self.followed.extend(ask.call.agent_id.clone());
        let request = Request::new(ask, &self.session.shared.setup.folder).await;
        if leaves_plan_unasked {
            self.transcript.reporter.send(Event::Access(Access::Full));
            return self.answer_call(&id, request, Answer::Allow).await;
        }
        self.transcript.request(&id, &request);
        self.requests.insert(id, Open::Call(request));
    }

    pub(super) async fn answer(&mut self, id: &ItemId, answer: Answer) {
        match self.requests.remove(id) {
            Some(Open::Call(request)) => self.answer_call(id, request, answer).await,
            Some(Open::Form(form)) => self.session.cli.answer(&id.0, form.result(Some(&answer))),
            None => {}
        }
    }

    /// The program has stopped waiting.
    pub(super) fn withdraw(&mut self, id: &ItemId) {
        let item = match self.requests.remove(id) {
            Some(Open::Call(request)) => request.item(&self.session.shared.setup.folder),
            Some(Open::Form(form)) => form.item(),
            None => return,
        };
        self.transcript.reporter.put(id, item.withdrawn());
    }

    pub(super) async fn renew_rules(&mut self) {
        let access = self.session.applied.options.access;
        if !matches!(tokio::time::timeout(RULES_TIMEOUT, self.session.pass_rules(access)).await, Ok(Ok(()))) {
            tracing::warn!("{NAME} did not take its new rules, so it goes by the old ones until the next turn");
        }
    }

    async fn answer_call(&mut self, id: &ItemId, request: Request, answer: Answer) {
        let approves_plan = request.ask.call.name == PLAN && answer.allows();
        let grant = Grant::offered_for(&request.ask, &self.session.shared.setup.folder)
            .filter(|_| matches!(answer, Answer::AllowAlways | Answer::AllowInProject));
        let rules_change = approves_plan || grant.is_some();
        match grant {
            Some(grant) if answer == Answer::AllowInProject => {
                self.transcript.reporter.send(Event::Granted(grant.kept()));
                self.session.grants.lock().of_project.push(grant);
            }
            grant => self.session.grants.lock().of_thread.extend(grant),
        }
        if approves_plan {
            self.session.applied.options.approve_plan();
        }
        if rules_change {
            self.renew_rules().await;
        }
        self.session.cli.answer(&id.0, request.response(answer, self.session.applied.options.access));
    }
}
