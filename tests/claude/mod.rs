//! The real Claude Code, driven through `respool serve`, against a scripted model on loopback.

#![cfg(target_os = "linux")]

mod access;
mod background;
mod changes;
mod cutting;
mod failures;
mod finding;
mod import;
mod memory;
mod options;
mod requests;
mod rig;
mod steering;
mod sub_threads;
mod turns;
