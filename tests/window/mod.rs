//! Drives the real window with WebDriver, on a display of its own.
//!
//! Needs `Xvfb`, `WebKitWebDriver`, `dbus-daemon`, `dbus-monitor`, `xclip` and `xdotool`. A test that fails leaves a screenshot in `target/tmp`.

#![cfg(target_os = "linux")]

mod accessibility;
mod agents;
mod attempts;
mod bisect;
mod blame;
mod changes;
mod checkpoint_tools;
mod composer;
mod computers;
mod controls;
mod day;
mod desktop;
mod diffs;
mod edits;
mod first_run;
mod forks;
mod handing_over;
mod lifetime;
mod links;
mod locating;
mod long_output;
mod markup;
mod new_thread;
mod package;
mod palette;
mod panes;
mod processes;
mod projects;
mod queue;
mod releases;
mod requests;
mod review;
mod rewind;
mod set_up;
mod settings;
mod ship;
mod sidebar;
mod slate;
mod smoke;
mod starting;
mod sub_threads;
mod summaries;
mod system;
mod terminals;
mod threads;
mod time_machine;
mod transcript;
mod viewer;
mod warming;
mod ways_back;
mod webdriver;
mod worktrees;

use controls::*;
