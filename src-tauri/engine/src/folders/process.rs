//! Runs a program of the user's to its end, or ends it along with whatever it started.

use std::io::{self, Read};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::model::Cancel;

const POLL: Duration = Duration::from_millis(20);
/// How long a program has to tidy up, as git removes its lock files, before it is killed.
const GRACE: Duration = Duration::from_millis(700);

/// The same after an interrupt, for a hook that has put the user's edits aside.
const INTERRUPT_GRACE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Interrupt,
    Ask,
    Kill,
}

/// Which of the two outputs it is from, and the bytes. None is the end of that output.
type Chunk = (usize, Vec<u8>);

/// `None` if it was cancelled. `watch` is shown its errors' output as that comes.
pub fn run(mut command: Command, cancel: &Cancel, mut watch: impl FnMut(&[u8])) -> io::Result<Option<Output>> {
    if cancel.is_cancelled() {
        return Ok(None);
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (sender, chunks) = mpsc::channel();
    child.stdout.take().map(|stdout| forward(0, stdout, sender.clone())).transpose()?;
    child.stderr.take().map(|stderr| forward(1, stderr, sender)).transpose()?;

    let (mut outputs, mut ended, mut exited) = ([Vec::new(), Vec::new()], [false, false], None);
    let mut pause = Duration::from_micros(100);
    while !cancel.is_cancelled() {
        match chunks.recv_timeout(POLL) {
            Ok((output, bytes)) => {
                ended[output] = bytes.is_empty();
                if output == 1 {
                    watch(&bytes);
                }
                outputs[output].extend(bytes);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(pause);
                pause = POLL.min(pause * 2);
            }
        }
        if let Some(status) = if ended[0] { child.try_wait()? } else { None } {
            // A job that a hook left in the background keeps the errors' output open, so its end may never come.
            let has_waited = exited.get_or_insert_with(Instant::now).elapsed() > GRACE;
            if ended[1] || status.success() || has_waited {
                let [stdout, stderr] = outputs;
                return Ok(Some(Output { status, stdout, stderr }));
            }
        }
    }
    if exited.is_some() {
        return Ok(None);
    }
    // As Ctrl+C first, since that is what hooks are written to tidy up after.
    for (signal, patience) in [(Ending::Interrupt, INTERRUPT_GRACE), (Ending::Ask, GRACE)] {
        signal_all(&child, signal);
        let deadline = Instant::now() + patience;
        while chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok()
            && Instant::now() < deadline
        {}
    }
    // Before it is waited for, so that its id cannot have passed to another process.
    signal_all(&child, Ending::Kill);
    child.wait().map(|_| None)
}

/// Goes on reading when nobody listens any more, so that a job in the background is not ended by a closed pipe.
fn forward(output: usize, mut pipe: impl Read + Send + 'static, chunks: Sender<Chunk>) -> io::Result<()> {
    let read = move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            let length = match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.unwrap_or(0),
            };
            let _ = chunks.send((output, buffer[..length].to_vec()));
            if length == 0 {
                return;
            }
        }
    };
    thread::Builder::new().spawn(read).map(drop)
}

#[cfg(unix)]
fn signal_all(child: &Child, ending: Ending) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let signal = match ending {
        Ending::Interrupt => Signal::INT,
        Ending::Ask => Signal::TERM,
        Ending::Kill => Signal::KILL,
    };
    // It fails only if they have all gone already.
    let _ = kill_process_group(Pid::from_child(child), signal);
}

#[cfg(windows)]
fn signal_all(child: &Child, ending: Ending) {
    let mut taskkill = respool_checkpoints::os::command("taskkill");
    // It fails only if they have all gone already.
    let _ =
        taskkill.args(["/T", "/PID", &child.id().to_string()]).args((ending == Ending::Kill).then_some("/F")).output();
}
