//! What Cursor adds to the protocol.

use serde_json::{Value, json};

use super::requests::{Asker, Request, approval};
use super::turn::Turn;
use super::{list, string, todo};
use crate::adapter::Probe;
use crate::{AgentError, Answer, ApprovalState, Choice, Event, Format, Item, Question, Todo};

pub const SIGN_IN_METHOD: &str = "cursor_login";
pub const QUESTIONS: &str = "cursor/ask_question";
pub const PLAN: &str = "cursor/create_plan";
pub const TODOS: &str = "cursor/update_todos";
pub const TASK: &str = "cursor/task";
pub const IMAGE: &str = "cursor/generate_image";

/// What a turn keeps track of for Cursor.
pub struct Watch {
    /// Each with Cursor's id for it. Those of earlier turns have none, and are known by their words.
    todos: Vec<(Value, Todo)>,
    /// Set if the newest piece of the reply is really an error.
    pub failure: Option<String>,
}

impl Watch {
    pub fn new(todos: &[Todo]) -> Self {
        Self { todos: todos.iter().map(|todo| (Value::Null, todo.clone())).collect(), failure: None }
    }

    /// Cursor tells of a spent quota or a lost network in one last piece of text, and ends the turn as if all is well.
    pub fn read_reply(&mut self, piece: &str) {
        let is_error = |words: &&str| words.starts_with("Error: ") || words.ends_with(" to continue");
        self.failure = piece.strip_prefix("\n\n").map(str::trim).filter(is_error).map(String::from);
    }

    fn update_todos(&mut self, params: &Value) -> Vec<Todo> {
        if params["merge"] != true {
            self.todos.clear();
        }
        for entry in list(&params["todos"]) {
            let is_it = |(id, todo): &(Value, Todo)| {
                if id.is_null() { entry["content"] == todo.text } else { *id == entry["id"] }
            };
            match (self.todos.iter().position(is_it), todo(entry)) {
                (Some(index), Some(todo)) => self.todos[index] = (entry["id"].clone(), todo),
                (None, Some(todo)) => self.todos.push((entry["id"].clone(), todo)),
                (Some(index), None) if entry["status"] == "cancelled" => drop(self.todos.remove(index)),
                _ => {}
            }
        }
        self.todos.iter().map(|(_, todo)| todo.clone()).collect()
    }
}

impl Turn<'_> {
    /// These need no answer by Cursor's manual, yet some versions send them as requests.
    pub fn take_cursor_report(&mut self, method: &str, params: &Value) {
        let (title, input) = match method {
            TODOS => return self.reporter.send(Event::Todos(self.cursor.update_todos(params))),
            TASK => ("Task", json!({"description": params["description"], "prompt": params["prompt"]})),
            IMAGE => ("Image", json!({"description": params["description"], "filePath": params["filePath"]})),
            _ => return,
        };
        let mut update = json!({"toolCallId": params["toolCallId"], "title": title, "rawInput": input});
        // A call that Cursor has announced is Cursor's to end.
        if self.calls.get(string(&params["toolCallId"])).is_none() {
            update["status"] = "completed".into();
        }
        self.show_call(&update);
    }
}

pub fn questions(id: Value, params: &Value) -> Request {
    let choice = |option: &Value| Choice { label: string(&option["label"]).into(), description: String::new() };
    let question = |question: &Value| Question {
        text: string(&question["prompt"]).into(),
        choices: list(&question["options"]).iter().map(choice).collect(),
        multiple: question["allowMultiple"] == true,
        takes_text: false,
    };
    let questions = list(&params["questions"]).iter().map(question).collect();
    Request {
        item: Item::Questions { questions, answers: Vec::new(), state: ApprovalState::Pending },
        asker: Asker::CursorQuestions { id, questions: params["questions"].clone() },
    }
}

pub fn answers(questions: &Value, answer: &Answer) -> Value {
    let Answer::Chosen(chosen) = answer else { return with_reason("skipped", answer) };
    let answer = |(question, labels): (&Value, &Vec<String>)| {
        let picked =
            list(&question["options"]).iter().filter(|option| labels.iter().any(|label| option["label"] == *label));
        json!({"questionId": question["id"], "selectedOptionIds": picked.map(|option| &option["id"]).collect::<Vec<_>>()})
    };
    json!({"outcome": "answered", "answers": list(questions).iter().zip(chosen).map(answer).collect::<Vec<_>>()})
}

pub fn plan(id: Value, params: &Value) -> Request {
    let parts = [&params["overview"], &params["plan"]].map(string);
    let item = approval("Go ahead with this plan?".into(), parts.join("\n\n").trim().into(), Format::Plan, None);
    Request { item, asker: Asker::CursorPlan { id } }
}

pub fn verdict(answer: &Answer) -> Value {
    with_reason(if matches!(answer, Answer::Deny(_)) { "rejected" } else { "accepted" }, answer)
}

fn with_reason(outcome: &str, answer: &Answer) -> Value {
    match answer {
        Answer::Deny(Some(reason)) => json!({"outcome": outcome, "reason": reason}),
        _ => json!({"outcome": outcome}),
    }
}

pub async fn is_signed_in(probe: &Probe) -> Result<Option<bool>, AgentError> {
    let printed = probe.program.run(&probe.family, &probe.folder, &["status"]).await?;
    let status = (printed.stdout + &printed.stderr).to_lowercase();
    // `status` speaks only of the stored sign-in.
    let has_key = ["CURSOR_API_KEY", "CURSOR_AUTH_TOKEN"].iter().any(|name| std::env::var_os(name).is_some());
    Ok(if status.contains("not logged in") {
        (!has_key).then_some(false)
    } else {
        status.contains("logged in").then_some(true)
    })
}
