//! The client's side: starting a host, the commands that talk to one, and calls over any stream.

mod attach;
mod commands;
mod connection;
mod start;

pub use self::attach::attach;
pub use self::commands::{ask_to_give_way, status, stop};
pub use self::connection::{CallError, Connection, Ending};
pub use self::start::{StartError, make_sure_of_host, reach};
