//! Sends of each long text only what the client does not have yet.
//!
//! Both ends keep the long texts that have gone by, in numbered slots. A message's `deltas` lists
//! `[pointer, slot, kept]`: the string at that JSON pointer goes after the first `kept` bytes of the slot's text, and
//! the whole then replaces the slot's. `forget` empties the slots first. This knows nothing of the API, so it serves a
//! reply that grows as well as a thread that is read again.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::{Value, json};

/// A text's slot is found by this many of its first bytes.
const START_BYTES: usize = 128;
const SHORTEST: usize = 256;
const LONGEST: usize = 4_000_000;
/// Past this, the slots are emptied before the next message.
const FULL: usize = 6_000_000;
const MOST_KEPT: usize = 12_000_000;

type Delta = (String, usize, usize);

#[derive(Default)]
pub struct Packer {
    texts: Vec<String>,
    slots: HashMap<Box<[u8]>, usize>,
    bytes: usize,
}

impl Packer {
    pub fn pack(&mut self, message: &mut Value) {
        if self.bytes > FULL {
            *self = Self::default();
            message["forget"] = json!(true);
        }
        let mut deltas = Vec::new();
        self.visit(message, &mut String::new(), &mut deltas);
        if !deltas.is_empty() {
            message["deltas"] = json!(deltas);
        }
    }

    fn visit(&mut self, value: &mut Value, pointer: &mut String, deltas: &mut Vec<Delta>) {
        let length = pointer.len();
        match value {
            Value::String(text) => deltas.extend(self.shorten(text).map(|(slot, kept)| (pointer.clone(), slot, kept))),
            Value::Array(values) => {
                for (index, value) in values.iter_mut().enumerate() {
                    let _ = write!(pointer, "/{index}");
                    self.visit(value, pointer, deltas);
                    pointer.truncate(length);
                }
            }
            Value::Object(fields) => {
                for (name, value) in fields {
                    let _ = write!(pointer, "/{}", name.replace('~', "~0").replace('/', "~1"));
                    self.visit(value, pointer, deltas);
                    pointer.truncate(length);
                }
            }
            _ => {}
        }
    }

    /// Returns the text's slot, and how many bytes were cut from its start.
    fn shorten(&mut self, text: &mut String) -> Option<(usize, usize)> {
        if !(SHORTEST..=LONGEST).contains(&text.len()) || self.bytes + text.len() > MOST_KEPT {
            return None;
        }
        let slot = *self.slots.entry(text.as_bytes()[..START_BYTES].into()).or_insert(self.texts.len());
        if slot == self.texts.len() {
            self.texts.push(String::new());
        }
        let known = &mut self.texts[slot];
        let same = if text.starts_with(known.as_str()) {
            known.len()
        } else {
            known.bytes().zip(text.bytes()).take_while(|(old, new)| old == new).count()
        };
        let kept = text.floor_char_boundary(same);
        self.bytes = self.bytes - known.len() + text.len();
        let rest = text[kept..].to_owned();
        *known = std::mem::replace(text, rest);
        Some((slot, kept))
    }
}

#[derive(Default)]
pub struct Unpacker {
    texts: Vec<String>,
    bytes: usize,
}

impl Unpacker {
    /// `None` if the message is not as a [`Packer`] makes them, or would grow by more than `room` bytes.
    pub fn unpack(&mut self, message: &mut Value, mut room: usize) -> Option<()> {
        let fields = message.as_object_mut()?;
        if fields.remove("forget").is_some() {
            *self = Self::default();
        }
        let Some(deltas) = fields.remove("deltas") else { return Some(()) };
        for (pointer, slot, kept) in serde_json::from_value::<Vec<Delta>>(deltas).ok()? {
            let Value::String(text) = message.pointer_mut(&pointer)? else { return None };
            if slot == self.texts.len() {
                self.texts.push(String::new());
            }
            let known = self.texts.get_mut(slot)?;
            room = room.checked_sub(kept)?;
            text.insert_str(0, known.get(..kept)?);
            self.bytes = self.bytes - known.len() + text.len();
            if self.bytes > MOST_KEPT || text.len() < SHORTEST {
                return None;
            }
            known.clone_from(text);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that each arrives whole, and returns the bytes that were sent.
    fn send(messages: impl IntoIterator<Item = Value>) -> usize {
        let (mut packer, mut unpacker) = (Packer::default(), Unpacker::default());
        let send_one = |message: Value| {
            let mut packed = message.clone();
            packer.pack(&mut packed);
            let line = packed.to_string();
            let mut arrived = serde_json::from_str(&line).unwrap();
            unpacker.unpack(&mut arrived, usize::MAX).unwrap();
            assert!(arrived == message);
            line.len()
        };
        messages.into_iter().map(send_one).sum()
    }

    #[test]
    fn a_text_that_grows_and_is_then_read_twice_is_sent_once() {
        let whole: String = (0..20_000).map(|number| format!("wörd {number} ")).collect();
        let so_far = |step: usize| json!({"items": [{"text": whole[..whole.floor_char_boundary(step * 5001)]}]});
        let read = json!({"a/b~": {"reply": whole, "items": [whole]}});
        assert!(send((1..60).map(so_far).chain([read.clone(), read])) < whole.len() * 11 / 10);
    }

    #[test]
    fn texts_that_part_inside_a_character_or_shrink_or_overflow_the_slots_arrive_whole() {
        let start = "x".repeat(300);
        let twins = ["é", "è", "", "éé"].map(|end| json!({"text": format!("{start}{end}")}));
        let large = |number: usize| format!("{number} ").repeat(1_500_000);
        let crowd = json!({"texts": (0..6).map(large).collect::<Vec<_>>()});
        assert!(send(twins.clone().into_iter().chain([crowd.clone(), crowd]).chain(twins)) > MOST_KEPT);
    }

    #[test]
    fn deltas_that_no_packer_makes_are_refused() {
        let text = "é".repeat(200);
        for deltas in [json!([["/text", 1, 0]]), json!([["/text", 0, 5]]), json!([["/none", 0, 0]]), json!("x")] {
            assert_eq!(Unpacker::default().unpack(&mut json!({"text": text, "deltas": deltas}), usize::MAX), None);
        }
        let doubling = json!({"text": text, "deltas": [["/text", 0, 0], ["/text", 0, 400], ["/text", 0, 800]]});
        assert_eq!(Unpacker::default().unpack(&mut doubling.clone(), 1000), None);
        assert_eq!(Unpacker::default().unpack(&mut doubling.clone(), 1200), Some(()));
    }
}
