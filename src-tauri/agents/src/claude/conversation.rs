//! What a [`Position`] and an [`Anchor`] hold for Claude Code, and how the program is started at one.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{AgentError, Anchor, Position};

/// How many of a session's newest messages a [`Trail`] remembers.
const TRAIL_LENGTH: usize = 6;
/// How the id of each session that Respool starts ends, since nothing else tells its copies from the user's sessions.
const OWN_MARK: &str = "7e590001";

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

/// The position of a copy that ends where `trail` does.
pub fn copy_of(trail: Trail) -> Position {
    Position(json!(Conversation::Fork(trail)))
}

/// Whether `id` names a session that was started outside Respool.
pub fn is_foreign_session(id: &str) -> bool {
    uuid::Uuid::try_parse(id).is_ok() && !id.ends_with(OWN_MARK)
}

impl Trail {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn anchor(&self) -> Anchor {
        Anchor(json!(self))
    }

    /// Adds the conversation's newest message, unless it is known, and returns the position that goes on from it.
    pub fn reach(&mut self, session: &str, message: &str) -> Option<Position> {
        let point = Point { session: session.into(), message: message.into() };
        if self.0.first() == Some(&point) {
            return None;
        }
        let source = self.0.iter().find(|point| point.session != session).cloned();
        self.0.retain(|point| point.session == session);
        self.0.insert(0, point);
        self.0.truncate(TRAIL_LENGTH);
        self.0.extend(source);
        Some(Position(json!(Conversation::Resume(session.into()))))
    }

    /// For a turn's start. Past a copy's first turn, going back to its source would lose more than a retelling does.
    pub fn forget_source(&mut self) {
        if let Some(newest) = self.0.first().cloned() {
            self.0.retain(|point| point.session == newest.session);
        }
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

    /// The session to load, the messages to go on from (newest first), and whether it is to go on in place.
    pub fn source(&self) -> Option<(String, Vec<String>, bool)> {
        let session = self
            .trail
            .0
            .first()
            .map(|point| &point.session)
            .filter(|&newest| self.resume.iter().all(|own| own == newest))?;
        let messages = self.trail.0.iter().filter(|point| point.session == *session).map(|point| point.message.clone());
        Some((session.clone(), messages.collect(), self.resume.is_some()))
    }

    /// `file` stands in for the session's own.
    pub fn arguments(&self, must_copy: bool, file: Option<&Path>) -> Vec<String> {
        let file = file.map(Path::to_string_lossy);
        // New for each attempt, since one that failed may have used its id up.
        let mut id = uuid::Uuid::new_v4().to_string();
        id.replace_range(id.len() - OWN_MARK.len().., OWN_MARK);
        let arguments: &[&str] = match (self.resume.as_ref().filter(|_| !must_copy), self.trail.0.first()) {
            (Some(session), _) => &["--resume", session],
            (None, Some(Point { session, message })) => &[
                "--resume",
                file.as_deref().unwrap_or(session),
                "--resume-session-at",
                message,
                "--fork-session",
                "--session-id",
                &id,
            ],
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

    /// Whether the conversation is there, but without its end.
    pub fn has_lost_the_end(&self) -> bool {
        self.stepped_back && !self.trail.is_empty()
    }
}
