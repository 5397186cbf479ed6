//! A private X display, and the programs that run on it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use respool_test_support::{Scratch, wait_for, wait_until};
use rustix::process::{Pid, Signal, kill_process_group};

/// A process with a group of its own, which ends when this is dropped.
pub struct Program(pub Child);

impl Program {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::null()).process_group(0).spawn().unwrap())
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Not SIGKILL: Xvfb has a socket to remove.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::TERM);
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    display: String,
    _server: Program,
}

impl Desktop {
    pub fn start(scratch: &Scratch) -> Self {
        let mut command = scratch.command("Xvfb");
        // With `-displayfd` it picks a free display, and prints its number once it is ready. It complains of
        // each display that is taken.
        command.args(["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Program::start(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start; it comes in the package xvfb");
        Self { display: format!(":{}", number.trim()), _server: server }
    }

    pub fn command(&self, scratch: &Scratch, program: &str) -> Command {
        let mut command = scratch.command(program);
        command.envs([
            ("DISPLAY", self.display.as_str()),
            // Otherwise GTK starts a session bus, and services on it, that outlive the test.
            ("DBUS_SESSION_BUS_ADDRESS", "disabled:"),
            ("NO_AT_BRIDGE", "1"),
            ("GSETTINGS_BACKEND", "memory"),
        ]);
        // A test may have a bus of its own.
        command.envs(&scratch.env);
        command
    }

    /// What `xdotool` prints, if it succeeds.
    pub fn xdotool(&self, scratch: &Scratch, arguments: &[&str]) -> Option<String> {
        let output = self.command(scratch, "xdotool").args(arguments).output().unwrap();
        assert_ne!(output.status.code(), Some(127), "xdotool is not installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// The id of the window with exactly this title.
    pub fn window(&self, scratch: &Scratch, title: &str) -> Option<String> {
        self.xdotool(scratch, &["search", "--onlyvisible", "--name", &format!("^{title}$")])
    }

    /// Presses a key in a native dialog until it closes, since GTK gives no sign of being ready for one.
    pub fn answer(&self, scratch: &Scratch, title: &str, key: &str) {
        let id = wait_for(title, || self.window(scratch, title));
        wait_until("the dialog to close", || {
            self.xdotool(scratch, &["windowfocus", &id, "key", key, "sleep", "0.5"]);
            self.window(scratch, title).is_none()
        });
    }

    /// There is no window manager to do it.
    pub fn focus_window(&self, scratch: &Scratch) {
        self.on_main_window(scratch, &["windowfocus", "--sync"]);
    }

    /// Gives Respool's window to a command of `xdotool`.
    pub fn on_main_window(&self, scratch: &Scratch, command: &[&str]) {
        let search = ["search", "--onlyvisible", "--name", r"^Respool( \([0-9]+ waiting\))?$"];
        wait_for(&format!("xdotool {command:?}"), || self.xdotool(scratch, &[&search, command].concat()));
    }

    /// Puts a PNG on the clipboard, for as long as the returned program runs.
    pub fn copy_image(&self, scratch: &Scratch, png: &Path) -> Program {
        self.copy(scratch, "image/png", png)
    }

    pub fn copy(&self, scratch: &Scratch, kind: &str, file: &Path) -> Program {
        let xclip = |arguments: &[&str]| {
            let mut command = self.command(scratch, "xclip");
            command.args(["-selection", "clipboard", "-target"]).args(arguments).stderr(Stdio::null());
            command
        };
        let owner = Program::start(&mut xclip(&[kind, "-quiet", file.to_str().unwrap()]));
        let content = fs::read(file).unwrap();
        wait_until("xclip to hold the file", || xclip(&[kind, "-out"]).output().unwrap().stdout == content);
        owner
    }

    /// Empty if nothing has been copied.
    pub fn clipboard(&self, scratch: &Scratch) -> String {
        let output = self.command(scratch, "xclip").args(["-selection", "clipboard", "-out"]).output().unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Types `folder` into the native folder picker, and waits for the picker to close.
    pub fn pick_folder(&self, scratch: &Scratch, folder: &Path) {
        let xdotool = |arguments: &[&str]| self.xdotool(scratch, arguments);
        let picker = || self.window(scratch, "Open a folder");
        let id = wait_for("the folder picker", picker);
        let folder = folder.to_str().unwrap();
        // GTK gives no sign of being ready for the next key, so the whole sequence is repeated until it takes.
        wait_for("the folder picker to close", || {
            // Open is disabled while the picker shows Recent, hence Home first.
            xdotool(&["windowfocus", &id, "key", "alt+Home", "sleep", "0.5", "key", "ctrl+l", "sleep", "0.5"]);
            xdotool(&["key", "ctrl+a", "type", folder]);
            xdotool(&["sleep", "0.5", "key", "Delete", "Return"]);
            (0..20).any(|_| xdotool(&["sleep", "0.2"]).is_some() && picker().is_none()).then_some(())
        });
    }
}
