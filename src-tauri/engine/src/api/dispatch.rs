//! Finds a call's handler, and its place in line.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::calls;
use super::order::{Effect, Order};
use crate::attempts::Attempts;
use crate::back::Back;
use crate::bisect::Bisects;
use crate::changes::Commits;
use crate::history::TimeMachine;
use crate::housekeeping::Housekeeping;
use crate::model::*;
use crate::processes::Processes;
use crate::projects::Projects;
use crate::repository::GitSteps;
use crate::settings::{AgentSettings, Preferences};
use crate::ship::Ship;
use crate::slate::{Slates, check_params_size};
use crate::terminals::Terminals;
use crate::threads::Threads;
use crate::turns::Turns;
use crate::viewer::Viewer;
use crate::worktrees::Worktrees;

/// Whoever answers calls.
pub struct Handlers {
    pub agents: AgentSettings,
    pub attempts: Attempts,
    pub back: Arc<Back>,
    pub bisects: Bisects,
    pub commits: Commits,
    pub housekeeping: Arc<Housekeeping>,
    pub preferences: Preferences,
    pub processes: Arc<Processes>,
    pub projects: Arc<Projects>,
    pub ship: Ship,
    pub slates: Arc<Slates>,
    pub steps: Arc<GitSteps>,
    pub terminals: Arc<Terminals>,
    pub threads: Arc<Threads>,
    pub time_machine: Arc<TimeMachine>,
    pub turns: Arc<Turns>,
    pub viewer: Viewer,
    pub worktrees: Arc<Worktrees>,
}

pub struct Api {
    pub handlers: Arc<Handlers>,
    pub order: Arc<Order>,
}

/// The parameters that decide which calls one waits for. Their handler checks their types.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Address {
    thread_id: Option<String>,
    request_id: Option<String>,
    terminal_id: Option<String>,
    worktree: Option<bool>,
    attempts: Option<IgnoredAny>,
}

type Handler = fn(&Handlers, &RawValue, &Cancel) -> Result<Value>;

fn find(method: &str) -> Option<(Effect, Handler)> {
    macro_rules! lookup {
        ($($effect:ident $name:literal $owner:ident.$handler:ident($params:ident $(, $cancel:ident)?) -> $result:ident $(, if $fits:ident)?;)*) => {
            match method {
                $($name => Some((Effect::$effect, |handlers, params, _cancel| {
                    $($fits(params.get().len())?;)?
                    $(let $cancel = _cancel;)?
                    let result: $result = handlers.$owner.$handler(decode::<$params>(params)? $(, $cancel)?)?;
                    serde_json::to_value(result).map_err(ApiError::bug)
                })),)*
                _ => None,
            }
        };
    }
    calls!(lookup)
}

impl Api {
    /// The call takes its place in line at once, and runs to its end even if the future is dropped.
    pub fn call(&self, method: &str, params: Box<RawValue>) -> impl Future<Output = Result<Value>> + use<> {
        let unknown = || {
            let message = format!("there is no call named {method:?} in this version; docs/api.md lists the calls");
            ApiError::new(ErrorCode::UnknownMethod, message)
        };
        let running = find(method).ok_or_else(unknown).map(|(effect, handler)| {
            let Address { thread_id, request_id, terminal_id, worktree, attempts } =
                serde_json::from_str(params.get()).unwrap_or_default();
            let checks_out = effect == Effect::MayCheckOut && (worktree == Some(true) || attempts.is_some());
            // An answer waits for no other call, since a turn waits for it.
            let line =
                thread_id.or(request_id).or(terminal_id).unwrap_or(if checks_out { "checkouts" } else { "" }.into());
            let handlers = self.handlers.clone();
            self.order.run(line, effect, move |cancel| handler(&handlers, &params, cancel))
        });
        async move { running?.await }
    }
}
