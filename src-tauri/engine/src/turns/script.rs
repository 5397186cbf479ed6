//! Runs a shell script that is no turn, within a time limit.

use std::time::Duration;

use respool_agents::{Agent, Item, Outcome, Prompt, TurnInput, clip};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::Agents;
use crate::model::Cancel;

const OUTPUT_BYTES: usize = 16_000;
const OUTPUT_PAUSE: Duration = Duration::from_millis(200);

pub struct Ran {
    pub outcome: Outcome,
    /// Whether it was the time limit that stopped it.
    pub timed_out: bool,
    pub output: String,
}

impl Agents {
    /// `show` is given the output so far, five times a second at most. It may block.
    pub fn run_script(
        &self,
        shell: &dyn Agent,
        script: &str,
        seconds: u32,
        cancel: &Cancel,
        show: impl Fn(&str) + Sync,
    ) -> Ran {
        let (runtime, stop, ended) = (&self.runtime, cancel.child_token(), Cancel::new());
        let at_the_limit = stop.clone();
        let timer = runtime.spawn(async move {
            sleep(Duration::from_secs(seconds.into())).await;
            at_the_limit.cancel();
        });
        let input =
            TurnInput { prompt: Some(Prompt { text: script.into(), images: Vec::new() }), ..TurnInput::default() };
        let (printing, mut printed) = watch::channel(String::new());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while runtime.block_on(printed.changed()).is_ok() {
                    let text = printed.borrow_and_update().clone();
                    show(&text);
                    let _ = runtime.block_on(async { timeout(OUTPUT_PAUSE, ended.cancelled()).await });
                }
            });
            let print = move |items: &[Item]| drop(printing.send_replace(printed_in(items)));
            let (outcome, items) = self.run_alone(shell, input, &stop, print);
            timer.abort();
            ended.cancel();
            let timed_out = matches!(outcome, Outcome::Stopped) && !cancel.is_cancelled();
            Ran { outcome, timed_out, output: printed_in(&items) }
        })
    }
}

fn printed_in(items: &[Item]) -> String {
    let text =
        items.iter().find_map(|item| if let Item::Output { text, .. } = item { Some(text.as_str()) } else { None });
    clip(text.unwrap_or_default(), OUTPUT_BYTES)
}
