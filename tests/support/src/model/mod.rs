//! A scripted model on loopback, which speaks the three APIs that the agents use.
//!
//! The newest prompt is its script. The first line names the prompt, and each further line is a step:
//!
//! | Step | The model |
//! |---|---|
//! | `RUN <command>` | calls the shell tool |
//! | `WRITE <path> <line>` | calls the tool that writes a file |
//! | `CALL <tool> <json>` | calls the tool whose name ends so |
//! | `THINK <text>` | thinks before it goes on |
//! | `SAY <text>` | ends with this reply, in which `\n` breaks the line |
//! | `STREAM <kB>` | ends with a reply of that size, written at 200 kB a second |
//! | `HANG` | begins the reply `still going`, and never ends it |
//! | `FAIL <status> [times]` | answers with that HTTP error, always or so many times |
//! | `LATER <step>` | takes the step when a background task reports back |
//! | `ON <model> <step>` | takes the step if its name holds that word |
//!
//! These lines hold for every answer to the prompt:
//!
//! | Line | The answer |
//! |---|---|
//! | `HEADER <name> <value>` | has that HTTP header |
//! | `TOKENS <count>` | counts that many tokens as read |
//! | `END <reason>` | ends for that reason, in the API's own word |
//!
//! After the last step it replies `done: <name>`. A task's report is a prompt named `report`. Asked to compact the
//! conversation, it gives the prompts' names as `<summary>one+two</summary>`, or fails if one is named `unsummable`.
//! As Codex's reviewer, it allows everything.

mod anthropic;
mod chat;
mod responses;
mod script;
mod stream;

use std::io;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

use self::script::{Answer, Block, History, Manner};
use self::stream::Stream;

pub struct Model {
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<Heard>>>,
}

struct Heard {
    body: Value,
    conversation: Value,
    history: History,
}

/// One API's wire format.
struct Api {
    path: &'static str,
    /// The request's field that holds the conversation.
    conversation: &'static str,
    read: fn(&Value, &mut History),
    /// With `None` it begins a reply and leaves it open.
    write: fn(&mut Stream, &Value, Option<&[Block]>) -> io::Result<()>,
}

impl Model {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let model = Self { server: server.clone(), requests: Arc::default() };
        let requests = model.requests.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let requests = requests.clone();
                std::thread::spawn(move || serve(request, &requests));
            }
        });
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// How many requests it has had.
    pub fn count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }

    /// The newest request, whole.
    pub fn request(&self) -> Value {
        self.newest(|heard| heard.body.clone())
    }

    /// Everything in the newest request's conversation, as JSON.
    pub fn heard(&self) -> String {
        self.newest(|heard| heard.conversation.to_string())
    }

    /// The names of the prompts in the newest request, oldest first.
    pub fn prompts(&self) -> Vec<String> {
        self.newest(|heard| heard.history.names().map(String::from).collect())
    }

    fn newest<T: Default>(&self, read: impl FnOnce(&Heard) -> T) -> T {
        self.requests.lock().unwrap().last().map(read).unwrap_or_default()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(mut request: Request, requests: &Mutex<Vec<Heard>>) -> io::Result<()> {
    let path = request.url().split('?').next().unwrap_or_default();
    let Some(api) = [anthropic::API, responses::API, chat::API].into_iter().find(|api| api.path == path) else {
        return fail(request, 404, &Manner::default());
    };
    let body: Value = serde_json::from_reader(request.as_reader())?;
    let (conversation, mut history) = (body[api.conversation].clone(), History::default());
    history.model = body["model"].as_str().unwrap_or_default().into();
    each(&conversation).for_each(|message| (api.read)(message, &mut history));
    let manner = history.manner();
    let answer = if body["text"]["format"]["schema"]["properties"]["outcome"].is_object() {
        Answer::Blocks(vec![Block::Text(json!({"outcome": "allow"}).to_string())])
    } else {
        let mut requests = requests.lock().unwrap();
        let answer = history.answer(1 + requests.iter().filter(|earlier| earlier.history == history).count());
        requests.push(Heard { body: body.clone(), conversation, history });
        answer
    };
    let blocks = match answer {
        Answer::Fail(status) => return fail(request, status, &manner),
        Answer::Hang => None,
        Answer::Blocks(blocks) => Some(blocks),
    };
    let mut stream = Stream::begin(request, manner)?;
    (api.write)(&mut stream, &body, blocks.as_deref())?;
    if blocks.is_some() { stream.end() } else { stream.hang() }
}

fn fail(request: Request, status: u16, manner: &Manner) -> io::Result<()> {
    let error = json!({"type": "error", "error": {"type": "api_error", "message": format!("scripted {status}")}});
    let headers = manner.headers.iter().map(|header| header.parse::<Header>().unwrap());
    request
        .respond(headers.fold(Response::from_string(error.to_string()).with_status_code(status), Response::with_header))
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The texts of a message whose content is a string, or a list of parts.
fn texts(message: &Value) -> impl Iterator<Item = &str> {
    let content = &message["content"];
    content.as_str().into_iter().chain(each(content).filter_map(|part| part["text"].as_str()))
}

fn new_id(prefix: &str) -> String {
    format!("{prefix}_{:x}", fastrand::u64(..))
}
