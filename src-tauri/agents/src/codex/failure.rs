//! Words the errors that Codex meets on its way to the model.

use serde_json::Value;

use super::{NAME, SIGN_IN};
use crate::json::string;
use crate::{Outcome, text};

pub fn signed_out() -> Outcome {
    Outcome::Failed(format!("{NAME} is not signed in; {SIGN_IN}, then send again"))
}

/// Why a turn failed, and the way out.
pub fn explain(error: &Value) -> Outcome {
    let kind = string(&error["codexErrorInfo"]);
    let is_limit = kind.ends_with("LimitExceeded") || status(error) == Some(429);
    let way_out = match (kind, status(error)) {
        _ if is_about_sign_in(error) => &format!("{SIGN_IN} or check your provider's key, then send again"),
        ("contextWindowExceeded", _) => "send /compact, or rewind to an earlier reply",
        ("modelNotFound", _) | (_, Some(404)) => "pick another model, then send again",
        ("usageLimitExceeded" | "rateLimitExceeded", _) | (_, Some(429)) => {
            "you are at a usage limit, so wait for it to reset or pick another model, then send again"
        }
        (kind, _) if kind.ends_with("SpendLimitExceeded") => "raise the spending limit, then send again",
        ("serverOverloaded" | "internalServerError", _) | (_, Some(500..)) => "wait a little, then send again",
        _ if error["message"].as_str().is_some_and(|message| message.contains("environment variable")) => {
            "export it in your shell's startup file, then read the environment again in Settings"
        }
        _ => "send a message to go on",
    };
    let why = format!("{NAME} could not finish: {}; {way_out}", message(&error["message"]));
    if is_limit { Outcome::Limited(why) } else { Outcome::Failed(why) }
}

/// For an error after which Codex tries again.
pub fn retrying(error: &Value) -> String {
    let progress = string(&error["message"]).trim_start_matches("Reconnecting...").trim();
    let cause = error["additionalDetails"].is_string().then(|| format!(": {}", message(&error["additionalDetails"])));
    let hint = if is_about_sign_in(error) { format!(" If you are signed out, {SIGN_IN}.") } else { String::new() };
    format!("Retrying ({progress}){}.{hint}", cause.unwrap_or_default())
}

pub fn is_about_sign_in(error: &Value) -> bool {
    error["codexErrorInfo"] == "unauthorized" || status(error) == Some(401)
}

/// An older Codex gives some only in words.
fn status(error: &Value) -> Option<u64> {
    let coded = || error["codexErrorInfo"].as_object()?.values().next()?["httpStatusCode"].as_u64();
    coded().or_else(|| string(&error["message"]).strip_prefix("unexpected status ")?.get(..3)?.parse().ok())
}

/// Codex passes some of a provider's errors on as the JSON that they came in.
fn message(message: &Value) -> String {
    let body: Value = serde_json::from_str(string(message)).unwrap_or_default();
    let message = body["error"]["message"].as_str().or(body["detail"].as_str()).or(message.as_str());
    text::clip(message.unwrap_or("it gave no reason").trim().trim_end_matches('.'), 2000)
}
