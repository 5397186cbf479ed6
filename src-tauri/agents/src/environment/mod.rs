//! The variables that the user's programs run with: those that Respool inherited, and those of the login shell.
//!
//! Like the environment of a process, there is one for the whole program. It is the inherited one until the engine has
//! called [`read`].

#[cfg(unix)]
mod login;
mod startup;

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::RwLock;
use tokio::sync::Mutex;

pub(crate) use self::startup::StartupFiles;

/// They describe the shell that was asked and its terminal, and would be wrong anywhere else.
const SHELLS_OWN: [&str; 7] = ["PWD", "OLDPWD", "SHLVL", "_", "GPG_TTY", "LINES", "COLUMNS"];

pub const SSH_AGENT: &str = "SSH_AUTH_SOCK";

/// What programs are given as the way to the user's ssh-agent, whatever was inherited.
static SSH_AGENT_RELAY: OnceLock<PathBuf> = OnceLock::new();
static SHELL_WINS: AtomicBool = AtomicBool::new(false);
static LATEST: RwLock<Option<Arc<Environment>>> = RwLock::new(None);
/// Held while the shell is asked.
static READING: Mutex<()> = Mutex::const_new(());

type Variables = BTreeMap<OsString, OsString>;

#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// What differs from the inherited variables.
    pub added: Variables,
    /// The program that was asked. Windows gives every program the user's whole environment, so there is none there.
    pub shell: Option<PathBuf>,
    /// Why the shell's variables may be missing, and the way out.
    pub problem: Option<String>,
    /// The socket of the ssh-agent that the shell names, with symlinks resolved.
    pub ssh_agent: Option<PathBuf>,
    /// As they were when the shell was asked.
    pub(crate) startup_files: Option<StartupFiles>,
    /// Whether `added` is from a reading that went well, this one or an earlier.
    is_whole: bool,
}

impl Environment {
    pub(crate) async fn of_login_shell() -> Self {
        let startup_files = Some(StartupFiles::now().await);
        let earlier = current();
        #[cfg(unix)]
        let (shell, (variables, problem)) =
            (Some(login::shell()), login::variables(earlier.is_whole.then_some(&earlier.added)).await);
        #[cfg(windows)]
        let (shell, variables, problem) = (None, Variables::new(), None::<String>);
        let ssh_agent =
            tokio::fs::canonicalize(variables.get(OsStr::new(SSH_AGENT)).cloned().unwrap_or_default()).await.ok();
        let is_whole = earlier.is_whole || problem.is_none();
        Self { added: added(variables), shell, ssh_agent, is_whole, problem, startup_files }
    }

    pub fn names_from_shell(&self) -> impl Iterator<Item = &OsString> {
        self.added.keys().filter(|name| *name != SSH_AGENT || SSH_AGENT_RELAY.get().is_none())
    }

    fn with_ssh_agent_relay(mut self) -> Arc<Self> {
        self.added.extend(SSH_AGENT_RELAY.get().map(|relay| (SSH_AGENT.into(), relay.into())));
        Arc::new(self)
    }

    pub fn variable(&self, name: &str) -> Option<OsString> {
        self.added.get(OsStr::new(name)).cloned().or_else(|| env::var_os(name))
    }
}

/// Asks the login shell, and keeps its answer for every program that is started from then on.
///
/// Unless a reading is under way, this one counts as begun before it is first polled, so that nothing slips past it.
pub fn read() -> impl Future<Output = Arc<Environment>> {
    let begun = READING.try_lock().ok();
    async {
        let _reading = match begun {
            Some(reading) => reading,
            None => READING.lock().await,
        };
        let environment = Environment::of_login_shell().await;
        environment.problem.iter().for_each(|problem| tracing::warn!("{problem}"));
        LATEST.write().insert(environment.with_ssh_agent_relay()).clone()
    }
}

/// For a process whose own variables are only what the shell set for one command, once. Call it before [`read`].
pub fn let_shell_win() {
    SHELL_WINS.store(true, Ordering::SeqCst);
}

/// Has programs look for the ssh-agent at `socket` from now on.
pub fn relay_ssh_agent(socket: PathBuf) {
    let mut latest = LATEST.write();
    SSH_AGENT_RELAY.get_or_init(|| socket);
    *latest = latest.take().map(|environment| Arc::unwrap_or_clone(environment).with_ssh_agent_relay());
}

/// Waits for the first reading, if it is under way. A later one keeps nobody waiting.
pub async fn settled() -> Arc<Environment> {
    if !is_settled() {
        drop(READING.lock().await);
    }
    current()
}

pub fn is_settled() -> bool {
    LATEST.read().is_some() || READING.try_lock().is_ok()
}

pub fn current() -> Arc<Environment> {
    LATEST.read().clone().unwrap_or_default()
}

/// What a program that is started now would find.
pub fn variable(name: &str) -> Option<OsString> {
    current().variable(name)
}

pub fn text(name: &str) -> Option<String> {
    variable(name)?.into_string().ok()
}

/// The folders in their order, each once.
pub(crate) fn join_path(folders: impl IntoIterator<Item = PathBuf>) -> OsString {
    let mut kept = Vec::new();
    for folder in folders {
        if !folder.as_os_str().is_empty() && !kept.contains(&folder) && env::join_paths([&folder]).is_ok() {
            kept.push(folder);
        }
    }
    env::join_paths(kept).unwrap_or_default()
}

/// What Respool inherited wins, since the user may have started it so on purpose.
fn added(mut variables: Variables) -> Variables {
    let path = variables.remove(OsStr::new("PATH"));
    let shell_wins = SHELL_WINS.load(Ordering::SeqCst);
    let is_news = |name: &OsStr, value: &OsStr| env::var_os(name).is_none_or(|own| shell_wins && own != value);
    variables.retain(|name, value| is_news(name, value) && !SHELLS_OWN.iter().any(|own| name == own));
    if let Some(path) = path {
        let inherited = env::var_os("PATH").unwrap_or_default();
        variables.insert("PATH".into(), join_path(env::split_paths(&path).chain(env::split_paths(&inherited))));
    }
    variables
}
