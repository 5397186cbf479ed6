//! One program on a pseudo-terminal, from its start until it has ended.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use portable_pty::{ChildKiller, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::ends::{self, Ends};
use crate::model::TerminalExit;

const MOST_UNREAD_INPUT_BYTES: usize = 4_000_000;
/// How long output may lag behind the exit. A job in the background can keep it open for good.
const LINGER: Duration = Duration::from_millis(200);
/// How long the program has after a hang-up, before it is killed.
const GRACE: Duration = Duration::from_millis(1500);

pub struct Pty {
    pub process: Option<i32>,
    state: Mutex<State>,
    ended: Condvar,
    unread_input: Arc<AtomicUsize>,
}

enum State {
    Running(Control),
    /// It has been waited for, so its id may be another's, and its last output is still being read.
    Ending,
    Ended(TerminalExit),
}

struct Control {
    master: Box<dyn MasterPty + Send>,
    input: mpsc::Sender<Vec<u8>>,
    killer: Box<dyn ChildKiller + Send + Sync>,
}

pub enum NotTyped {
    Ended,
    Full,
}

impl Pty {
    /// `print` gets all output, and `exited` is called after the last of it. Both run on threads of their own.
    pub fn start(
        command: CommandBuilder,
        size: PtySize,
        mut print: impl FnMut(&[u8]) + Send + 'static,
        exited: impl FnOnce() + Send + 'static,
    ) -> io::Result<Arc<Self>> {
        let pair = native_pty_system().openpty(size).map_err(io::Error::other)?;
        let Ends { mut reader, mut writer, hold } = ends::of(&*pair.master)?;
        let mut child = pair.slave.spawn_command(command).map_err(io::Error::other)?;
        let ((input, typed), (reading, has_read_all)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel::<()>());
        let pty = Arc::new(Self {
            process: child.process_id().map(u32::cast_signed),
            state: Mutex::new(State::Running(Control { master: pair.master, input, killer: child.clone_killer() })),
            ended: Condvar::new(),
            unread_input: Arc::default(),
        });
        let read = move || {
            let (mut buffer, _reading) = (vec![0; 64 << 10], reading);
            loop {
                match reader.read(&mut buffer) {
                    Ok(count @ 1..) => print(&buffer[..count]),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => return,
                }
            }
        };
        let unread = pty.unread_input.clone();
        let write = move || {
            for bytes in typed {
                // It fails only once nothing reads the terminal any more.
                let _ = writer.write_all(&bytes);
                unread.fetch_sub(bytes.len(), Ordering::SeqCst);
            }
        };
        let this = pty.clone();
        let wait = move || {
            let status = child.wait().ok();
            let control = std::mem::replace(&mut *this.state.lock(), State::Ending);
            let _ = has_read_all.recv_timeout(LINGER);
            drop((control, hold));
            let signal = status.as_ref().and_then(|status| status.signal()).map(String::from);
            let code = status.filter(|_| signal.is_none()).map(|status| status.exit_code());
            *this.state.lock() = State::Ended(TerminalExit { code, signal });
            this.ended.notify_all();
            exited();
        };
        let named = || thread::Builder::new().name("terminal".into());
        let started = named().spawn(wait).and_then(|_| named().spawn(read)).and_then(|_| named().spawn(write));
        started.inspect_err(|_| pty.hang_up()).map(|_| pty)
    }

    /// Does not wait for the program to read it.
    pub fn type_in(&self, bytes: Vec<u8>) -> Result<(), NotTyped> {
        let State::Running(Control { input, .. }) = &*self.state.lock() else { return Err(NotTyped::Ended) };
        if self.unread_input.load(Ordering::SeqCst) + bytes.len() > MOST_UNREAD_INPUT_BYTES {
            return Err(NotTyped::Full);
        }
        self.unread_input.fetch_add(bytes.len(), Ordering::SeqCst);
        input.send(bytes).map_err(|_| NotTyped::Ended)
    }

    pub fn resize(&self, size: PtySize) -> io::Result<()> {
        let State::Running(Control { master, .. }) = &*self.state.lock() else { return Ok(()) };
        master.resize(size).map_err(io::Error::other)
    }

    /// The leader of the processes that get what is typed.
    pub fn foreground(&self) -> Option<i32> {
        let State::Running(control) = &*self.state.lock() else { return None };
        control.foreground()
    }

    pub fn exit(&self) -> Option<TerminalExit> {
        if let State::Ended(exit) = &*self.state.lock() { Some(exit.clone()) } else { None }
    }

    /// `None` if it still runs then.
    pub fn wait(&self, patience: Duration) -> Option<TerminalExit> {
        self.ended.wait_while_for(&mut self.state.lock(), |state| !matches!(state, State::Ended(_)), patience);
        self.exit()
    }

    /// As closing a terminal's window does. What has detached itself, as with `nohup`, goes on.
    pub fn hang_up(&self) {
        self.signal(false);
    }

    /// Returns once the program has gone, or has been killed.
    pub fn end(&self) {
        self.hang_up();
        if self.wait(GRACE).is_none() {
            self.signal(true);
            self.wait(GRACE);
        }
    }

    fn signal(&self, kill: bool) {
        let State::Running(control) = &mut *self.state.lock() else { return };
        // Each fails only if they have gone already.
        #[cfg(unix)]
        for group in
            [control.foreground(), self.process].into_iter().flatten().filter_map(rustix::process::Pid::from_raw)
        {
            use rustix::process::{Signal, kill_process_group};
            let _ = kill_process_group(group, if kill { Signal::KILL } else { Signal::HUP });
        }
        if kill || cfg!(windows) {
            let _ = control.killer.kill();
        }
    }
}

impl Control {
    #[cfg(unix)]
    fn foreground(&self) -> Option<i32> {
        self.master.process_group_leader()
    }

    /// Windows has no such thing.
    #[cfg(windows)]
    fn foreground(&self) -> Option<i32> {
        None
    }
}
