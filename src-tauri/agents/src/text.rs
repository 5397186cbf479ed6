//! Shaping texts for a turn's items.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use similar::TextDiff;

const LINE_CHARACTERS: usize = 160;
/// Past this, a diff is still right, and only longer than it need be.
const DIFF_PATIENCE: Duration = Duration::from_millis(50);

/// The first line that is not blank, shortened, with an ellipsis if there was more.
pub fn one_line(text: &str) -> String {
    let text = text.trim();
    let line: String = text.lines().next().unwrap_or_default().chars().take(LINE_CHARACTERS).collect();
    if line.len() < text.len() { format!("{} …", line.trim_end()) } else { line }
}

/// `text` if it fits in `bytes`, and otherwise its head and tail.
pub fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(bytes / 2), text.ceil_char_boundary(text.len() - bytes / 2));
    with_gap(&text[..head], (tail - head) as u64, &text[tail..])
}

/// Joins a text's head and tail with a line that says how much lay between them.
pub fn with_gap(head: &str, left_out: u64, tail: &str) -> String {
    let size = match left_out {
        0..10_000 => format!("{left_out} bytes"),
        10_000..1_000_000 => format!("{} kB", left_out / 1000),
        _ => format!("{:.1} MB", left_out as f64 / 1e6),
    };
    format!("{}\n[… {size} left out …]\n{tail}", head.strip_suffix('\n').unwrap_or(head))
}

/// `file` from `folder`, if it is inside.
pub fn relative<'a>(file: &'a str, folder: &Path) -> &'a str {
    Path::new(file).strip_prefix(folder).ok().and_then(Path::to_str).unwrap_or(file)
}

/// A unified diff of one file. `None` stands for no file.
pub fn diff(file: &str, old: Option<&str>, new: Option<&str>) -> String {
    let name = |text: Option<&str>| if text.is_some() { file } else { "/dev/null" };
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(old.unwrap_or(""), new.unwrap_or(""));
    format!("--- {}\n+++ {}\n{}", name(old), name(new), diff.unified_diff().missing_newline_hint(false))
}

/// A tool's arguments, a line each.
pub fn fields(input: &Value) -> String {
    let Some(fields) = input.as_object() else { return plain(input) };
    fields.iter().map(|(name, value)| format!("{name}: {}", plain(value))).collect::<Vec<_>>().join("\n")
}

/// A string as it is, nothing for null, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => format!("{other:#}"),
    }
}
