//! Stopping, closing and dropping, with programs that hang for longer than any test waits.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use respool_agents::{
    Agent, AgentKind, Anchor, Control, Outcome, Position, Programs, Prompt, Setup, TurnInput, run_alone,
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use crate::{is_running, until};

const STAND_INS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/processes");
/// Set in the process that runs a test's body.
const INSIDE: &str = "RESPOOL_TEST_INSIDE";
const WITH_PROGRAMS: [AgentKind; 5] =
    [AgentKind::Claude, AgentKind::Codex, AgentKind::OpenCode, AgentKind::Cursor, AgentKind::Acp];
/// Each protocol's agent, with what is in the line that carries its prompt.
const PROMPTS: [(AgentKind, &str); 3] =
    [(AgentKind::Claude, "\"role\""), (AgentKind::Codex, "turn/start"), (AgentKind::Cursor, "session/prompt")];

/// Declares tests that each run in a process of their own, since the PATH and the login shell come from its environment.
macro_rules! isolated_tests {
    ($(async fn $name:ident() $body:block)*) => {$(
        #[tokio::test]
        async fn $name() {
            if env::var_os(INSIDE).is_none() {
                return run_isolated(concat!("limits::", stringify!($name)));
            }
            tokio::time::timeout(Duration::from_secs(85), async $body).await.expect("gave up waiting");
        }
    )*};
}

fn run_isolated(test: &str) {
    let home = TempDir::new().unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", test])
        .env_clear()
        .envs([(INSIDE, "1"), ("PATH", &format!("{STAND_INS}:/usr/bin:/bin")), ("SHELL", &stand_in())])
        .env("HOME", home.path())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
}

fn stand_in() -> String {
    format!("{STAND_INS}/stand-in.sh")
}

fn hanging_file() -> PathBuf {
    env::home_dir().unwrap().join("hanging")
}

/// The processes of every stand-in that has begun to hang.
fn hanging() -> Vec<u32> {
    fs::read_to_string(hanging_file()).unwrap_or_default().split_whitespace().map(|id| id.parse().unwrap()).collect()
}

fn all_have_ended() -> bool {
    !hanging().into_iter().any(is_running)
}

/// Runs `work` until a stand-in hangs.
async fn until_it_hangs<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    let _ = fs::remove_file(hanging_file());
    let work = tokio::spawn(work);
    until(async || !hanging().is_empty() || work.is_finished()).await;
    assert!(!work.is_finished(), "it did not hang");
    work
}

async fn check_dropping<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) {
    until_it_hangs(work).await.abort();
    until(async || all_have_ended()).await;
}

struct Thread {
    folder: TempDir,
    programs: Programs,
    agent: Arc<dyn Agent>,
}

impl Thread {
    /// Its program hangs at the first line that holds `hang_at`.
    fn new(kind: AgentKind, hang_at: &str) -> Self {
        let (folder, programs) = (TempDir::new().unwrap(), Programs::default());
        fs::write(folder.path().join("hang-at"), hang_at).unwrap();
        programs.set_command(kind, Some("stand-in.sh".into()));
        let agent = kind.create(Setup {
            variables: Vec::new(),
            thread_key: folder.path().display().to_string(),
            folder: folder.path().into(),
            programs: programs.clone(),
            tools: None,
            wake: Arc::new(|| ()),
            late_progress: Arc::new(|_, _| ()),
        });
        Self { folder, programs, agent }
    }

    async fn hanging_turn(&self, position: Option<Value>) -> (UnboundedSender<Control>, JoinHandle<Outcome>) {
        let ((controls, controlled), agent) = (unbounded_channel(), self.agent.clone());
        let input = TurnInput { position: position.map(Position), ..input() };
        (controls, until_it_hangs(async move { agent.run_turn(input, unbounded_channel().0, controlled).await }).await)
    }

    async fn check_stop(&self, position: Option<Value>) {
        let (controls, turn) = self.hanging_turn(position).await;
        controls.send(Control::Stop).unwrap();
        assert_eq!(turn.await.unwrap(), Outcome::Stopped);
        assert!(all_have_ended());
        assert!(self.agent.background_work().await.is_empty());
    }

    fn cut(&self) -> impl Future<Output = bool> + use<> {
        let (agent, anchor) = (self.agent.clone(), Anchor(json!({"conversation": "t", "turn": "1", "session": "s"})));
        async move { agent.cut(&anchor).await.is_ok() }
    }
}

/// The prompt is for the Shell, which runs it.
fn input() -> TurnInput {
    TurnInput { prompt: Some(Prompt { text: "stand-in.sh".into(), images: Vec::new() }), ..TurnInput::default() }
}

isolated_tests! {
    async fn stop_ends_a_login_shell_that_hangs() {
        for kind in WITH_PROGRAMS {
            let thread = Thread::new(kind, "");
            thread.programs.set_command(kind, Some("not-on-the-path".into()));
            let (controls, turn) = thread.hanging_turn(None).await;
            let shell = hanging();
            controls.send(Control::Stop).unwrap();
            assert_eq!(turn.await.unwrap(), Outcome::Stopped);
            until(async || all_have_ended()).await;
            assert_eq!(hanging(), shell, "the search went on to another shell");
        }
    }

    async fn stop_ends_a_program_that_never_greets() {
        for kind in WITH_PROGRAMS {
            Thread::new(kind, "initialize").check_stop(None).await;
        }
    }

    async fn stop_ends_a_program_that_hangs_while_it_opens_a_conversation() {
        Thread::new(AgentKind::Claude, "apply_flag_settings").check_stop(Some(json!({"resume": "s"}))).await;
        Thread::new(AgentKind::Codex, "thread/resume").check_stop(Some(json!({"id": "t"}))).await;
        Thread::new(AgentKind::Codex, "account/read").check_stop(None).await;
        Thread::new(AgentKind::Cursor, "session/load").check_stop(Some(json!({"session": "s"}))).await;
    }

    async fn stop_ends_a_program_that_ignores_the_interrupt_and_term() {
        for (kind, prompt) in PROMPTS {
            Thread::new(kind, prompt).check_stop(None).await;
        }
    }

    async fn a_turn_that_runs_alone_can_be_stopped_or_dropped() {
        for (kind, prompt) in PROMPTS.into_iter().chain([(AgentKind::Shell, "")]) {
            let thread = Thread::new(kind, prompt);
            let run = |stops| {
                let agent = thread.agent.clone();
                async move { run_alone(&*agent, input(), stops, |_| {}).await.0 }
            };
            let (stop, stops) = unbounded_channel();
            let turn = until_it_hangs(run(stops)).await;
            stop.send(Control::Stop).unwrap();
            assert_eq!(turn.await.unwrap(), Outcome::Stopped);
            assert!(all_have_ended());
            check_dropping(run(unbounded_channel().1)).await;
        }
    }

    async fn closing_and_ending_background_work_do_not_wait_for_a_turn() {
        for (kind, prompt) in PROMPTS {
            let thread = Thread::new(kind, prompt);
            let (_controls, turn) = thread.hanging_turn(None).await;
            thread.agent.end_background_work().await.unwrap();
            assert!(all_have_ended());
            assert!(matches!(turn.await.unwrap(), Outcome::Failed(_)));

            let (_controls, turn) = thread.hanging_turn(None).await;
            thread.agent.close().await;
            assert!(!is_running(hanging()[0]));
            assert_eq!(turn.await.unwrap(), Outcome::Stopped);
            assert!(all_have_ended());
        }
    }

    async fn a_cut_that_is_dropped_or_closed_leaves_no_process() {
        for (kind, hang_at) in [(AgentKind::Codex, "thread/fork"), (AgentKind::OpenCode, "initialize")] {
            let thread = Thread::new(kind, hang_at);
            check_dropping(thread.cut()).await;

            let cut = until_it_hangs(thread.cut()).await;
            thread.agent.close().await;
            assert!(!cut.await.unwrap());
            until(async || all_have_ended()).await;
        }
    }

    async fn a_question_about_an_agent_that_is_dropped_leaves_no_process() {
        async fn ask(kind: AgentKind, question: &str, programs: &Programs, folder: &Path) {
            match question {
                "health" => drop(kind.health(programs).await),
                "catalog" => drop(kind.catalog(programs, folder).await),
                "sessions" => drop(kind.sessions(programs, folder, &[]).await),
                _ => drop(kind.import(programs, folder, "s").await),
            }
        }
        for kind in WITH_PROGRAMS {
            let questions = ["health", "catalog", "sessions", "import"];
            for question in questions.into_iter().take(if kind.facts().can_import { 4 } else { 2 }) {
                let Thread { folder, programs, .. } = Thread::new(kind, "initialize");
                check_dropping(async move { ask(kind, question, &programs, folder.path()).await }).await;
            }
        }
    }
}
