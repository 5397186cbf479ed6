//! `respool mcp`, which joins an agent to the [server](super::server).
//!
//! It has two plain threads and no runtime, because each of Codex's tool calls waits for a round trip through it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::{env, thread};

use super::server::{GREETING_BYTES, GREETING_TIMEOUT, PORT, SECRET, WELCOME};

/// Returns when either side closes.
pub fn bridge() -> Result<(), String> {
    let (Some(port), Ok(secret)) = (env::var(PORT).ok().and_then(|port| port.parse().ok()), env::var(SECRET)) else {
        return Err("this command is for Respool's agents, which start it by themselves".into());
    };
    join(port, &secret)
        .map_err(|error| format!("Respool did not take this call ({error}); send the thread a new prompt"))
}

fn join(port: u16, secret: &str) -> io::Result<()> {
    let mut to_engine = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    to_engine.set_nodelay(true)?;
    to_engine.write_all(format!("{secret}\n").as_bytes())?;
    let (mut from_engine, mut answer) = (BufReader::new(to_engine.try_clone()?), String::new());
    to_engine.set_read_timeout(Some(GREETING_TIMEOUT))?;
    from_engine.by_ref().take(GREETING_BYTES).read_line(&mut answer)?;
    to_engine.set_read_timeout(None)?;
    if answer != WELCOME {
        return Err(io::Error::other(answer.trim_end()));
    }
    thread::Builder::new().spawn(move || {
        let asked = pass_on(&mut io::stdin(), &mut to_engine);
        // After the input's end, the answers to what was asked are still to come.
        to_engine.shutdown(if asked.is_ok() { Shutdown::Write } else { Shutdown::Both })
    })?;
    pass_on(&mut from_engine, &mut io::stdout()).map(drop)
}

/// With the types hidden, the copy does not splice, which would lock the agent's pipe while it waits.
fn pass_on(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<u64> {
    io::copy(from, to)
}
