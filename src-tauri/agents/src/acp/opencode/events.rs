//! What a turn learns from OpenCode's HTTP side. The process is the thread's own, so every event is about its turn.

use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::guard::Rule;
use super::http::{CALL_TIMEOUT, Server};
use super::messages::{Messages, millis};
use super::permission::Grants;
use super::{OpenCode, ReplyTo};
use crate::acp::todo;
use crate::acp::turn::Turn;
use crate::json::{list, string};
use crate::{AgentError, Answer, Choice, Event, Item, ItemId, Question, text};

pub struct TurnState {
    pub grants: Grants,
    pub project_grants: Vec<Rule>,
    pub messages: Messages,
    /// ACP's copies of permission requests. An answer to one before the HTTP side has its own would take its place.
    pub held: Vec<Value>,
}

impl TurnState {
    pub fn new(grants: Grants, of_project: &[Value]) -> Self {
        let project_grants = of_project.iter().flat_map(|rules| Vec::deserialize(rules).unwrap_or_default()).collect();
        Self { grants, project_grants, messages: Messages::since(millis(SystemTime::now())), held: Vec::new() }
    }
}

impl Turn<OpenCode> {
    pub fn server(&self) -> &Server {
        &self.connection.dialect.server
    }

    pub async fn take_event(&mut self, event: &Value) {
        let about = &event["properties"];
        let is_own = |part: &Value| part["sessionID"] == self.place.session;
        match string(&event["type"]) {
            "message.updated" => self.take_message(&about["info"]),
            "message.part.updated" => self.take_part(&about["part"]),
            _ if self.is_stopping => self.server().dismiss(event),
            "permission.asked" => self.consider_permission(about).await,
            "question.asked" => {
                let id = string(&about["id"]).to_owned();
                self.ask(id.clone(), questions(about), ReplyTo::Questions { id });
            }
            // One denial refuses all that its session has open.
            "permission.replied" | "question.rejected" => self.withdraw(&ItemId(string(&about["requestID"]).into())),
            "todo.updated" if is_own(about) => {
                self.reporter.send(Event::Todos(list(&about["todos"]).iter().filter_map(todo).collect()));
            }
            "session.status" if about["status"]["type"] == "retry" => {
                if is_own(about) {
                    self.reporter.restart_drafts();
                }
                self.reporter.status(&retry(&about["status"]));
            }
            "session.compacted" if is_own(about) => self.say_compacted(),
            _ => {}
        }
    }

    /// Stores a message that the model reads and is not asked to answer.
    pub async fn store_message(&mut self, parts: Vec<Value>) -> Result<(), AgentError> {
        if parts.is_empty() {
            return Ok(());
        }
        let path = format!("session/{}/message", self.place.session);
        let stored =
            timeout(CALL_TIMEOUT, self.server().http.post(&path, json!({"noReply": true, "parts": parts}))).await;
        self.take_message(&stored.map_err(|_| self.connection.failure("it did not answer"))??["info"]);
        Ok(())
    }

    pub fn reply_to_questions(&self, id: &str, answer: Option<&Answer>) {
        let server = self.server();
        match answer {
            Some(Answer::Chosen(answers)) => server.reply_to_questions(id, Some(answers)),
            // Skipping carries no words, and an answer can be any.
            Some(Answer::Deny(Some(words))) => server.reply_to_questions(id, Some(&[vec![words.clone()]])),
            _ => server.reply_to_questions(id, None),
        }
    }
}

fn questions(asked: &Value) -> Item {
    let choice = |option: &Value| Choice {
        label: string(&option["label"]).into(),
        description: string(&option["description"]).into(),
    };
    let question = |question: &Value| Question {
        text: string(&question["question"]).into(),
        choices: list(&question["options"]).iter().map(choice).collect(),
        multiple: question["multiple"] == true,
        takes_text: question["custom"] != false,
    };
    let questions = list(&asked["questions"]).iter().map(question).collect();
    Item::questions(questions)
}

fn retry(status: &Value) -> String {
    let wait = status["next"].as_u64().unwrap_or_default().saturating_sub(millis(SystemTime::now())).div_ceil(1000);
    let (cause, wait) =
        (text::one_line(string(&status["message"])), humantime::format_duration(Duration::from_secs(wait)));
    format!(
        "The model's provider failed: {}. Retry {} comes in {wait}. To try another model, stop the turn.",
        cause.trim_end_matches('.'),
        status["attempt"]
    )
}
