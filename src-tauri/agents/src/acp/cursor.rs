//! What Cursor adds to the protocol.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::connection::{self, Connection};
use super::turn::Turn;
use super::{Dialect, todo, version};
use crate::adapter::Probe;
use crate::json::{list, string};
use crate::{
    Access, AgentError, AgentKind, Answer, Choice, Event, Facts, Format, Health, Item, Question, Todo, TurnInput,
    environment,
};

const QUESTIONS: &str = "cursor/ask_question";
const PLAN: &str = "cursor/create_plan";
const TODOS: &str = "cursor/update_todos";
const TASK: &str = "cursor/task";
const IMAGE: &str = "cursor/generate_image";

pub struct Cursor;

#[async_trait]
impl Dialect for Cursor {
    const FACTS: Facts = Facts {
        kind: AgentKind::Cursor,
        name: "Cursor",
        programs: &["cursor-agent", "agent"],
        install: "install Cursor's command line from cursor.com/cli, then run `agent login` in a terminal",
        sign_in: "run `agent login` in a terminal",
        // The protocol cannot make an agent ask, nor keep it from writing.
        access_modes: &[Access::Edit, Access::Full],
        can_steer: false,
        can_import: false,
        takes_images: true,
        pauses_before_calls: false,
        subagents_outlast_turns: false,
    };
    const SIGN_IN_METHOD: Option<&str> = Some("cursor_login");

    type ThreadState = ();
    type TurnState = TurnState;
    type ReplyTo = ReplyTo;

    async fn start(probe: &Probe) -> Result<Connection<Self>, AgentError> {
        let mut command = probe.program.command(&probe.folder);
        command.arg("acp");
        Connection::greet(Self, command, probe).await
    }

    async fn health(probe: &Probe) -> Result<Health, AgentError> {
        Ok(Health { signed_in: is_signed_in(probe).await?, version: version::<Self>(probe).await? })
    }

    fn unasked_response(method: &str) -> Option<Value> {
        match method {
            QUESTIONS | PLAN => Some(connection::outcome(None)),
            TODOS | TASK | IMAGE => Some(json!({})),
            _ => None,
        }
    }

    fn new_turn(_thread: &(), input: &TurnInput) -> TurnState {
        TurnState { todos: input.todos.iter().map(|todo| (Value::Null, todo.clone())).collect(), failure: None }
    }

    fn take_notification(turn: &mut Turn<Self>, method: &str, params: &Value) {
        take_report(turn, method, params);
    }

    fn take_request(turn: &mut Turn<Self>, id: &Value, method: &str, params: &Value) -> bool {
        take_request(turn, id, method, params)
    }

    fn reply(turn: &mut Turn<Self>, to: ReplyTo, answer: Option<&Answer>) {
        reply(turn, to, answer);
    }

    fn describe_always(_option: &Value) -> String {
        "Cursor saves this in its own settings, for every use of the program or tool".into()
    }

    /// Cursor tells of a spent quota or a lost network in one last piece of text, and ends the turn as if all is well.
    fn see_reply(state: &mut TurnState, piece: &str) {
        let is_error = |words: &&str| words.starts_with("Error: ") || words.ends_with(" to continue");
        state.failure = piece.strip_prefix("\n\n").map(str::trim).filter(is_error).map(String::from);
    }

    fn failure_in_reply(state: &TurnState) -> Option<&str> {
        state.failure.as_deref()
    }
}

pub enum ReplyTo {
    Questions { id: Value, questions: Value },
    Plan { id: Value },
}

pub struct TurnState {
    /// Each with Cursor's id for it. Those of earlier turns have none, and are known by their words.
    todos: Vec<(Value, Todo)>,
    /// Set if the newest piece of the reply is really an error.
    failure: Option<String>,
}

impl TurnState {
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

pub fn take_request(
    turn: &mut Turn<impl Dialect<TurnState = TurnState, ReplyTo = ReplyTo>>,
    id: &Value,
    method: &str,
    params: &Value,
) -> bool {
    let (item, to) = match method {
        QUESTIONS => (questions(params), ReplyTo::Questions { id: id.clone(), questions: params["questions"].clone() }),
        PLAN => (plan(params), ReplyTo::Plan { id: id.clone() }),
        _ => {
            take_report(turn, method, params);
            return false;
        }
    };
    turn.ask(format!("request-{id}"), item, to);
    true
}

pub fn reply(turn: &Turn<impl Dialect>, to: ReplyTo, answer: Option<&Answer>) {
    let (id, outcome) = match to {
        ReplyTo::Questions { id, questions } => (id, answer.map(|answer| answers(&questions, answer))),
        ReplyTo::Plan { id } => (id, answer.map(verdict)),
    };
    turn.connection.peer.respond(&id, connection::outcome(outcome));
}

/// These need no answer by Cursor's manual, yet some versions send them as requests.
pub fn take_report(turn: &mut Turn<impl Dialect<TurnState = TurnState>>, method: &str, params: &Value) {
    let (title, input) = match method {
        TODOS => return turn.reporter.send(Event::Todos(turn.state.update_todos(params))),
        TASK => ("Task", json!({"description": params["description"], "prompt": params["prompt"]})),
        IMAGE => ("Image", json!({"description": params["description"], "filePath": params["filePath"]})),
        _ => return,
    };
    let mut update = json!({"toolCallId": params["toolCallId"], "title": title, "rawInput": input});
    // A call that Cursor has announced is Cursor's to end.
    if turn.calls.get(string(&params["toolCallId"])).is_none() {
        update["status"] = "completed".into();
    }
    turn.show_call(&update);
}

fn questions(params: &Value) -> Item {
    let choice = |option: &Value| Choice { label: string(&option["label"]).into(), description: String::new() };
    let question = |question: &Value| Question {
        text: string(&question["prompt"]).into(),
        choices: list(&question["options"]).iter().map(choice).collect(),
        multiple: question["allowMultiple"] == true,
        takes_text: false,
    };
    let questions = list(&params["questions"]).iter().map(question).collect();
    Item::questions(questions)
}

fn answers(questions: &Value, answer: &Answer) -> Value {
    let Answer::Chosen(chosen) = answer else { return with_reason("skipped", answer) };
    let answer = |(question, labels): (&Value, &Vec<String>)| {
        let picked =
            list(&question["options"]).iter().filter(|option| labels.iter().any(|label| option["label"] == *label));
        json!({"questionId": question["id"], "selectedOptionIds": picked.map(|option| &option["id"]).collect::<Vec<_>>()})
    };
    json!({"outcome": "answered", "answers": list(questions).iter().zip(chosen).map(answer).collect::<Vec<_>>()})
}

fn plan(params: &Value) -> Item {
    let parts = [&params["overview"], &params["plan"]].map(string);
    Item::approval("Go ahead with this plan?".into(), parts.join("\n\n").trim().into(), Format::Plan, None)
}

fn verdict(answer: &Answer) -> Value {
    with_reason(if matches!(answer, Answer::Deny(_)) { "rejected" } else { "accepted" }, answer)
}

fn with_reason(outcome: &str, answer: &Answer) -> Value {
    match answer {
        Answer::Deny(Some(reason)) => json!({"outcome": outcome, "reason": reason}),
        _ => json!({"outcome": outcome}),
    }
}

async fn is_signed_in(probe: &Probe) -> Result<Option<bool>, AgentError> {
    let printed = probe.program.run(&probe.family, &probe.folder, &["status"]).await?;
    let status = (printed.stdout + &printed.stderr).to_lowercase();
    // `status` speaks only of the stored sign-in.
    let has_key = ["CURSOR_API_KEY", "CURSOR_AUTH_TOKEN"].iter().any(|name| environment::variable(name).is_some());
    Ok(if status.contains("not logged in") {
        (!has_key).then_some(false)
    } else {
        status.contains("logged in").then_some(true)
    })
}
