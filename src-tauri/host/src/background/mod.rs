//! The host: the engine in a process of its own, for any number of clients.

mod calls;
mod clients;
mod connection;
mod desktop;
mod outbox;
#[cfg(unix)]
mod ssh_agent;
mod tunnels;

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use respool_engine::{Engine, OpenError};
use same_file::Handle;
use serde_json::json;
use tokio::runtime::Runtime;
use tokio::sync::RwLock;
use tokio::task::block_in_place;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use self::calls::StopParams;
use self::clients::Clients;
use crate::client::StartError;
use crate::place::Place;
use crate::program::{Outcome, asked_to_quit};
use crate::socket::{self, Listener};

const IDLE_LIMIT: Duration = Duration::from_secs(600);
const IDLE_LIMIT_VARIABLE: &str = "RESPOOL_HOST_IDLE_SECONDS";
const IDLE_CHECKS: u32 = 20;
/// How long another host may take to begin listening, or to end.
const TWIN_PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);
/// After a failure to accept, such as for want of file descriptors.
const PAUSE: Duration = Duration::from_secs(1);
/// How long the last messages may take to be read.
const LAST_WORDS: Duration = Duration::from_millis(300);

struct Host {
    engine: Arc<Engine>,
    clients: Arc<Clients>,
    place: Place,
    lock: Handle,
    host_id: String,
    run_id: String,
    /// Read while a call takes its place in line, and written while it is decided whether to stop.
    door: RwLock<()>,
    stopping: CancellationToken,
    #[cfg(unix)]
    ssh_agents: ssh_agent::Relay,
}

struct Started {
    host: Arc<Host>,
    listener: Listener,
}

/// Prints one line for the client that started it: `null` once a host listens, or else a [`StartError`].
pub fn run() -> Outcome {
    // Out of reach of whatever is sent to the client's terminal or group.
    #[cfg(unix)]
    let _ = rustix::process::setsid();
    let runtime = Runtime::new()?;
    // Handlers that do nothing. The agents would inherit a signal that is ignored, here or by the client.
    #[cfg(unix)]
    let _unheeded = {
        use tokio::signal::unix::{SignalKind, signal};
        runtime.block_on(async { io::Result::Ok([signal(SignalKind::hangup())?, signal(SignalKind::quit())?]) })?
    };
    respool_engine::set_own_name("Respool's host");
    if env::var_os("SSH_CLIENT").is_some() {
        respool_engine::environment::let_shell_win();
    }
    let started = start(&runtime);
    // The client may have gone, and another may come.
    let _ = writeln!(io::stdout(), "{}", json!(started.as_ref().err()));
    let Some(Started { host, mut listener }) = started? else { return Ok(()) };
    tracing::info!("the host of Respool {} has started", crate::VERSION);
    runtime.block_on(async {
        tokio::select! {
            Ok(()) = asked_to_quit() => {}
            () = host.stopping.cancelled() => {}
            () = host.accept(&mut listener) => {}
            () = host.stop_when_idle() => {}
        }
    });
    host.stopping.cancel();
    drop(listener);
    host.engine.shut_down();
    runtime.block_on(async { timeout(LAST_WORDS, host.clients.have_read_all()).await.ok() });
    tracing::info!("the host has stopped");
    runtime.shutdown_timeout(LAST_WORDS);
    // Only the end of the process frees the data directory, since work that was given up may still be writing.
    std::mem::forget(host);
    Ok(())
}

/// `None` if another host listens already.
fn start(runtime: &Runtime) -> Result<Option<Started>, StartError> {
    let data = respool_engine::data_directory()?;
    let place = Place::in_data(&data);
    let unusable = |source| OpenError::Directory { path: data.clone(), source };
    place.make().map_err(unusable)?;
    let began = Instant::now();
    let lock = loop {
        match place.lock().map_err(unusable)? {
            Some(lock) => break Handle::from_file(lock).map_err(unusable)?,
            None if runtime.block_on(socket::connect(place.socket())).is_ok() => return Ok(None),
            None if began.elapsed() > TWIN_PATIENCE => return Err(OpenError::InUse(data).into()),
            None => thread::sleep(POLL),
        }
    };
    place.note_process();
    let host_id = host_id(&place).map_err(unusable)?;
    let (clients, (news, heard)) = (Arc::new(Clients::default()), tokio::sync::mpsc::unbounded_channel());
    let listening = clients.clone();
    let engine = Engine::open(runtime.handle().clone(), move |notification| {
        if let Some(worth_telling) = desktop::news_in(&notification) {
            listening.note_activity();
            if !listening.has_window() {
                let _ = news.send(worth_telling);
            }
        }
        listening.tell_all(notification);
    })?;
    let listener = runtime.block_on(Listener::bind(place.socket())).map_err(|error| {
        engine.shut_down();
        unusable(error)
    })?;
    runtime.spawn(desktop::announce(engine.clone(), heard));
    let host = Host {
        engine,
        clients,
        host_id,
        run_id: uuid::Uuid::new_v4().to_string(),
        door: RwLock::default(),
        stopping: CancellationToken::new(),
        #[cfg(unix)]
        ssh_agents: ssh_agent::Relay::new(place.file("ssh-agent")),
        place,
        lock,
    };
    Ok(Some(Started { host: Arc::new(host), listener }))
}

/// By itself glibc keeps all that the last turns have freed.
#[allow(unsafe_code, reason = "the standard library has no way to ask for it")]
fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(keep: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

fn idle_limit() -> Duration {
    let chosen = env::var(IDLE_LIMIT_VARIABLE).ok().and_then(|seconds| seconds.parse().ok());
    chosen.map_or(IDLE_LIMIT, |seconds: u32| Duration::from_secs(seconds.max(1).into()))
}

/// Made once for a data directory.
fn host_id(place: &Place) -> io::Result<String> {
    let file = place.file("id");
    if let Some(id) = fs::read(&file).ok().and_then(|id| uuid::Uuid::try_parse_ascii(&id).ok()) {
        return Ok(id.to_string());
    }
    let id = uuid::Uuid::new_v4().to_string();
    let mut file = File::create(file)?;
    file.write_all(id.as_bytes()).and_then(|()| file.sync_all()).map(|()| id)
}

impl Host {
    async fn accept(self: &Arc<Self>, listener: &mut Listener) {
        loop {
            let taken = match timeout(idle_limit() / IDLE_CHECKS, listener.accept()).await {
                Ok(accepted) => accepted.map(|stream| drop(tokio::spawn(self.clone().serve(stream)))),
                Err(_) if self.stop_if_data_is_gone() || block_in_place(|| listener.is_in_place()) => Ok(()),
                // Without its socket nobody could reach it, nor start another.
                Err(_) => Listener::bind(self.place.socket()).await.map(|new| *listener = new),
            };
            if let Err(error) = taken {
                tracing::warn!("could not take a client: {error}");
                sleep(PAUSE).await;
            }
        }
    }

    /// What it saved from then on would be lost, or mixed into the directory that a new host makes there.
    fn stop_if_data_is_gone(&self) -> bool {
        let is_gone = !block_in_place(|| self.place.has(&self.lock));
        if is_gone {
            self.stopping.cancel();
        }
        is_gone
    }

    async fn stop_when_idle(&self) {
        let limit = idle_limit();
        loop {
            sleep(limit / IDLE_CHECKS).await;
            if self.clients.count_besides(None) > 0 || self.check_idle().await.is_err() {
                self.clients.note_activity();
            } else if self.clients.quiet_for() >= limit {
                let if_unused = StopParams { only_if_idle: true, only_if_alone: true, restart: true };
                let _ = self.stop(if_unused, None).await;
            } else {
                block_in_place(return_free_memory);
            }
        }
    }
}
