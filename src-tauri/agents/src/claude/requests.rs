//! Approvals, questions and plan reviews: how each is shown, and how the user's answer is passed on.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::access;
use super::edits::Before;
use super::grants::Grant;
use super::tools::{self, PLAN, QUESTION};
use super::wire::{Ask, Call};
use crate::text::plain;
use crate::{Access, Answer, Choice, Item, Question};

/// A request that the user has been shown.
pub struct Request {
    pub ask: Box<Ask>,
    /// The file that it would edit, as it was then.
    pub before: Before,
}

impl Request {
    pub async fn new(ask: Box<Ask>, folder: &Path) -> Self {
        Self { before: Before::read(&ask.call, folder).await, ask }
    }

    pub fn item(&self, folder: &Path) -> Item {
        let call = &self.ask.call;
        if call.name == QUESTION {
            return Item::questions(questions(call));
        }
        let (detail, format) = tools::input(call, folder, &self.before);
        let grant = Grant::offered_for(&self.ask, folder);
        let from_reviewer =
            self.ask.decision_reason_type.as_deref() == Some("classifier") || self.ask.auto_mode_unchecked;
        let warning = self.ask.warning.clone().or(self.ask.decision_reason.clone().filter(|_| from_reviewer));
        Item::approval(tools::title(call, folder), detail, format, grant.as_ref().map(Grant::describe))
            .for_project(grant.as_ref().map(Grant::covers))
            .with_warning(warning)
    }

    /// `access` is the thread's from this answer on.
    pub fn response(&self, answer: Answer, access: Access) -> Value {
        let call = &self.ask.call;
        let mut response = access::allow(call);
        match answer {
            Answer::Deny(message) => return access::deny(&refusal(call, message)),
            Answer::Chosen(answers) => {
                let pairs = questions(call).into_iter().zip(answers);
                let answers: Map<_, _> = pairs.map(|(asked, given)| (asked.text, given.join(", ").into())).collect();
                if let Some(input) = response["updatedInput"].as_object_mut() {
                    input.insert("answers".into(), answers.into());
                }
            }
            _ if call.name == PLAN => {
                let mode = json!({"type": "setMode", "mode": access::mode(access), "destination": "session"});
                response["updatedPermissions"] = json!([mode]);
            }
            Answer::Allow | Answer::AllowAlways | Answer::AllowInProject => {}
        }
        response
    }
}

fn questions(call: &Call) -> Vec<Question> {
    let choice = |option: &Value| Choice { label: plain(&option["label"]), description: plain(&option["description"]) };
    let question = |question: &Value| Question {
        text: plain(&question["question"]),
        choices: question["options"].as_array().into_iter().flatten().map(choice).collect(),
        multiple: question["multiSelect"] == true,
        takes_text: true,
    };
    call.input["questions"].as_array().into_iter().flatten().map(question).collect()
}

/// What the model is told.
fn refusal(call: &Call, message: Option<String>) -> String {
    let (what, otherwise) = match call.name.as_str() {
        QUESTION => ("skipped these questions", "Go on with your best judgement, and say what you assumed."),
        PLAN => ("did not approve this plan, so keep planning", "Ask what should change, and end your turn."),
        _ => ("denied this", "Do not try to do the same in another way."),
    };
    match message {
        Some(message) => format!("The user {what}. They say:\n{message}"),
        None => format!("The user {what}. {otherwise}"),
    }
}
