//! The little of the WebDriver protocol that the tests use.

use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use respool_test_support::{PATIENCE, wait_until};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, pidfd_send_signal};
use serde_json::{Value, json};
use ureq::Agent;

use super::desktop::Program;

const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// The driver's error, such as for an element that the page has since replaced.
pub type Answer<T> = Result<T, String>;

pub struct Session {
    agent: Agent,
    url: String,
    driver: Program,
    // After the driver, whose end is what ends it.
    app: Option<App>,
}

/// The process that the driver started, and kills without waiting. On a busy machine its last thread can take seconds
/// to end, and holds the window's lock and its link to the host until then.
struct App(OwnedFd);

impl App {
    fn of(driver: &Program) -> Self {
        let tasks = fs::read_dir(format!("/proc/{}/task", driver.0.id())).unwrap();
        let children: String =
            tasks.flatten().flat_map(|task| fs::read_to_string(task.path().join("children"))).collect();
        let id = children.split_whitespace().next().expect("the app has ended already");
        Self(pidfd_open(Pid::from_raw(id.parse().unwrap()).unwrap(), PidfdFlags::empty()).unwrap())
    }

    fn wait(&self) {
        let has_ended = || poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&Timespec::default())) == Ok(1);
        wait_until("the app to end", has_ended);
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.wait();
        }
    }
}

pub struct Element<'a> {
    session: &'a Session,
    id: String,
}

impl Session {
    /// Runs `driver`, which starts the app in its own environment.
    pub fn start(mut driver: Command, app: &Path) -> Self {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
        driver.args(["--host=127.0.0.1", &format!("--port={port}")]).env("TAURI_WEBVIEW_AUTOMATION", "true");
        let mut driver = Program::start(&mut driver);
        let config = Agent::config_builder().http_status_as_error(false).proxy(None).timeout_global(Some(PATIENCE));
        let agent: Agent = config.build().into();
        let url = format!("http://127.0.0.1:{port}");
        wait_until("WebKitWebDriver to listen", || {
            let ended = driver.0.try_wait().unwrap();
            assert!(ended.is_none(), "WebKitWebDriver did not start; it comes in the package webkit2gtk-driver");
            agent.get(format!("{url}/status")).call().is_ok()
        });

        let mut session = Self { agent, url: format!("{url}/session"), driver, app: None };
        let options = json!({"binary": app, "args": []});
        let capabilities = json!({"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": options}}});
        let created = session.post("", capabilities).expect("the window did not open");
        session.url += &format!("/{}", created["sessionId"].as_str().unwrap());
        session.app = Some(App::of(&session.driver));
        session
    }

    /// Ends the app with SIGKILL, and leaves its web view's processes to notice by themselves.
    pub fn kill_app(&self) {
        let app = self.app.as_ref().unwrap();
        pidfd_send_signal(&app.0, Signal::KILL).expect("the app has ended already");
        app.wait();
    }

    pub fn select(&self, css: &str) -> Answer<Vec<Element<'_>>> {
        let found = self.post("/elements", json!({"using": "css selector", "value": css}))?;
        let element = |found: &Value| Element { session: self, id: found[ELEMENT].as_str().unwrap().to_owned() };
        Ok(found.as_array().unwrap().iter().map(element).collect())
    }

    pub fn run(&self, script: &str) -> Answer<Value> {
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    /// A PNG of the page.
    pub fn screenshot(&self) -> Answer<Vec<u8>> {
        // The driver waits for the next frame, which a page at rest never draws.
        self.run("document.body.animate({opacity: [1, 0.99]}, {duration: 500, iterations: 10})")?;
        BASE64_STANDARD.decode(self.get_text("/screenshot")?).map_err(|error| error.to_string())
    }

    fn get_text(&self, path: &str) -> Answer<String> {
        let value = value_of(self.agent.get(format!("{}{path}", self.url)).call())?;
        Ok(value.as_str().unwrap_or_default().to_owned())
    }

    fn post(&self, path: &str, body: Value) -> Answer<Value> {
        value_of(self.agent.post(format!("{}{path}", self.url)).send_json(body))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.url).call();
    }
}

fn value_of(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Answer<Value> {
    let body = response.and_then(|mut response| response.body_mut().read_json::<Value>());
    let value = body.map_err(|error| error.to_string())?["value"].take();
    if value.get("error").is_some() { Err(value.to_string()) } else { Ok(value) }
}

impl Element<'_> {
    /// The role that a screen reader is given.
    pub fn role(&self) -> Answer<String> {
        self.read("computedrole")
    }

    /// The name that a screen reader is given.
    pub fn name(&self) -> Answer<String> {
        self.read("computedlabel")
    }

    pub fn text(&self) -> Answer<String> {
        self.read("text")
    }

    pub fn value(&self) -> Answer<String> {
        self.read("property/value")
    }

    pub fn matches(&self, css: &str) -> Answer<bool> {
        let script = json!({"script": "return arguments[0].matches(arguments[1])", "args": [{ELEMENT: self.id}, css]});
        Ok(self.session.post("/execute/sync", script)? == true)
    }

    pub fn is_drawn(&self) -> Answer<bool> {
        let script = json!({"script": "return arguments[0].getClientRects().length", "args": [{ELEMENT: self.id}]});
        Ok(self.session.post("/execute/sync", script)? != 0)
    }

    pub fn click(&self) -> Answer<()> {
        self.send("click", json!({}))
    }

    /// WebKit's driver releases the left button in place of the right. So the page gets a click too, and from then
    /// on the driver can type only what is on the keyboard and needs no Shift.
    pub fn right_click(&self) -> Answer<()> {
        self.click_with(2, 1)
    }

    pub fn double_click(&self) -> Answer<()> {
        self.click_with(0, 2)
    }

    pub fn hover(&self) -> Answer<()> {
        self.click_with(0, 0)
    }

    fn click_with(&self, button: u8, times: usize) -> Answer<()> {
        let mut actions = vec![json!({"type": "pointerMove", "origin": {ELEMENT: self.id}, "x": 0, "y": 0})];
        for _ in 0..times {
            actions.extend(["pointerDown", "pointerUp"].map(|motion| json!({"type": motion, "button": button})));
        }
        let mouse = json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]});
        self.session.post("/actions", mouse).map(drop)
    }

    pub fn type_keys(&self, keys: &str) -> Answer<()> {
        self.send("value", json!({"text": keys}))
    }

    fn read(&self, what: &str) -> Answer<String> {
        self.session.get_text(&format!("/element/{}/{what}", self.id))
    }

    fn send(&self, what: &str, body: Value) -> Answer<()> {
        self.session.post(&format!("/element/{}/{what}", self.id), body).map(drop)
    }
}
