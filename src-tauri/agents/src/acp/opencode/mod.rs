//! OpenCode, whose process also serves an HTTP API. That has what its ACP lacks: a cut, retries, questions, and the
//! permission requests of subagents.

mod catalog;
mod events;
mod guard;
mod history;
mod http;
mod launch;
mod ordered;
mod permission;

use serde_json::{Value, json};

pub use self::catalog::{catalog, is_signed_in};
pub use self::events::Watch;
pub use self::history::{cut, import, sessions};
pub use self::http::Server;
pub use self::launch::start_guarded;
pub use self::permission::{Grants, Permission};
use crate::Image;

/// A command that OpenCode obeys and does not list.
pub const COMPACT: &str = "compact";
/// The tools that change no file, among those that ACP gives no kind.
pub const BOOKKEEPING: [&str; 5] = ["todowrite", "todoread", "question", "skill", "websearch"];

/// Images and briefings as the parts of a stored message.
pub fn parts(images: &[Image], briefings: &[String]) -> Vec<Value> {
    let image = |Image { media_type, base64 }: &Image| json!({"type": "file", "mime": media_type, "url": format!("data:{media_type};base64,{base64}")});
    let briefing = |text| json!({"type": "text", "text": text, "synthetic": true});
    images.iter().map(image).chain(briefings.iter().map(briefing)).collect()
}
