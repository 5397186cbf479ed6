//! What the model answers, whatever the API.

use serde_json::Value;

/// Words of each agent's request to compact the conversation.
const COMPACTING: [&str; 3] = ["create a detailed summary", "new anchored summary", "CONTEXT CHECKPOINT COMPACTION"];
/// How texts begin that an agent or Respool adds to the user's.
const ADDED: [&str; 3] = ["<", "[", "# AGENTS.md"];
pub const HANGING: &str = "still going";

#[derive(Default, PartialEq)]
pub struct History {
    prompts: Vec<String>,
    /// Tool calls since the newest prompt.
    pub calls: usize,
    pub model: String,
}

#[derive(Default)]
pub struct Manner {
    /// Each as `name: value`.
    pub headers: Vec<String>,
    pub tokens: Option<usize>,
    pub ending: Option<String>,
    pub is_paced: bool,
}

pub enum Answer {
    Blocks(Vec<Block>),
    Hang,
    Fail(u16),
}

pub enum Block {
    Text(String),
    Thinking(String),
    Call(Call),
}

pub enum Call {
    Run(String),
    Write { path: String, content: String },
    Named { tool: String, input: Value },
}

impl History {
    pub fn hear(&mut self, text: &str) {
        let text = text.trim();
        if text.contains("<task-notification>") {
            let later = self.script().lines().filter_map(|line| line.strip_prefix("LATER "));
            self.prompts.push(later.fold("report".into(), |script, step| format!("{script}\n{step}")));
        } else if ADDED.iter().any(|start| text.starts_with(start)) {
            return;
        } else {
            self.prompts.push(text.into());
        }
        self.calls = 0;
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.prompts.iter().map(|prompt| prompt.lines().next().unwrap_or_default())
    }

    /// `attempt` counts the requests with this history, from 1.
    pub fn answer(&self, attempt: usize) -> Answer {
        if COMPACTING.iter().any(|words| self.script().contains(words)) {
            let names: Vec<_> = self.names().take(self.prompts.len() - 1).collect();
            if names.contains(&"unsummable") {
                return Answer::Fail(400);
            }
            return Answer::Blocks(vec![Block::Text(format!("<summary>{}</summary>", names.join("+")))]);
        }
        let mut blocks = Vec::new();
        let mut made = self.calls;
        for step in self.steps() {
            let (verb, rest) = step.split_once(' ').unwrap_or((step, ""));
            let (first, second) = rest.split_once(' ').unwrap_or((rest, ""));
            let call = match verb {
                "RUN" | "WRITE" | "CALL" if made > 0 => {
                    made -= 1;
                    continue;
                }
                _ if made > 0 => continue,
                "RUN" => Call::Run(rest.into()),
                "WRITE" => Call::Write { path: first.into(), content: format!("{second}\n") },
                "CALL" => Call::Named { tool: first.into(), input: serde_json::from_str(second).unwrap() },
                "THINK" => {
                    blocks.push(Block::Thinking(rest.into()));
                    continue;
                }
                "SAY" => {
                    blocks.push(Block::Text(rest.replace("\\n", "\n")));
                    return Answer::Blocks(blocks);
                }
                "STREAM" => {
                    let line = |number: usize| format!("{number:-<98}\n\n");
                    let word = |word: usize| (0..10).map(|each| line(word * 10 + each)).collect::<String>() + " ";
                    blocks.push(Block::Text((0..rest.parse().unwrap()).map(word).collect()));
                    return Answer::Blocks(blocks);
                }
                "HANG" => return Answer::Hang,
                "FAIL" if attempt <= second.parse().unwrap_or(usize::MAX) => {
                    return Answer::Fail(first.parse().unwrap());
                }
                _ => continue,
            };
            blocks.push(Block::Call(call));
            return Answer::Blocks(blocks);
        }
        blocks.push(Block::Text(format!("done: {}", self.names().last().unwrap_or_default())));
        Answer::Blocks(blocks)
    }

    pub fn manner(&self) -> Manner {
        let steps = || self.steps().filter(|_| !COMPACTING.iter().any(|words| self.script().contains(words)));
        let all = |verb: &'static str| steps().filter_map(move |step| step.strip_prefix(verb));
        Manner {
            headers: all("HEADER ").map(|header| header.replacen(' ', ": ", 1)).collect(),
            tokens: all("TOKENS ").next().map(|count| count.parse().unwrap()),
            ending: all("END ").next().map(String::from),
            is_paced: all("STREAM ").next().is_some(),
        }
    }

    fn steps(&self) -> impl Iterator<Item = &str> {
        self.script().lines().skip(1).filter_map(|line| {
            match line.strip_prefix("ON ").and_then(|rest| rest.split_once(' ')) {
                Some((model, step)) => self.model.contains(model).then_some(step),
                None => Some(line),
            }
        })
    }

    fn script(&self) -> &str {
        self.prompts.last().map(String::as_str).unwrap_or_default()
    }
}

/// The shortest of the `offered` names that ends with `wanted`, or else `wanted` itself.
pub fn tool_name<'a>(offered: impl Iterator<Item = &'a Value>, wanted: &'a str) -> &'a str {
    offered
        .filter_map(Value::as_str)
        .filter(|name| name.ends_with(wanted))
        .min_by_key(|name| name.len())
        .unwrap_or(wanted)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(' ')
}

pub fn ends_in_call(blocks: &[Block]) -> bool {
    matches!(blocks.last(), Some(Block::Call(_)))
}

/// A count that grows with the conversation, so that a context meter has something to follow.
pub fn tokens(conversation: &Value) -> usize {
    conversation.to_string().len() / 4
}
