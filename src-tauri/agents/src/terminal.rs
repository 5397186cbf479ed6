//! What a program prints, as a terminal would leave it: in its colours, and with only the last frame of a redrawn line.

use anstyle_parse::state::{State, state_change};
use encoding_rs::{Decoder, UTF_8};

const ESCAPE: char = '\x1b';
const ERASE_LINE: &str = "\x1b[2K";
pub const RESET: &str = "\x1b[0m";
/// For one code, and for the codes that make up a style.
const MOST_CODE_BYTES: usize = 200;

/// Leaves a stream of bytes with no codes but colours and [`ERASE_LINE`], none of them split. [`draw`] takes the result.
pub struct Filter {
    decoder: Decoder,
    state: State,
    /// What has come of the code that is open.
    code: String,
    /// The codes since the last reset. `None` until there has been one.
    style: Option<String>,
    /// Whether the cursor is back at the start of a line that has not been written over yet.
    has_returned: bool,
}

impl Filter {
    pub fn new() -> Self {
        let (code, style, has_returned) = Default::default();
        Self { decoder: UTF_8.new_decoder_without_bom_handling(), state: State::Ground, code, style, has_returned }
    }

    pub fn convert(&mut self, bytes: &[u8], last: bool) -> String {
        let mut decoded = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut decoded, last);
        let mut kept = String::new();
        for character in decoded.chars() {
            match character {
                '\n' => {
                    // A code that is never closed must not swallow the rest of the output.
                    self.state = State::Ground;
                    self.code.clear();
                    kept.push_str(if std::mem::take(&mut self.has_returned) { "\r\n" } else { "\n" });
                }
                _ if self.state != State::Ground || character == ESCAPE => self.read_code(character, &mut kept),
                '\r' => self.has_returned = true,
                _ => {
                    if std::mem::take(&mut self.has_returned) {
                        self.erase(&mut kept);
                    }
                    kept.push(character);
                }
            }
        }
        kept
    }

    fn read_code(&mut self, character: char, kept: &mut String) {
        if !character.is_ascii() {
            return;
        }
        if character == ESCAPE {
            self.code.clear();
        }
        self.code.extend(Some(character).filter(|_| self.code.len() < MOST_CODE_BYTES));
        self.state = match state_change(self.state, character as u8) {
            (State::Anywhere, _) => self.state,
            (next, _) => next,
        };
        if self.state != State::Ground {
            return;
        }
        let code = std::mem::take(&mut self.code);
        let numbers = code.strip_prefix("\x1b[").and_then(|rest| rest.strip_suffix(character));
        let Some(numbers) = numbers.filter(|numbers| numbers.bytes().all(|byte| matches!(byte, b'0'..=b';'))) else {
            return;
        };
        match (numbers, character) {
            (_, 'm') => self.colour(numbers, &code, kept),
            ("" | "0" | "1", 'G') => self.has_returned = true,
            // What follows is written beside the line's start, and not over it.
            (_, 'C' | 'G') if std::mem::take(&mut self.has_returned) => kept.push(' '),
            ("2", 'K') => self.erase(kept),
            ("" | "0", 'K') if std::mem::take(&mut self.has_returned) => self.erase(kept),
            _ => {}
        }
    }

    fn colour(&mut self, numbers: &str, code: &str, kept: &mut String) {
        let style = self.style.get_or_insert_default();
        if matches!(numbers.split(';').next(), Some("" | "0" | "00")) {
            style.clear();
        }
        if numbers.bytes().any(|byte| byte != b'0') {
            style.push_str(code);
        }
        while style.len() > MOST_CODE_BYTES {
            style.drain(..style.find('m').map_or(style.len(), |end| end + 1));
        }
        kept.push_str(code);
    }

    /// The line's codes go with it, so the style is given again.
    fn erase(&self, kept: &mut String) {
        kept.push_str(ERASE_LINE);
        kept.extend(self.style.iter().flat_map(|style| [RESET, style]));
    }
}

/// Adds what a [`Filter`] has left to `text`, and to `styled`, which is the same with its colours once there are any.
pub fn draw(text: &mut String, styled: &mut Option<String>, mut filtered: &str) {
    while !filtered.is_empty() {
        let length = if filtered.starts_with(ERASE_LINE) {
            for drawn in styled.iter_mut().chain([&mut *text]) {
                drawn.truncate(drawn.rfind('\n').map_or(0, |end| end + 1));
            }
            ERASE_LINE.len()
        } else if filtered.starts_with(ESCAPE) {
            let length = filtered.find('m').map_or(filtered.len(), |end| end + 1);
            styled.get_or_insert_with(|| text.clone()).push_str(&filtered[..length]);
            length
        } else {
            let length = filtered.find(ESCAPE).unwrap_or(filtered.len());
            styled.iter_mut().chain([&mut *text]).for_each(|drawn| drawn.push_str(&filtered[..length]));
            length
        };
        filtered = &filtered[length..];
    }
}

/// The text, and the same with its colours if it has any.
pub fn drawn(filtered: &str) -> (String, Option<String>) {
    let (mut text, mut styled) = Default::default();
    draw(&mut text, &mut styled, filtered);
    (text, styled)
}

pub fn plain(bytes: &[u8]) -> String {
    drawn(&Filter::new().convert(bytes, true)).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(bytes: &[u8], expected: &str, with_colours: Option<&str>) {
        for size in 1..=bytes.len() {
            let (mut filter, mut text, mut styled) = (Filter::new(), String::new(), None);
            bytes.chunks(size).for_each(|chunk| draw(&mut text, &mut styled, &filter.convert(chunk, false)));
            draw(&mut text, &mut styled, &filter.convert(&[], true));
            assert_eq!((&*text, styled.as_deref()), (expected, with_colours), "in chunks of {size}");
        }
    }

    #[test]
    fn text_is_the_same_wherever_the_stream_is_split() {
        check("\u{feff}é 日本\t🧵\r\n\0".as_bytes(), "\u{feff}é 日本\t🧵\r\n\0", None);
        check(b"a\xffb\xe6\x97", "a\u{fffd}b\u{fffd}", None);
        check("\x1b[1;31mré\x1b(B\x1b[0md\x1b[K".as_bytes(), "réd", Some("\x1b[1;31mré\x1b[0md"));
        check("\x1b]0;tïtle\x07a \x1b]8;;file:///b\x1b\\b\x1b]8;;\x1b\\".as_bytes(), "a b", None);
        check(b"a\x1b]never closed\nb\x1b[>4;2m", "a\nb", None);
    }

    #[test]
    fn a_redrawn_line_keeps_its_last_frame() {
        check(b"one\n10%\r50%\r100%\ntwo\r", "one\n100%\ntwo", None);
        check(b"name\r\x1b[20Cvalue", "name value", None);
        check(b"downloading\rdone\r\r\n", "done\r\n", None);
        check(b"spinner\r\x1b[K\nnext\x1b[2K\x1b[1Glast", "\nlast", None);
        check(b"\x1b[32m1\r2\n", "2\n", Some("\x1b[0m\x1b[32m2\n"));
    }
}
