//! Cutting texts down to what is worth showing and storing.

const LINE_CHARACTERS: usize = 160;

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
