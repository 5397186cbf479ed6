//! Wording what goes wrong between Claude Code and the model.

use super::wire::{Retry, Summary};
use crate::{Outcome, text};

pub const SIGN_IN: &str = "run `claude` in a terminal and sign in";
const FAILURE_BYTES: usize = 2000;

pub struct Failure {
    /// The program's name for it, if it gave one.
    pub kind: Option<String>,
    pub text: String,
}

impl Failure {
    pub fn of(summary: Summary) -> Self {
        let text = summary.errors.into_iter().reduce(|all, error| all + "; " + &error).or(summary.result);
        Self { kind: None, text: text.unwrap_or_else(|| "it gave no reason".into()) }
    }

    pub fn is_sign_in(&self) -> bool {
        self.kind.as_deref() == Some("authentication_failed")
    }

    pub fn outcome(&self) -> Outcome {
        match self.kind.as_deref() {
            Some("rate_limit" | "billing_error") => Outcome::Limited(self.message()),
            _ => Outcome::Failed(self.message()),
        }
    }

    fn message(&self) -> String {
        let text = text::clip(self.text.trim().trim_end_matches('.'), FAILURE_BYTES);
        match self.kind.as_deref() {
            _ if self.is_sign_in() => format!("Claude Code is not signed in ({text}); {SIGN_IN}, then send again"),
            Some("rate_limit") => {
                format!("Claude Code has reached a usage limit ({text}); wait or pick another model, then send again")
            }
            Some("billing_error") => {
                format!("Claude Code's account cannot pay for this ({text}); check its billing, then send again")
            }
            _ => format!("Claude Code could not finish: {text}; send a message to go on from here"),
        }
    }
}

pub fn retrying(retry: &Retry) -> String {
    let cause = match retry.error_status {
        None => "The model could not be reached".into(),
        Some(401 | 403) => format!("Claude Code's sign-in was refused (to renew it, stop the turn, {SIGN_IN})"),
        Some(429) => "The model's rate limit was reached".into(),
        Some(529) => "The model is overloaded".into(),
        Some(status) => format!("The model's service answered with error {status}"),
    };
    let wait = match (retry.retry_delay_ms / 1000.0).ceil() as u64 {
        seconds @ ..120 => format!("{seconds} s"),
        seconds => format!("{} min", seconds.div_ceil(60)),
    };
    format!("{cause}. Retry {} of {}, after {wait}.", retry.attempt, retry.max_retries)
}
