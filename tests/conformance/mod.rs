//! What holds for every agent, run against each real program and the scripted model.

#![cfg(target_os = "linux")]

mod access;
mod apart;
mod authorship;
mod bad_endings;
mod composing;
mod cutting;
mod drafts;
mod environment;
mod forks;
mod moving;
mod servers;
mod smoke;
mod steps;
mod tools;
mod turns;
mod usage;
mod warming;

pub use bad_endings::BadEndings;
