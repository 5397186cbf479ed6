//! The Shell agent, with real processes.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use respool_agents::{Agent, AgentKind, Control, Event, Item, Outcome, Programs, Prompt, Setup, TurnInput};
use tempfile::TempDir;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use crate::{is_running, until};

struct Thread {
    folder: TempDir,
    agent: Arc<dyn Agent>,
}

struct Turn {
    controls: UnboundedSender<Control>,
    events: UnboundedReceiver<Event>,
    outcome: JoinHandle<Outcome>,
    text: String,
}

fn agent_in(folder: &Path) -> Arc<dyn Agent> {
    let thread_key = folder.display().to_string();
    AgentKind::Shell.create(Setup {
        variables: Vec::new(),
        thread_key,
        folder: folder.into(),
        programs: Programs::default(),
        tools: None,
        wake: Arc::new(|| ()),
        late_progress: Arc::new(|_, _| ()),
    })
}

impl Thread {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { agent: agent_in(folder.path()), folder }
    }

    fn start(&self, script: &str) -> Turn {
        let (controls, control_receiver) = unbounded_channel();
        let (event_sender, events) = unbounded_channel();
        let input =
            TurnInput { prompt: Some(Prompt { text: script.into(), images: Vec::new() }), ..TurnInput::default() };
        let agent = self.agent.clone();
        let outcome = tokio::spawn(async move { agent.run_turn(input, event_sender, control_receiver).await });
        Turn { controls, events, outcome, text: String::new() }
    }

    async fn output(&self, script: &str) -> String {
        let (outcome, text) = self.start(script).finish().await;
        assert_eq!(outcome, Outcome::Completed, "{text}");
        text
    }

    async fn failure(&self, script: &str) -> String {
        match self.start(script).finish().await {
            (Outcome::Failed(message), _) => message,
            other => panic!("the turn did not fail: {other:?}"),
        }
    }

    /// Waits for each file to hold a process id.
    async fn ids<const N: usize>(&self, files: [&str; N]) -> [u32; N] {
        let read = |file: &str| fs::read_to_string(self.folder.path().join(file)).ok()?.trim().parse().ok();
        until(async || files.iter().all(|file| read(file).is_some())).await;
        files.map(|file| read(file).unwrap())
    }
}

impl Turn {
    async fn receive(&mut self) -> bool {
        match self.events.recv().await {
            Some(Event::Item(_, Item::Output { text, .. })) => self.text = text,
            Some(Event::Text(_, more)) => {
                // What is added can have colours, which only the item takes apart.
                let mut item = Item::Output { text: std::mem::take(&mut self.text), styled: None };
                item.append(&more);
                if let Item::Output { text, .. } = item {
                    self.text = text;
                }
            }
            Some(other) => panic!("unexpected {other:?}"),
            None => return false,
        }
        true
    }

    async fn finish(mut self) -> (Outcome, String) {
        while self.receive().await {}
        (self.outcome.await.unwrap(), self.text)
    }
}

/// Leaves a job of each kind, each of which writes its id to the file of that name.
const JOBS: &str = r#"
    job='echo $$ > $0; exec sleep 600'
    sh -c "$job" plain &
    nohup sh -c "$job" nohup >/dev/null 2>&1 &
    (env -i sh -c "$job" bare &)
    sh -c "trap '' TERM; $job" stubborn &
    (setsid sh -c "$job" detached &)
"#;
const JOB_NAMES: [&str; 5] = ["plain", "nohup", "bare", "stubborn", "detached"];

#[tokio::test]
async fn a_script_runs_in_the_folder_with_both_streams_in_order_and_no_input() {
    let thread = Thread::new();
    let text = thread.output("echo one; echo two >&2; cat; printf '\\033[31mthrée\\033[0m'; touch made").await;
    assert_eq!(text, "one\ntwo\nthrée");
    assert!(thread.folder.path().join("made").exists());
    assert_eq!(thread.output("true").await, "");
}

#[tokio::test]
async fn output_streams_while_the_script_runs() {
    let thread = Thread::new();
    let mut turn = thread.start("echo early; until [ -e go ]; do sleep 0.01; done; echo late");
    turn.receive().await;
    assert_eq!(turn.text, "early\n");
    assert!(thread.agent.background_work().await.is_empty());
    fs::write(thread.folder.path().join("go"), "").unwrap();
    assert_eq!(turn.finish().await, (Outcome::Completed, "early\nlate\n".into()));
}

#[tokio::test]
async fn long_scripts_and_pasted_ones_run() {
    let thread = Thread::new();
    assert_eq!(thread.output("if true; then\r\n  cat <<END\r\n$((1 + 1))\r\nEND\r\nfi\r\n").await, "2\n");
    assert_eq!(thread.output(&format!("x={}\necho ${{#x}}", "a".repeat(3_000_000))).await, "3000000\n");
}

#[tokio::test]
async fn a_failure_names_its_cause() {
    let thread = Thread::new();
    assert_eq!(thread.failure("exit 3").await, "the script exited with status 3");
    assert_eq!(thread.failure("set -e; false; true").await, "the script exited with status 1");
    assert_eq!(thread.failure("kill -KILL 0").await, "the script was killed by signal 9");
    assert!(thread.failure("touch a\0b").await.contains("NUL"));
    assert!(thread.start("true\nno-such-program").finish().await.1.starts_with("bash: line 2: no-such-program"));
    fs::remove_dir(thread.folder.path()).unwrap();
    assert!(thread.failure("true").await.starts_with("could not enter the folder"));
}

#[tokio::test]
async fn huge_output_keeps_its_head_and_tail() {
    let thread = Thread::new();
    let text = thread.output("echo first; yes 日本 | head -n 15000000; echo last").await;
    assert!(text.starts_with("first\n日本\n") && text.ends_with("日本\nlast\n"));
    assert!(text.contains("\n[… 104.0 MB left out …]\n日本\n"));
    assert!(text.len() < 1_001_000 && !text.contains('\u{fffd}'));
    assert_eq!(thread.output("head -c 1000000 /dev/zero | tr '\\0' a").await, "a".repeat(1_000_000));
}

#[tokio::test]
async fn a_job_outlives_its_turn_and_can_go_on_writing() {
    let thread = Thread::new();
    let script = "(until [ -e go ]; do sleep 0.01; done; seq 200000 && echo $$ > done) & echo started";
    assert_eq!(thread.output(script).await, "started\n");
    assert_eq!(thread.agent.background_work().await.len(), 1);
    thread.output("touch go").await;
    thread.ids(["done"]).await;
    until(async || thread.agent.background_work().await.is_empty()).await;
}

#[tokio::test]
async fn stop_ends_all_of_the_turn_and_nothing_of_earlier_ones() {
    let thread = Thread::new();
    thread.output("sleep 600 & echo $! > earlier").await;
    let turn = thread.start(&format!("trap 'echo tidied' EXIT; {JOBS} echo $$ > shell; wait"));
    let (jobs, [shell, earlier]) = (thread.ids(JOB_NAMES).await, thread.ids(["shell", "earlier"]).await);
    turn.controls.send(Control::Stop).unwrap();
    let (outcome, text) = turn.finish().await;
    assert_eq!(outcome, Outcome::Stopped);
    assert!(text.ends_with("tidied\n"), "{text}");
    assert_eq!(jobs.map(is_running), [false; 5]);
    assert!(!is_running(shell) && is_running(earlier));
}

#[tokio::test]
async fn endless_output_can_be_stopped() {
    let thread = Thread::new();
    let mut turn = thread.start("yes");
    turn.receive().await;
    turn.controls = unbounded_channel().0;
    assert_eq!(turn.finish().await.0, Outcome::Stopped);
}

#[tokio::test]
async fn a_turn_stopped_before_it_starts_runs_nothing() {
    let thread = Thread::new();
    let turn = thread.start("touch made");
    turn.controls.send(Control::Stop).unwrap();
    assert_eq!(turn.finish().await.0, Outcome::Stopped);
    assert!(!thread.folder.path().join("made").exists());
}

#[tokio::test]
async fn background_work_is_listed_and_ended_for_its_own_thread_alone() {
    let (thread, other) = (Thread::new(), Thread::new());
    thread.output(JOBS).await;
    other.output("sleep 601 & echo $! > job").await;
    let (jobs, [others]) = (thread.ids(JOB_NAMES).await, other.ids(["job"]).await);
    thread.agent.leave_conversation().await;
    until(async || thread.agent.background_work().await == ["sleep 600"; 5]).await;

    thread.agent.end_background_work().await.unwrap();
    assert_eq!(jobs.map(is_running), [false; 5]);
    assert!(thread.agent.background_work().await.is_empty());
    assert!(is_running(others));
}

#[tokio::test]
async fn a_detached_job_outlives_closing_and_is_found_after_a_restart() {
    let thread = Thread::new();
    thread.output(JOBS).await;
    let jobs = thread.ids(JOB_NAMES).await;
    thread.agent.close().await;
    assert_eq!(jobs.map(is_running), [false, false, false, false, true]);
    agent_in(thread.folder.path()).end_background_work().await.unwrap();
    assert_eq!(jobs.map(is_running), [false; 5]);
}

#[tokio::test]
async fn jobs_end_when_nobody_is_left_to_end_them() {
    let thread = Thread::new();
    thread.output("trap '' TERM; sleep 600 & echo $! > job").await;
    let [job] = thread.ids(["job"]).await;
    drop(thread);
    until(async || !is_running(job)).await;
}

#[tokio::test]
async fn finished_turns_leave_no_process_behind() {
    let thread = Thread::new();
    let mut leaders = Vec::new();
    for _ in 0..30 {
        leaders.push(thread.output("read -r _ _ _ _ group _ < /proc/$$/stat; printf /proc/$group").await);
    }
    until(async || leaders.iter().all(|leader| !Path::new(leader).exists())).await;
}
