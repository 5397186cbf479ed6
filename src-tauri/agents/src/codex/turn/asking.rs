//! What a turn puts to the user, and what comes of the answers.

use serde_json::Value;

use super::Turn;
use crate::codex::approvals::{self, Request};
use crate::codex::{NAME, prompt, questions};
use crate::json::string;
use crate::{Access, Answer, Event, Format, Item, ItemId, ProjectGrant, Question};

const GO_AHEAD: &str = "The plan is approved. Carry it out.";

pub enum OpenRequest {
    /// Codex waits for the answer.
    Request {
        request: Request,
        item: Box<Item>,
        grant: Option<ProjectGrant>,
    },
    /// The model works on meanwhile.
    Aside(Vec<Question>),
    Plan,
}

impl Turn<'_> {
    pub(super) fn ask(&mut self, id: Value, method: &str, params: Value) {
        let (access, from_subagent) = (self.options.access, self.is_from_subagent(&params));
        let peer = &self.session.server.peer;
        let Some(request) = Request::read(id.clone(), method, params).filter(|_| !self.is_stopping) else {
            return approvals::refuse(peer, &id, method);
        };
        if let Some(answer) = request.settled_by(&self.options) {
            request.denial(access).iter().for_each(|why| self.transcript.reporter.notice(why));
            return peer.respond(&id, request.result(&answer));
        }
        let grant = request.project_grant(&self.transcript, access);
        if grant.as_ref().is_some_and(|grant| self.grants.contains(&grant.rule)) {
            return peer.respond(&id, request.result(&Answer::Allow));
        }
        let Some(item) = request.item(&self.transcript, access, from_subagent) else {
            self.transcript
                .reporter
                .notice(&format!("{NAME} asked for something that Respool cannot show, so it was told no."));
            return approvals::refuse(peer, &id, method);
        };
        let call = request.params["itemId"].as_str().map(|call| ItemId(call.into()));
        self.put_to_user(request_item(&id), item.clone(), OpenRequest::Request { request, item: item.into(), grant });
        call.into_iter().for_each(|call| self.transcript.reporter.concerns(&request_item(&id), call));
    }

    /// Returns whether the message held questions.
    pub(super) fn ask_aside(&mut self, message: &Value) -> bool {
        let asked = questions::of_message(message);
        if asked.is_empty() {
            return false;
        }
        self.put_to_user(
            ItemId(string(&message["id"]).into()),
            Item::questions(asked.clone()),
            OpenRequest::Aside(asked),
        );
        true
    }

    pub(super) fn offer_plan(&mut self) {
        let Some(detail) = self.plan.take_if(|_| self.options.access == Access::Plan) else { return };
        let id = ItemId(format!("plan-{}", uuid::Uuid::new_v4()));
        self.put_to_user(
            id,
            Item::approval("Go ahead with this plan?".into(), detail, Format::Plan, None),
            OpenRequest::Plan,
        );
    }

    pub(super) fn awaits_review(&self) -> bool {
        !self.is_stopping && self.asked.values().any(|asked| matches!(asked, OpenRequest::Plan))
    }

    pub(super) fn answer(&mut self, item: &ItemId, answer: Answer) {
        let Some(asked) = self.asked.remove(item) else { return };
        match (asked, answer) {
            (OpenRequest::Request { request, grant, .. }, answer) => {
                if let Some(grant) = grant.filter(|_| answer == Answer::AllowInProject) {
                    self.grants.push(grant.rule.clone());
                    self.transcript.reporter.send(Event::Granted(grant));
                }
                // A denial has no room for words. Steered in first, they reach the model along with it.
                if let Answer::Deny(Some(message)) = &answer {
                    self.steer(string(&request.params["threadId"]), vec![prompt::block(message)], None);
                }
                self.session.server.peer.respond(&request.id, request.result(&answer));
            }
            (OpenRequest::Plan, answer) if answer.allows() => {
                self.options.approve_plan();
                self.tell(GO_AHEAD);
            }
            (OpenRequest::Aside(asked), Answer::Chosen(chosen)) => {
                self.tell(&questions::message_answers(&asked, &chosen))
            }
            (OpenRequest::Plan | OpenRequest::Aside(_), Answer::Deny(Some(message))) => self.tell(&message),
            (OpenRequest::Plan | OpenRequest::Aside(_), _) => {}
        }
    }

    /// Codex has stopped waiting for the request with this id.
    pub(super) fn withdraw(&mut self, request: &Value) {
        let id = request_item(request);
        if let Some(OpenRequest::Request { item, .. }) = self.asked.remove(&id) {
            self.transcript.reporter.put(&id, item.withdrawn());
        }
    }

    /// Says more to the model, whether or not it is still at work.
    fn tell(&mut self, message: &str) {
        let input = vec![prompt::block(message)];
        if !self.steer(&self.session.conversation.id.clone(), input.clone(), None) {
            self.say(input);
        }
    }

    fn put_to_user(&mut self, id: ItemId, item: Item, asked: OpenRequest) {
        self.transcript.reporter.put(&id, item);
        self.asked.insert(id, asked);
    }
}

fn request_item(request: &Value) -> ItemId {
    ItemId(format!("request-{request}"))
}
