use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::{Refusal, Scratch, Serve};

/// A [`Scratch`] with `respool serve` on it, which any call starts if it is not running.
pub struct Lab {
    // First, so that the process ends before its folders go.
    serve: Option<Serve>,
    scratch: Scratch,
    pub binary: PathBuf,
    uses_host: bool,
}

impl Lab {
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        Self { serve: None, scratch: Scratch::default(), binary: binary.into(), uses_host: false }
    }

    pub fn respool(&self) -> Command {
        self.command(&self.binary)
    }

    /// The `respool-host` beside the binary.
    pub fn host_binary(&self) -> PathBuf {
        self.binary.with_file_name(format!("respool-host{}", std::env::consts::EXE_SUFFIX))
    }

    pub fn host(&self, command: &str) -> Command {
        let mut host = self.command(self.host_binary());
        host.arg(command);
        host
    }

    /// From now on the calls go through `respool-host attach`, so they can be made while a window is open.
    pub fn use_host(&mut self) {
        self.quit();
        self.uses_host = true;
    }

    /// Another client of the host.
    pub fn attach(&self) -> Serve {
        Serve::start(self.host("attach"))
    }

    pub fn serve(&mut self) -> &mut Serve {
        let mut command = self.respool();
        command.arg("serve");
        let command = if self.uses_host { self.host("attach") } else { command };
        self.serve.get_or_insert_with(|| Serve::start(command))
    }

    /// Starts `respool serve` in a mount namespace of its own, once the script `mount` has run there.
    #[cfg(target_os = "linux")]
    pub fn serve_after_mounting(&mut self, mount: &str) -> &mut Serve {
        let mut command = self.command("sh");
        command.args(["-c", &format!("exec {} \"$0\" serve", crate::after_mounting(mount))]).arg(&self.binary);
        self.serve.insert(Serve::start(command))
    }

    pub fn quit(&mut self) {
        if let Some(serve) = self.serve.take() {
            serve.quit();
        }
    }

    /// Ends the process with SIGKILL.
    pub fn crash(&mut self) {
        self.serve = None;
    }

    #[track_caller]
    pub fn try_call(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        self.serve().call(method, params)
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        match self.try_call(method, params) {
            Ok(result) => result,
            Err(refusal) => panic!("{method} was refused: {refusal:?}"),
        }
    }

    #[track_caller]
    pub fn refusal(&mut self, method: &str, params: Value) -> Refusal {
        self.try_call(method, params).expect_err("the call was not refused")
    }

    /// Waits for a notification whose parameters are `wanted`, and returns them.
    #[track_caller]
    pub fn notification(&mut self, method: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        self.serve().take(|message| message["method"] == method && wanted(&message["params"]))["params"].take()
    }

    /// Makes a Shell thread in the project, and returns its id.
    #[track_caller]
    pub fn thread(&mut self) -> String {
        self.thread_with(json!({}))
    }

    #[track_caller]
    pub fn thread_in(&mut self, folder: impl AsRef<Path>) -> String {
        self.thread_with(json!({"folder": folder.as_ref()}))
    }

    /// As [`Self::thread`], with these parameters added or replaced.
    #[track_caller]
    pub fn thread_with(&mut self, extra: Value) -> String {
        let mut params = json!({"folder": self.folder, "agent": "shell"});
        params.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        self.call("thread/create", params)["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn start(&mut self, thread: &str, text: &str) -> String {
        self.call("turn/start", json!({"threadId": thread, "text": text}))["turnId"].as_str().unwrap().to_owned()
    }

    /// Waits for the turn to end, and returns its status.
    #[track_caller]
    pub fn finish(&mut self, turn: &str) -> String {
        self.notification("turn/ended", |ended| ended["turnId"] == turn)["status"].as_str().unwrap().to_owned()
    }

    /// Runs a turn that must complete, and returns its id.
    #[track_caller]
    pub fn turn(&mut self, thread: &str, text: &str) -> String {
        let turn = self.start(thread, text);
        let status = self.finish(&turn);
        assert_eq!(status, "completed", "{text}: {}", self.read(thread));
        turn
    }

    #[track_caller]
    pub fn read(&mut self, thread: &str) -> Value {
        self.call("thread/read", json!({"threadId": thread}))
    }

    /// The thread's turns, oldest first.
    #[track_caller]
    pub fn turns(&mut self, thread: &str) -> Vec<Value> {
        self.read(thread)["turns"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn rewind(&mut self, thread: &str, turn: &str, scope: &str) -> Value {
        self.call("rewind/apply", json!({"threadId": thread, "turnId": turn, "scope": scope}))
    }

    #[track_caller]
    pub fn undo(&mut self, thread: &str) -> Value {
        self.call("rewind/undo", json!({"threadId": thread}))
    }
}

impl Deref for Lab {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl DerefMut for Lab {
    fn deref_mut(&mut self) -> &mut Scratch {
        &mut self.scratch
    }
}
