//! Cuts a turn's long items down to what shows of them until they are opened.

use respool_agents::{ApprovalState, Format, Item, ToolState};

use crate::model::{OutputLines, Shortened, TurnItem};

/// A text up to this size is not worth a call of its own.
pub const SHORT_BYTES: usize = 4000;
// The window folds output that it has whole by the same numbers, so that both look alike.
const HEAD_LINES: usize = 20;
const TAIL_LINES: usize = 100;
const MOST_WHOLE_LINES: usize = 2 * (HEAD_LINES + TAIL_LINES);
/// A longer line counts as several.
const LINE_CHARS: usize = 500;
/// Older colour codes than these have long been overruled.
const MOST_CARRIED_CODES: usize = 12;
const ESCAPE: char = '\x1b';

/// What is still being written, what waits for an answer, and all prose stay whole.
pub fn shorten(mut item: TurnItem, turn_runs: bool) -> TurnItem {
    let bytes = long_texts(&item.content).iter().map(|text| text.len()).sum();
    let is_long = |styled: &Option<String>| bytes + styled.as_ref().map_or(0, String::len) > SHORT_BYTES;
    let mut tail = None;
    match &mut item.content {
        Item::Output { text, styled } if !turn_runs && is_long(styled) => {
            let Some([first, last]) = ends(text, styled.as_deref()) else { return item };
            (*text, *styled, tail) = (first.text, first.styled, Some(last));
        }
        Item::Tool { input, output, styled, state, format, .. }
            if *state != ToolState::Running && *format != Format::Plan && is_long(styled) =>
        {
            (*input, *output, *styled) = Default::default();
        }
        Item::Approval { detail, state, format, .. }
            if *state != ApprovalState::Pending && *format != Format::Plan && is_long(&None) =>
        {
            *detail = String::new();
        }
        _ => return item,
    }
    TurnItem { shortened: Some(Shortened { bytes, tail }), ..item }
}

/// The texts that shortening can leave out.
pub fn long_texts(item: &Item) -> Vec<&str> {
    match item {
        Item::Output { text, .. } | Item::Approval { detail: text, .. } => vec![text],
        Item::Tool { input, output, .. } => vec![input, output],
        _ => Vec::new(),
    }
}

/// The first and the last lines of an output, unless it has so few that all of them show.
fn ends(text: &str, styled: Option<&str>) -> Option<[OutputLines; 2]> {
    let redrawn = (styled.is_none() && text.contains('\r')).then(|| last_frames(text));
    let shown = styled.or(redrawn.as_deref()).unwrap_or(text);
    let lines = || shown.split_inclusive('\n').flat_map(wrap);
    lines().nth(MOST_WHOLE_LINES)?;
    let head = &shown[..lines().take(HEAD_LINES).map(str::len).sum()];
    let (before, tail) = shown.split_at(shown.len() - lines().rev().take(TAIL_LINES).map(str::len).sum::<usize>());
    let with_codes = |earlier: &str, lines: &str| match styled {
        Some(_) => OutputLines { text: without_codes(lines), styled: Some(codes_in_force(earlier) + lines) },
        None => OutputLines { text: lines.into(), styled: None },
    };
    Some([with_codes("", head), with_codes(before, tail)])
}

/// Turns of earlier versions hold every frame of a line that was redrawn.
fn last_frames(text: &str) -> String {
    let lines = text.split('\n').map(|line| line.rsplit('\r').find(|frame| !frame.is_empty()).unwrap_or_default());
    lines.collect::<Vec<_>>().join("\n")
}

/// Splits a line after every [`LINE_CHARS`] characters. A colour code counts as one, and is never split.
fn wrap(line: &str) -> Vec<&str> {
    let (mut pieces, mut rest) = (Vec::new(), line);
    while !rest.is_empty() {
        let mut end = 0;
        for _ in 0..LINE_CHARS {
            let Some(next) = rest[end..].chars().next() else { break };
            end += code_at(&rest[end..]).map_or(next.len_utf8(), str::len);
        }
        let (piece, after) = if &rest[end..] == "\n" { (rest, "") } else { rest.split_at(end) };
        pieces.push(piece);
        rest = after;
    }
    pieces
}

/// The colour code that `text` begins with.
fn code_at(text: &str) -> Option<&str> {
    let after = text.strip_prefix("\x1b[")?.trim_start_matches(|c| matches!(c, '0'..='9' | ';' | ':'));
    Some(&text[..text.len() - after.strip_prefix('m')?.len()])
}

fn without_codes(styled: &str) -> String {
    let (mut plain, mut from) = (String::new(), 0);
    for (start, _) in styled.match_indices(ESCAPE) {
        plain.push_str(&styled[from..start]);
        from = start + code_at(&styled[start..]).map_or(0, str::len);
    }
    plain + &styled[from..]
}

/// The codes from the last reset on.
fn codes_in_force(styled: &str) -> String {
    let mut codes = String::new();
    for code in styled.rmatch_indices(ESCAPE).filter_map(|(at, _)| code_at(&styled[at..])).take(MOST_CARRIED_CODES) {
        codes.insert_str(0, code);
        if code["\x1b[".len()..].trim_start_matches('0').starts_with([';', 'm']) {
            break;
        }
    }
    codes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_shortened(content: Item, turn_runs: bool) -> bool {
        let whole = TurnItem::new(0, content);
        let item = shorten(whole.clone(), turn_runs);
        assert_eq!(item.shortened.is_none(), item.content == whole.content, "a change has to be marked");
        item.shortened.is_some()
    }

    #[test]
    fn only_what_is_finished_and_folded_away_is_shortened() {
        let long = || "line\n".repeat(1000);
        let approval = |format, answer| {
            let mut item = Item::approval("Run?".into(), long(), format, None);
            if let Item::Approval { state, .. } = &mut item {
                *state = answer;
            }
            item
        };
        assert!(is_shortened(approval(Format::Diff, ApprovalState::Denied), true));
        assert!(!is_shortened(approval(Format::Diff, ApprovalState::Pending), false));
        assert!(!is_shortened(approval(Format::Plan, ApprovalState::Allowed), false));

        let call = |state| {
            let (name, summary, input, styled, progress) = Default::default();
            Item::Tool { name, summary, input, format: Format::Text, output: long(), styled, state, progress }
        };
        assert!(is_shortened(call(ToolState::Failed), true));
        assert!(!is_shortened(call(ToolState::Running), true));

        assert!(!is_shortened(Item::Output { text: long(), styled: None }, true));
        assert!(!is_shortened(Item::Message { text: long(), images: Vec::new() }, false));
        assert!(!is_shortened(Item::Reply { text: long() }, false));
    }

    #[test]
    fn lines_are_counted_as_they_show() {
        let texts = |text: String| ends(&text, None).map(|ends| ends.map(|lines| lines.text));
        let full = "é".repeat(LINE_CHARS) + "\n";
        assert_eq!(texts(full.repeat(240)), None);
        assert_eq!(texts(full.repeat(241)), Some([full.repeat(20), full.repeat(100)]));
        assert_eq!(texts("é".repeat(200_001)), Some(["é".repeat(10_000), "é".repeat(49_501)]));
        assert_eq!(texts("1%\r99%\r\n".repeat(300)), Some(["99%\n".repeat(20), "99%\n".repeat(100)]));
    }
}
