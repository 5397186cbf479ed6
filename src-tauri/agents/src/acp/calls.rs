//! Tool calls, each pieced together from its updates and worded for people.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::json::{list, string};
use crate::{Format, Item, ItemId, ToolState, text};

const FIELDS: [&str; 7] = ["title", "kind", "status", "locations", "content", "rawInput", "rawOutput"];
const FILE_FIELDS: [&str; 3] = ["filePath", "file_path", "path"];
/// The fields that say most about a call, best first.
const SUMMARY_FIELDS: [&str; 5] = ["command", "pattern", "url", "query", "description"];

pub struct Calls {
    folder: PathBuf,
    calls: HashMap<String, Call>,
    /// Diffs that came another way, maybe before their calls. They are better than what the updates hold.
    edits: HashMap<String, Edit>,
}

#[derive(Default)]
pub struct Call {
    /// The latest value of each of the [`FIELDS`].
    fields: Value,
    /// Its first title, which for OpenCode is the tool's name.
    first_title: String,
    /// Kept, since a later update's content replaces the diff with the result.
    edit: Option<Edit>,
    is_denied: bool,
}

#[derive(Clone)]
pub struct Edit {
    /// As the agent named them.
    pub files: Vec<String>,
    pub diff: String,
}

impl Calls {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), calls: HashMap::new(), edits: HashMap::new() }
    }

    pub fn get(&self, id: &str) -> Option<&Call> {
        self.calls.get(id)
    }

    pub fn any_running(&self) -> bool {
        self.calls.values().any(|call| call.state() == ToolState::Running)
    }

    pub fn set_edit(&mut self, id: &str, edit: Edit) {
        self.edits.insert(id.into(), edit);
    }

    pub fn deny(&mut self, id: &str) {
        self.calls.get_mut(id).into_iter().for_each(|call| call.is_denied = true);
    }

    /// Unless the call `may_end`, its status stays as it was.
    pub fn update(&mut self, id: &str, update: &Value, may_end: bool) -> (ItemId, Item) {
        let call = self.calls.entry(id.into()).or_default();
        for field in FIELDS.into_iter().filter(|&field| !update[field].is_null() && (may_end || field != "status")) {
            call.fields[field] = update[field].clone();
        }
        if call.first_title.is_empty() {
            call.first_title = string(&update["title"]).into();
        }
        if let Some(edit) = self.edits.get(id).cloned().or_else(|| Edit::of(&update["content"], &self.folder)) {
            call.edit = Some(edit);
        }
        (item_id(id), call.item(&self.folder))
    }
}

impl Call {
    pub fn kind(&self) -> &str {
        string(&self.fields["kind"])
    }

    pub fn title(&self) -> &str {
        string(&self.fields["title"])
    }

    /// The files that it is about, as the agent named them.
    pub fn files(&self) -> Vec<String> {
        if let Some(edit) = &self.edit {
            return edit.files.clone();
        }
        let located = list(&self.fields["locations"]).iter().filter_map(|location| location["path"].as_str());
        let files: Vec<String> = located.map(String::from).collect();
        if files.is_empty() { self.argument(&FILE_FIELDS).map(String::from).into_iter().collect() } else { files }
    }

    /// Exactly what it runs or changes, as far as the agent says.
    pub fn input(&self, folder: &Path) -> (String, Format) {
        if let Some(edit) = &self.edit {
            return (edit.diff.clone(), Format::Diff);
        }
        let (arguments, file) =
            (&self.fields["rawInput"], self.argument(&FILE_FIELDS).filter(|_| self.kind() == "edit"));
        if let (Some(file), Some(new)) = (file, self.argument(&["newString", "content"])) {
            return (text::diff(text::relative(file, folder), self.argument(&["oldString"]), Some(new)), Format::Diff);
        }
        let command = self.argument(&["command"]).filter(|_| self.kind() == "execute");
        let input = command.map_or_else(|| text::fields(arguments), String::from);
        (if input.is_empty() { self.title().into() } else { input }, Format::Text)
    }

    pub fn summary(&self, folder: &Path) -> String {
        let files = self.files();
        if matches!(self.kind(), "edit" | "read" | "delete" | "move") && !files.is_empty() {
            return relative_names(&files, folder);
        }
        self.argument(&SUMMARY_FIELDS).unwrap_or(self.title()).into()
    }

    fn item(&self, folder: &Path) -> Item {
        let (input, format) = self.input(folder);
        let (name, summary) = (self.name(), self.summary(folder));
        Item::Tool {
            name,
            summary,
            input,
            format,
            output: self.output(),
            state: self.state(),
            styled: None,
            progress: Vec::new(),
        }
    }

    fn name(&self) -> String {
        let name = match self.kind() {
            "execute" => "Run",
            "edit" => "Edit",
            "read" => "Read",
            "delete" => "Delete",
            "move" => "Move",
            "search" => "Search",
            "fetch" => "Fetch",
            _ if self.first_title.is_empty() || self.first_title.contains(char::is_whitespace) => "Tool",
            _ => &self.first_title,
        };
        name.into()
    }

    fn output(&self) -> String {
        let blocks = list(&self.fields["content"]).iter().filter(|entry| entry["type"] == "content");
        let blocks: Vec<_> = blocks.map(|entry| content_text(&entry["content"])).collect();
        match &self.fields["rawOutput"] {
            _ if !blocks.is_empty() => blocks.join("\n"),
            raw if raw["stdout"].is_string() => [&raw["stdout"], &raw["stderr"]].map(string).concat(),
            raw => text::fields(raw),
        }
    }

    fn state(&self) -> ToolState {
        let raw = &self.fields["rawOutput"];
        let exit = raw["exitCode"].as_i64().or(raw["metadata"]["exit"].as_i64());
        match string(&self.fields["status"]) {
            "completed" if exit.unwrap_or(0) == 0 && !self.is_denied => ToolState::Done,
            "completed" | "failed" => ToolState::Failed,
            _ => ToolState::Running,
        }
    }

    fn argument(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.fields["rawInput"][name].as_str())
    }
}

impl Edit {
    /// From the diff blocks of a call's content, if it has any.
    fn of(content: &Value, folder: &Path) -> Option<Self> {
        let mut edit = Self { files: Vec::new(), diff: String::new() };
        for block in list(content).iter().filter(|block| block["type"] == "diff") {
            let file = string(&block["path"]);
            let (old, new) = match (block["oldText"].as_str(), string(&block["newText"])) {
                // Cursor leaves the remains of a diff's heading in a new file's texts.
                (Some("-- /dev/null"), new) if new.starts_with("++ ") => {
                    (None, new.split_once('\n').map_or("", |(_, rest)| rest))
                }
                texts => texts,
            };
            edit.diff += &text::diff(text::relative(file, folder), old, Some(new));
            edit.files.push(file.into());
        }
        (!edit.files.is_empty()).then_some(edit)
    }
}

pub fn item_id(call: &str) -> ItemId {
    ItemId(format!("call-{call}"))
}

pub fn relative_names(files: &[String], folder: &Path) -> String {
    files.iter().map(|file| text::relative(file, folder)).collect::<Vec<_>>().join(", ")
}

/// A content block in words.
pub fn content_text(block: &Value) -> String {
    match string(&block["type"]) {
        "text" => string(&block["text"]).into(),
        "resource" => string(&block["resource"]["text"]).into(),
        "resource_link" => string(&block["uri"]).into(),
        kind @ ("image" | "audio") => format!("[{kind}]"),
        _ => String::new(),
    }
}
