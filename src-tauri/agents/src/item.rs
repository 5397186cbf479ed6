use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::terminal;

const PROGRESS_LINES: usize = 100;
/// The last line of a subagent's progress.
pub(crate) const FINISHED: &str = "Finished";
pub(crate) const FAILED: &str = "Failed";
pub(crate) const STOPPED: &str = "Stopped";

/// Names an item within its turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(pub String);

/// One piece of what an agent did in a turn. Adapters cut long texts down, and say so in the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Item {
    /// A reply, in Markdown.
    Reply { text: String },
    /// A reply that is a program's output, to be shown as it is.
    Output {
        text: String,
        /// The same with the terminal's codes for its colours, if it has any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        styled: Option<String>,
    },
    Thinking {
        text: String,
        /// Whether it is a note on the work's progress that is meant for the user, and so not to be folded away.
        #[serde(default, rename = "isNote", skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        is_note: bool,
    },
    /// `summary` is one line, such as the command or the path. `format` is that of `input`; `output` is plain text.
    Tool {
        name: String,
        summary: String,
        input: String,
        format: Format,
        output: String,
        /// `output` with the terminal's codes for its colours, if it has any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        styled: Option<String>,
        state: ToolState,
        /// For a built-in subagent, the latest of its steps, a line each.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        progress: Vec<String>,
    },
    /// `title` is the question, and `detail` shows exactly what would run or change.
    ///
    /// `always` is set if it can be allowed for good, and says what that covers and for how long.
    Approval {
        title: String,
        detail: String,
        format: Format,
        always: Option<String>,
        /// Set if it can be allowed for the whole project, and says what that covers.
        #[serde(default, rename = "forProject", skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        for_project: Option<String>,
        /// Why the agent itself holds this to be dangerous, or which of the user's settings make it ask.
        #[serde(default)]
        warning: Option<String>,
        state: ApprovalState,
    },
    /// The state is `allowed` once they are answered, and `denied` if they are skipped.
    Questions {
        questions: Vec<Question>,
        /// For each question, the labels picked or the words typed.
        answers: Vec<Vec<String>>,
        state: ApprovalState,
    },
    /// What the user steered into the turn. `images` are ids for `image/read`.
    Message { text: String, images: Vec<String> },
    /// A word from Respool or the agent's program, not from the model.
    Notice { text: String },
}

impl Item {
    /// A pending one.
    pub fn approval(title: String, detail: String, format: Format, always: Option<String>) -> Self {
        Self::Approval {
            title,
            detail,
            format,
            always,
            for_project: None,
            warning: None,
            state: ApprovalState::Pending,
        }
    }

    /// Pending ones.
    pub(crate) fn questions(questions: Vec<Question>) -> Self {
        Self::Questions { questions, answers: Vec::new(), state: ApprovalState::Pending }
    }

    pub(crate) fn with_warning(mut self, words: Option<String>) -> Self {
        if let Self::Approval { warning, .. } = &mut self {
            *warning = words;
        }
        self
    }

    pub(crate) fn for_project(mut self, covers: Option<String>) -> Self {
        if let Self::Approval { for_project, .. } = &mut self {
            *for_project = covers;
        }
        self
    }

    /// Does nothing to an item that is not streamed.
    pub fn append(&mut self, more: &str) {
        match self {
            Self::Reply { text } | Self::Thinking { text, .. } => text.push_str(more),
            Self::Output { text, styled } => terminal::draw(text, styled, more),
            _ => {}
        }
    }

    /// Does nothing to an item that is no call.
    pub fn add_progress(&mut self, line: String) {
        if let Self::Tool { progress, .. } = self {
            progress.push(line);
            progress.drain(..progress.len().saturating_sub(PROGRESS_LINES));
        }
    }

    /// For a call whose subagent is being ended. Returns `false` if its progress already says how it ended.
    pub fn stop_subagent(&mut self) -> bool {
        let is_at_work = matches!(self, Self::Tool { progress, .. }
            if progress.last().is_some_and(|line| ![FINISHED, FAILED, STOPPED].contains(&line.as_str())));
        if is_at_work {
            self.add_progress(STOPPED.into());
        }
        is_at_work
    }

    /// A call keeps its progress.
    pub fn replace(&mut self, mut newer: Self) {
        if let (Self::Tool { progress: kept, .. }, Self::Tool { progress, .. }) = (&mut *self, &mut newer)
            && progress.is_empty()
        {
            *progress = std::mem::take(kept);
        }
        *self = newer;
    }

    /// For a stored call, which can no longer be running.
    pub(crate) fn interrupted_if_running(mut self) -> Self {
        if let Self::Tool { state: state @ ToolState::Running, .. } = &mut self {
            *state = ToolState::Interrupted;
        }
        self
    }

    /// For a request that the agent no longer waits on.
    pub(crate) fn withdrawn(mut self) -> Self {
        if let Self::Approval { state, .. } | Self::Questions { state, .. } = &mut self {
            *state = ApprovalState::Withdrawn;
        }
        self
    }
}

/// A turn's items in the order in which they first came.
#[derive(Default)]
pub struct ItemList {
    pub items: Vec<Item>,
    places: HashMap<ItemId, usize>,
}

impl ItemList {
    /// Adds the item, or replaces the one with this id.
    pub fn put(&mut self, id: ItemId, item: Item) {
        let place = *self.places.entry(id).or_insert(self.items.len());
        match self.items.get_mut(place) {
            Some(earlier) => earlier.replace(item),
            None => self.items.push(item),
        }
    }

    pub fn append(&mut self, id: &ItemId, more: &str) {
        self.places.get(id).into_iter().for_each(|&place| self.items[place].append(more));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ToolState {
    Running,
    Done,
    Failed,
    /// The turn ended first.
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ApprovalState {
    Pending,
    Allowed,
    AllowedAlways,
    Denied,
    /// The agent stopped waiting for an answer.
    Withdrawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Text,
    /// A unified diff.
    Diff,
    /// A plan for review, in Markdown.
    Plan,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub text: String,
    pub choices: Vec<Choice>,
    /// Whether several choices can be picked.
    pub multiple: bool,
    /// Whether the user can type an answer instead.
    pub takes_text: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub label: String,
    pub description: String,
}
