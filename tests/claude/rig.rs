//! A [`Lab`] with Claude Code on its PATH, a made-up key, and the scripted model.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use respool_test_support::{Lab, wait_for, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::model::Model;

/// A command that runs until it is ended. Its shell writes `../started` first.
pub const ENDLESS: &str = "touch ../started; sleep 300";

pub struct Rig {
    lab: Lab,
    pub model: Model,
    /// First on the PATH, and holds `claude`.
    pub bin: PathBuf,
}

pub fn real_claude() -> PathBuf {
    let packages = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/agent-clis");
    let claude = packages.join("node_modules/.bin/claude");
    assert!(claude.exists(), "Claude Code is not installed; run `npm ci --prefix {}`", packages.display());
    claude
}

impl Rig {
    pub fn new() -> Self {
        let lab = Lab::new(env!("CARGO_BIN_EXE_respool"));
        let (bin, temporary) = (lab.root.join("bin"), lab.root.join("tmp"));
        fs::create_dir(&bin).unwrap();
        fs::create_dir(&temporary).unwrap();
        symlink(real_claude(), bin.join("claude")).unwrap();
        let mut rig = Self { lab, model: Model::start(), bin };
        rig.set("PATH", &format!("{}:/usr/bin:/bin", rig.bin.display()));
        rig.set("TMPDIR", temporary.to_str().unwrap());
        rig.set("ANTHROPIC_BASE_URL", &rig.model.url());
        rig.set("ANTHROPIC_API_KEY", "made-up");
        for switch in ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"] {
            rig.set(switch, "1");
        }
        rig
    }

    pub fn set(&mut self, variable: &str, value: &str) {
        self.lab.env.insert(variable.into(), value.into());
    }

    /// Writes the user's own Claude Code settings.
    pub fn settings(&self, settings: Value) {
        fs::create_dir_all(self.home.join(".claude")).unwrap();
        fs::write(self.home.join(".claude/settings.json"), settings.to_string()).unwrap();
    }

    /// Puts a `claude` in `folder` that runs `script` and then the real one.
    pub fn wrap_claude(&self, folder: &Path, script: &str) {
        let (folder, real) = (folder.display(), real_claude());
        // Written by another process, since one that this process forks meanwhile would keep the file busy.
        self.sh(&format!(
            "mkdir -p '{folder}'; cd '{folder}'; rm -f claude\n\
             cat > claude <<'END'\n#!/bin/sh\n{script}\nexec '{}' \"$@\"\nEND\nchmod +x claude",
            real.display()
        ));
    }

    #[track_caller]
    pub fn claude(&mut self, access: &str) -> String {
        self.thread_with(json!({"agent": "claude", "access": access}))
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
        self.processes("--permission-prompt-tool")
    }

    #[track_caller]
    pub fn kill_program(&self) {
        let programs = self.programs();
        assert!(!programs.is_empty());
        for program in programs {
            let _ = kill_process(program, Signal::KILL);
        }
    }

    /// Claude Code's own records of its conversations.
    pub fn session_files(&self) -> Vec<PathBuf> {
        self.sh("ls ~/.claude/projects/*/*.jsonl").lines().map(PathBuf::from).collect()
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A step that calls a tool.
pub fn call(tool: &str, input: Value) -> String {
    format!("CALL {tool} {input}")
}

/// A step that runs a command as a background task named `job`.
pub fn in_background(command: &str) -> String {
    call("Bash", json!({"command": command, "description": "job", "run_in_background": true}))
}

/// A step that gives a subagent in the background this script.
pub fn subagent(script: &str) -> String {
    call("Agent", json!({"description": "helper", "subagent_type": "general-purpose", "prompt": script}))
}

impl Drop for Rig {
    fn drop(&mut self) {
        // Claude Code writes to its home as it ends, which would bring the scratch folder back.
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
