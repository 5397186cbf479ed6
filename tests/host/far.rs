//! A window's link to another computer, without the window.

use std::sync::{Arc, Mutex};

use respool_host::link::{Computer, Link, Linked, Problem, Route, Setup, SshName, SshQuestion};
use respool_host::{CallError, Programs};
use respool_test_support::PATIENCE;
use tokio::runtime::Runtime;

use super::*;

pub const NAME: &str = "box";

/// Two computers. `here` can log in to `there` as [`NAME`].
pub struct Pair {
    pub server: Server,
    pub here: Lab,
    pub there: Lab,
}

impl Pair {
    /// `settings` are lines for `~/.ssh/config`.
    pub fn new(settings: &str) -> Self {
        let there = lab();
        Self::of(Server::with_host(&there, &there.host_binary()), there, settings)
    }

    pub fn without_host() -> Self {
        let mut there = lab();
        there.env.insert("PATH".into(), "/usr/bin:/bin".into());
        Self::of(Server::start(&there), there, "")
    }

    fn of(server: Server, there: Lab, settings: &str) -> Self {
        let mut here = lab();
        server.introduce(&mut here, NAME, settings);
        Self { server, here, there }
    }

    pub fn link(&self) -> Far {
        Far::new(&self.here, NAME)
    }
}

pub struct Far {
    pub link: Linked,
    heard: Arc<Mutex<Vec<Value>>>,
    setup: Arc<Setup>,
    runtime: Arc<Runtime>,
}

impl Far {
    pub fn new(here: &Lab, name: &str) -> Self {
        let (ssh, env) = (here.root.join("ssh-bin/ssh"), here.env.clone());
        let setup = Setup::new(here.data.clone(), Programs { own: here.binary.clone() }, move || {
            let mut ssh = std::process::Command::new(&ssh);
            ssh.env_clear().envs(&env);
            ssh
        });
        Self::start(setup, Runtime::new().unwrap().into(), name)
    }

    /// Another link of the same window.
    pub fn beside(&self, name: &str) -> Self {
        Self::start(self.setup.clone(), self.runtime.clone(), name)
    }

    fn start(setup: Arc<Setup>, runtime: Arc<Runtime>, name: &str) -> Self {
        let (route, heard) =
            (Route::Ssh { name: SshName::new(name).unwrap(), is_new: false }, Arc::<Mutex<Vec<_>>>::default());
        let hearing = heard.clone();
        let hear = move |notification| hearing.lock().unwrap().push(notification);
        let link = runtime.block_on(async { Linked::start(setup.clone(), route, hear) });
        Self { link, heard, setup, runtime }
    }

    pub fn finish<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(async { tokio::time::timeout(PATIENCE, work).await }).expect("it never ended")
    }

    #[track_caller]
    pub fn wait<T>(&self, found: impl Fn(Computer) -> Option<T>) -> T {
        let mut changes = self.link.watch();
        let waiting = async {
            loop {
                if let Some(found) = found(changes.borrow_and_update().clone()) {
                    return found;
                }
                changes.changed().await.unwrap();
            }
        };
        let found = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, waiting).await });
        found.unwrap_or_else(|_| panic!("the link stayed at {:?}", *self.link.watch().borrow()))
    }

    /// Waits for a connection after the one of this number, and returns its own. A failure that lasts ends the wait.
    #[track_caller]
    pub fn connected_after(&self, earlier: u64) -> u64 {
        self.wait(|computer| match computer.link {
            Link::Connected { connection, .. } => Some(connection).filter(|connection| *connection > earlier),
            Link::Down { problem, retry_at: None } => panic!("{problem:?}"),
            _ => None,
        })
    }

    #[track_caller]
    pub fn connected(&self) -> u64 {
        self.connected_after(0)
    }

    /// Waits until it is down, and checks whether it will be tried again by itself.
    #[track_caller]
    pub fn down(&self, retries: bool) -> Problem {
        let (problem, retry_at) = self.wait(|computer| match computer.link {
            Link::Down { problem, retry_at } => Some((problem, retry_at)),
            _ => None,
        });
        assert_eq!(retry_at.is_some(), retries, "{problem:?}");
        problem
    }

    /// Presses Connect.
    pub fn try_again(&self) {
        let mut changes = self.link.watch();
        self.link.connect();
        self.finish(changes.changed()).unwrap();
    }

    #[track_caller]
    pub fn question_after(&self, earlier: u64) -> SshQuestion {
        self.wait(|computer| computer.question.filter(|question| question.id > earlier))
    }

    pub fn try_call(&self, method: &str, params: Value) -> Result<Value, CallError> {
        self.finish(self.link.call(method, params))
    }

    #[track_caller]
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.try_call(method, params).unwrap()
    }

    pub fn heard(&self, method: &str) -> Vec<Value> {
        let heard = self.heard.lock().unwrap();
        heard.iter().filter(|message| message["method"] == method).map(|message| message["params"].clone()).collect()
    }

    #[track_caller]
    pub fn thread(&self, there: &Lab) -> Value {
        self.call("thread/create", json!({"folder": there.folder, "agent": "shell"}))["id"].take()
    }

    /// Runs a turn, and returns its reply.
    #[track_caller]
    pub fn run(&self, thread: &Value, text: &str) -> String {
        let turn = self.call("turn/start", json!({"threadId": thread, "text": text}))["turnId"].take();
        wait_until("the turn to end", || self.heard("turn/ended").iter().any(|ended| ended["turnId"] == turn));
        let read = self.call("thread/read", json!({"threadId": thread, "limit": 1}));
        read["turns"][0]["reply"].as_str().unwrap().trim().to_owned()
    }
}
