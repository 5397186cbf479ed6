use anstyle_parse::state::{State, state_change};
use encoding_rs::{Decoder, UTF_8};

const ESCAPE: char = '\x1b';

/// Turns a program's bytes into text without terminal escape codes, wherever the stream is split.
pub struct PlainText {
    decoder: Decoder,
    state: State,
}

impl PlainText {
    pub fn new() -> Self {
        Self { decoder: UTF_8.new_decoder_without_bom_handling(), state: State::Ground }
    }

    pub fn of(bytes: &[u8]) -> String {
        Self::new().convert(bytes, true)
    }

    pub fn convert(&mut self, bytes: &[u8], last: bool) -> String {
        let mut decoded = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut decoded, last);

        let mut plain = String::new();
        let mut rest = decoded.as_str();
        loop {
            if self.state == State::Ground {
                let (text, code) = rest.split_at(rest.find(ESCAPE).unwrap_or(rest.len()));
                plain.push_str(text);
                rest = code;
            }
            let Some(character) = rest.chars().next() else { return plain };
            rest = &rest[character.len_utf8()..];
            if character == '\n' {
                // A code that is never closed must not swallow the rest of the output.
                self.state = State::Ground;
                plain.push(character);
            } else if character.is_ascii() {
                self.state = match state_change(self.state, character as u8) {
                    (State::Anywhere, _) => self.state,
                    (next, _) => next,
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(bytes: &[u8], expected: &str) {
        for size in 1..=bytes.len() {
            let mut plain = PlainText::new();
            let text: String = bytes.chunks(size).map(|chunk| plain.convert(chunk, false)).collect();
            assert_eq!(text + &plain.convert(&[], true), expected, "in chunks of {size}");
        }
    }

    #[test]
    fn text_is_the_same_wherever_the_stream_is_split() {
        check("\u{feff}é 日本\t🧵\r\n\0".as_bytes(), "\u{feff}é 日本\t🧵\r\n\0");
        check(b"a\xffb\xe6\x97", "a\u{fffd}b\u{fffd}");
        check("\x1b[1;31mré\x1b(B\x1b[0md\x1b[K".as_bytes(), "réd");
        check("\x1b]0;tïtle\x07a \x1b]8;;file:///b\x1b\\b\x1b]8;;\x1b\\".as_bytes(), "a b");
        check(b"a\x1b]never closed\nb", "a\nb");
    }
}
