//! A [`Lab`] with a real agent on its PATH, a made-up key, and the scripted model.

mod cli;
mod each_cli;

use std::ops::{Deref, DerefMut};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

pub use self::cli::Cli;
use crate::{Lab, Model, wait_for, wait_until};

/// One pixel, in base64.
pub const PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
/// A command that runs until it is ended. Its shell writes `../started` first.
pub const ENDLESS: &str = "touch ../started; sleep 300";

pub struct Rig {
    lab: Lab,
    pub model: Model,
    pub cli: Cli,
    /// First on the PATH, and holds the agent's program.
    pub bin: PathBuf,
}

impl Rig {
    pub fn new(respool: impl Into<PathBuf>, cli: Cli) -> Self {
        let lab = Lab::new(respool);
        let (bin, temporary) = (lab.root.join("bin"), lab.root.join("tmp"));
        fs::create_dir(&bin).unwrap();
        fs::create_dir(&temporary).unwrap();
        let path = env::var_os("PATH").unwrap();
        let node = env::split_paths(&path).map(|folder| folder.join("node")).find(|node| node.exists());
        symlink(node.expect("Node is not on the PATH"), bin.join("node")).unwrap();
        let mut rig = Self { lab, model: Model::start(), cli, bin };
        rig.set("PATH", &format!("{}:/usr/bin:/bin", rig.bin.display()));
        rig.set("TMPDIR", temporary.to_str().unwrap());
        rig.install(cli);
        rig
    }

    /// Adds another agent, or another version of this one.
    pub fn install(&mut self, cli: Cli) {
        let link = self.bin.join(cli.agent());
        let _ = fs::remove_file(&link);
        symlink(cli.program(), link).unwrap();
        cli.configure(self);
    }

    pub fn set(&mut self, variable: &str, value: &str) {
        self.lab.env.insert(variable.into(), value.into());
    }

    pub fn write_in_home(&self, path: &str, content: &str) {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Puts a program of the agent's name in `folder` that runs `script` and then the real one.
    pub fn wrap_program(&self, folder: &Path, script: &str) {
        let (folder, name, real) = (folder.display(), self.cli.agent(), self.cli.program());
        // Written by another process, since one that this process forks meanwhile would keep the file busy.
        self.sh(&format!(
            "mkdir -p '{folder}'; cd '{folder}'; rm -f {name}\n\
             cat > {name} <<'END'\n#!/bin/sh\n{script}\nexec '{}' \"$@\"\nEND\nchmod +x {name}",
            real.display()
        ));
    }

    #[track_caller]
    pub fn agent_thread(&mut self, access: &str) -> String {
        let agent = self.cli.agent();
        self.thread_with(json!({"agent": agent, "access": access}))
    }

    /// The parameters that name the agent and the project.
    pub fn place(&self) -> Value {
        json!({"agent": self.cli.agent(), "folder": self.folder})
    }

    /// Holds one conversation with the agent's own command line, as the user would.
    #[track_caller]
    pub fn converse_in_a_terminal(&self, prompts: &[&str]) {
        prompts.iter().enumerate().for_each(|(number, prompt)| self.prompt_in_a_terminal(prompt, number > 0));
    }

    /// With `continues`, in the folder's last conversation.
    #[track_caller]
    pub fn prompt_in_a_terminal(&self, prompt: &str, continues: bool) {
        self.run_in_a_terminal(prompt, continues, &[]);
    }

    /// In a new conversation that may run any command.
    #[track_caller]
    pub fn work_in_a_terminal(&self, prompt: &str) {
        let leave: &[&str] = match self.cli {
            Cli::Claude => &["--allowedTools=Bash"],
            Cli::Codex | Cli::OldCodex => &["--sandbox", "danger-full-access"],
            Cli::OpenCode => &[],
        };
        self.run_in_a_terminal(prompt, false, leave);
    }

    #[track_caller]
    fn run_in_a_terminal(&self, prompt: &str, continues: bool, flags: &[&str]) {
        let output = self.terminal_command(prompt, continues, flags).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    /// The agent's own command for one prompt.
    pub fn terminal_command(&self, prompt: &str, continues: bool, flags: &[&str]) -> Command {
        let (begin, go_on): (&[&str], &[&str]) = match self.cli {
            Cli::Claude => (&["--print"], &["--continue"]),
            Cli::Codex | Cli::OldCodex => (&["exec", "--skip-git-repo-check"], &["resume", "--last"]),
            Cli::OpenCode => (&["run"], &["--continue"]),
        };
        let mut command = self.command(self.bin.join(self.cli.agent()));
        command.args(begin).args(flags).args(if continues { go_on } else { &[] }).arg(prompt);
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    /// Those that can be imported, newest first.
    #[track_caller]
    pub fn sessions(&mut self) -> Vec<Value> {
        let place = self.place();
        serde_json::from_value(self.call("session/list", place)["sessions"].take()).unwrap()
    }

    /// Returns the thread.
    #[track_caller]
    pub fn import_newest(&mut self) -> Value {
        let mut place = self.place();
        place["sessionId"] = self.sessions()[0]["id"].clone();
        self.call("session/import", place)
    }

    /// The modes that the agent's catalog rules out, each with its reason.
    #[track_caller]
    pub fn unavailable_modes(&mut self) -> Vec<(String, String)> {
        let mut place = self.place();
        place["refresh"] = true.into();
        let modes = self.call("agent/catalog", place)["unavailableModes"].take();
        modes
            .as_array()
            .unwrap()
            .iter()
            .map(|mode| (text(&mode["access"]).into(), text(&mode["reason"]).into()))
            .collect()
    }

    /// Starts a turn as the window does, for a user who answers.
    #[track_caller]
    pub fn start_attended(&mut self, thread: &str, prompt: &str) -> String {
        text(&self.call("turn/start", json!({"threadId": thread, "text": prompt, "attended": true}))["turnId"]).into()
    }

    /// The latest turn's notices, a line each.
    #[track_caller]
    pub fn notices(&mut self, thread: &str) -> String {
        self.items(thread, "notice").iter().map(|notice| text(&notice["text"])).collect::<Vec<_>>().join("\n")
    }

    /// Answers the next questions, and returns them.
    #[track_caller]
    pub fn answer_questions(&mut self, thread: &str, answers: Value) -> Value {
        let id = self.notification("request/opened", |opened| opened["threadId"] == thread)["requestId"].take();
        let mut item = wait_for("the questions", || self.items(thread, "questions").pop());
        self.call("request/answer", json!({"requestId": id, "allow": true, "answers": answers}));
        item["questions"].take()
    }

    #[track_caller]
    pub fn context_used(&mut self, thread: &str) -> u64 {
        self.read(thread)["outlook"]["context"]["used"].as_u64().expect("the thread has no context meter")
    }

    #[track_caller]
    pub fn latest(&mut self, thread: &str) -> Value {
        self.turns(thread).pop().unwrap()
    }

    /// The latest turn's items of one type.
    #[track_caller]
    pub fn items(&mut self, thread: &str, kind: &str) -> Vec<Value> {
        let turn = self.turns(thread).pop().unwrap_or_default();
        let items = turn["items"].as_array().into_iter().flatten().map(|item| item["content"].clone());
        items.filter(|content| content["type"] == kind).collect()
    }

    /// What each tool call of the latest turn gave back.
    #[track_caller]
    pub fn outputs(&mut self, thread: &str) -> Vec<String> {
        self.items(thread, "tool").iter().map(|tool| text(&tool["output"]).into()).collect()
    }

    /// Waits until the thread has this many turns and all have ended, and returns the last.
    #[track_caller]
    pub fn await_turns(&mut self, thread: &str, count: usize) -> Value {
        wait_for("the turns to end", || {
            let read = self.read(thread);
            (read["working"] == false).then(|| read["turns"].get(count - 1).cloned()).flatten()
        })
    }

    /// Undoes the agent's last edit, and returns the file's path.
    #[track_caller]
    pub fn undo_edit(&mut self, thread: &str) -> String {
        text(&self.call("edit/undo", json!({"threadId": thread}))["path"]).into()
    }

    /// Waits until an item of this type in the latest turn has `words` in its text.
    #[track_caller]
    pub fn await_text(&mut self, thread: &str, kind: &str, words: &str) {
        wait_until(words, || self.items(thread, kind).iter().any(|item| text(&item["text"]).contains(words)));
    }

    #[track_caller]
    pub fn await_file(&self, path: &str) {
        wait_until(path, || self.folder.join(path).exists());
    }

    /// Waits for an approval to open, and returns its request's id and its item.
    #[track_caller]
    pub fn approval(&mut self, thread: &str) -> (Value, Value) {
        let id = self.notification("request/opened", |opened| opened["threadId"] == thread)["requestId"].take();
        let item = wait_for("the approval", || self.items(thread, "approval").pop());
        (id, item)
    }

    /// Answers the next approval, and returns its item.
    #[track_caller]
    pub fn answer(&mut self, thread: &str, allow: bool) -> Value {
        let (id, item) = self.approval(thread);
        self.call("request/answer", json!({"requestId": id, "allow": allow}));
        item
    }

    #[track_caller]
    pub fn stop(&mut self, thread: &str, turn: &str) {
        self.call("turn/stop", json!({"threadId": thread}));
        assert_eq!(self.finish(turn), "stopped");
    }

    /// Waits for the turn to fail, and returns its error.
    #[track_caller]
    pub fn failure(&mut self, thread: &str, turn: &str) -> String {
        assert_eq!(self.finish(turn), "failed");
        text(&self.latest(thread)["error"]).into()
    }

    /// Runs a turn, and returns the names of the prompts that the model was sent for it.
    #[track_caller]
    pub fn history(&mut self, thread: &str, prompt: &str) -> Vec<String> {
        self.turn(thread, prompt);
        self.model.prompts()
    }

    pub fn has_opencode_stored(&self, word: &str) -> bool {
        !self.sh(&format!("grep -rl {word} ~/.local/share/opencode || true")).is_empty()
    }

    /// The live processes of this rig that have `argument` among their arguments.
    pub fn processes(&self, argument: &str) -> Vec<Pid> {
        let home = format!("HOME={}", self.home.display());
        let holds = |id: i32, file: &str, entry: &str| {
            let entries = fs::read(format!("/proc/{id}/{file}")).unwrap_or_default();
            entries.split(|&byte| byte == 0).any(|other| other == entry.as_bytes())
        };
        let ids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        ids.filter(|&id| holds(id, "cmdline", argument) && holds(id, "environ", &home))
            .filter_map(Pid::from_raw)
            .collect()
    }

    pub fn programs(&self) -> Vec<Pid> {
        self.processes(self.cli.argument())
    }

    #[track_caller]
    pub fn kill_program(&self) {
        let programs = self.programs();
        assert!(!programs.is_empty());
        for program in programs {
            let _ = kill_process(program, Signal::KILL);
        }
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A step that calls a tool.
pub fn call(tool: &str, input: Value) -> String {
    format!("CALL {tool} {input}")
}

impl Drop for Rig {
    fn drop(&mut self) {
        // An agent writes to its home as it ends, which would bring the scratch folder back.
        if !std::thread::panicking() {
            self.lab.quit();
        }
    }
}

impl Deref for Rig {
    type Target = Lab;

    fn deref(&self) -> &Lab {
        &self.lab
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Lab {
        &mut self.lab
    }
}
