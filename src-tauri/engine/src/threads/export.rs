//! A thread as a Markdown document.

use respool_agents::{ApprovalState, Format, Item};

use super::Threads;
use crate::db;
use crate::model::*;

impl Threads {
    pub fn export(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Export> {
        let thread = self.db.thread(&thread_id)?;
        let turns = self.db.read(|db| db::turns::page(db, thread.tip.as_ref(), thread.turn_count))?;
        let mut blocks = vec![
            format!("# {}", plain(&thread.title)),
            format!("{} in {}", thread.agent.facts().name, plain(&thread.folder)),
        ];
        for turn in turns {
            let sender = turn.sender.map(|sender| format!(", from {}", plain(&sender.title))).unwrap_or_default();
            blocks.extend([format!("## Turn {}{sender}", turn.number), prompt(&turn.prompt, turn.images.len())]);
            blocks.extend(turn.items.into_iter().filter_map(|item| describe(item.content)));
            let why = turn.error.map(|error| format!(": {}", plain(&error))).unwrap_or_default();
            blocks.extend(match turn.status {
                TurnStatus::Completed => None,
                TurnStatus::Running => Some("*Still running*".into()),
                TurnStatus::Stopped => Some(format!("*Stopped*{why}")),
                TurnStatus::Failed => Some(format!("*Failed*{why}")),
            });
        }
        Ok(Export { markdown: blocks.join("\n\n") + "\n" })
    }
}

fn describe(item: Item) -> Option<String> {
    match item {
        Item::Reply { text } | Item::Approval { format: Format::Plan, detail: text, .. } => Some(close_fence(text)),
        Item::Output { text, .. } => (!text.is_empty()).then(|| fenced(&text)),
        Item::Tool { name, summary, .. } => Some(format!("- **{}** {}", plain(&name), plain(&summary))),
        Item::Approval { title, state: ApprovalState::Denied, .. } => Some(format!("*Denied*: {}", plain(&title))),
        Item::Questions { questions, answers, .. } => {
            let answer = |index: usize| answers.get(index).map_or("No answer".into(), |picks| plain(&picks.join(", ")));
            let asked = questions
                .iter()
                .enumerate()
                .map(|(index, asked)| format!("- {} {}", plain(&asked.text), answer(index)));
            Some(asked.collect::<Vec<_>>().join("\n"))
        }
        Item::Message { text, images } => Some(prompt(&text, images.len())),
        Item::Notice { text } => Some(format!("*Note*: {}", plain(&text))),
        Item::Thinking { .. } | Item::Approval { .. } => None,
    }
}

/// Fenced, since a prompt is shown as it was typed, and quoted, to tell it from a reply.
fn prompt(text: &str, images: usize) -> String {
    let images = "\n*(an image)*".repeat(images);
    (fenced(text) + &images)
        .replace("\r\n", "\n")
        .split(['\n', '\r'])
        .map(|line| format!("> {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A reply that was stopped inside a code block must not take the later turns into it.
fn close_fence(reply: String) -> String {
    let mut open: Option<&str> = None;
    for line in reply.lines() {
        let Some(mark) = ['`', '~'].into_iter().find(|&mark| line.starts_with(&mark.to_string().repeat(3))) else {
            continue;
        };
        let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        open = match open {
            None => (mark == '~' || !rest.contains(mark)).then_some(fence),
            Some(opened) => (!fence.starts_with(opened) || !rest.trim().is_empty()).then_some(opened),
        };
    }
    open.map(|fence| format!("{reply}\n{fence}")).unwrap_or(reply)
}

fn fenced(text: &str) -> String {
    let longest_run = text.split(|char| char != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end())
}

/// One line, in which nothing is markup.
fn plain(text: &str) -> String {
    let mut line = String::new();
    for char in text.trim().chars() {
        if r"\`*_[]<>#&~|".contains(char) {
            line.push('\\');
        }
        line.push(if char.is_control() { ' ' } else { char });
    }
    line
}

#[test]
fn no_reply_or_prompt_reaches_into_what_follows() {
    assert_eq!(close_fence("````md\n```\nhalf".into()), "````md\n```\nhalf\n````");
    assert_eq!(close_fence("```a```\n~~~\nwhole\n~~~".into()), "```a```\n~~~\nwhole\n~~~");
    assert_eq!(prompt("a\r# b\r\nc", 0), "> ```\n> a\n> # b\n> c\n> ```");
}
