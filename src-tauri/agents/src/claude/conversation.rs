//! What a [`Position`] and an [`Anchor`] hold for Claude Code, and how the program is started at one.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{AgentError, Anchor, Position};

/// How many of a session's newest messages a [`Trail`] remembers.
const TRAIL_LENGTH: usize = 6;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Conversation {
    /// Go on with this session.
    Resume(String),
    /// Copy a session up to here. Claude Code saves a copy only once it is prompted, so a cut is just this recipe.
    Fork(Trail),
}

/// The messages that lead up to an anchor, newest first.
///
/// Claude Code reports a message before it saves it, so after a crash the newest may be missing, or with them the
/// whole session. The older ones, and one of the session that this one was copied from, are what is left to go on from.
#[derive(Default, Serialize, Deserialize)]
pub struct Trail(Vec<Point>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Point {
    session: String,
    message: String,
}

/// The position of a copy that ends at `anchor`.
pub fn cut(anchor: &Anchor) -> Result<Position, AgentError> {
    Ok(Position(json!(Conversation::Fork(anchor.read()?))))
}

impl Trail {
    /// Adds the conversation's newest message, unless it is known.
    pub fn reach(&mut self, session: &str, message: &str) -> Option<(Position, Anchor)> {
        let point = Point { session: session.into(), message: message.into() };
        if self.0.first() == Some(&point) {
            return None;
        }
        let source = self.0.iter().find(|point| point.session != session).cloned();
        self.0.retain(|point| point.session == session);
        self.0.insert(0, point);
        self.0.truncate(TRAIL_LENGTH);
        self.0.extend(source);
        self.end()
    }

    /// Takes back the newest message if it is this one, and another of its session is left.
    pub fn retract(&mut self, message: &str) -> Option<(Position, Anchor)> {
        let [newest, before, ..] = self.0.as_slice() else { return None };
        if newest.message != message || newest.session != before.session {
            return None;
        }
        self.0.remove(0);
        self.end()
    }

    fn end(&self) -> Option<(Position, Anchor)> {
        Some((Position(json!(Conversation::Resume(self.0.first()?.session.clone()))), Anchor(json!(self))))
    }
}

/// Where to start the program: first where the host asks, and if that is gone, at the nearest place before it.
pub struct Start {
    resume: Option<String>,
    pub trail: Trail,
    stepped_back: bool,
}

impl Start {
    pub fn new(position: Option<&Position>, anchor: Option<&Anchor>) -> Result<Self, AgentError> {
        let (resume, trail) = match position.map(Position::read).transpose()? {
            None => (None, None),
            Some(Conversation::Resume(session)) => (Some(session), anchor.map(Anchor::read).transpose()?),
            Some(Conversation::Fork(trail)) => (None, Some(trail)),
        };
        Ok(Self { resume, trail: trail.unwrap_or_default(), stepped_back: false })
    }

    pub fn arguments(&self) -> Vec<String> {
        // New for each attempt, since one that failed may have used its id up.
        let id = uuid::Uuid::new_v4().to_string();
        let arguments: &[&str] = match (&self.resume, self.trail.0.first()) {
            (Some(session), _) => &["--resume", session],
            (None, Some(Point { session, message })) => {
                &["--resume", session, "--resume-session-at", message, "--fork-session", "--session-id", &id]
            }
            (None, None) => &["--session-id", &id],
        };
        arguments.iter().map(|&argument| argument.into()).collect()
    }

    /// Moves to the place before, if `failure` says that this one is gone.
    pub fn step_back(&mut self, failure: &str) -> bool {
        let points = &mut self.trail.0;
        let Some(session) = self.resume.take().or_else(|| Some(points.first()?.session.clone())) else { return false };
        if failure.contains("No conversation found") {
            points.retain(|point| point.session != session);
        } else if failure.contains("No message found") && !points.is_empty() {
            points.remove(0);
        } else {
            return false;
        }
        self.stepped_back = true;
        true
    }

    /// What the user should know about what the model has forgotten.
    pub fn loss(&self) -> Option<&'static str> {
        self.stepped_back.then_some(if self.trail.0.is_empty() {
            "Claude Code no longer has this conversation, so it began a new one. It does not remember the turns above."
        } else {
            "Claude Code no longer has the end of this conversation, so it went on from an earlier point. It may not \
             remember the latest turns above."
        })
    }
}
