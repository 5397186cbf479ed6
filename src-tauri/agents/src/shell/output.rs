use std::collections::VecDeque;

use tokio::sync::mpsc::UnboundedSender;

use crate::terminal::{Filter, RESET, drawn};
use crate::{Event, Item, ItemId, text};

/// Output up to twice this size is kept whole. Of more, this much of each end is kept.
const HALF: usize = 500_000;

/// Reports a script's output as one item of bounded size.
pub struct Output {
    events: UnboundedSender<Event>,
    filter: Filter,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    left_out: u64,
    /// Whether the item exists.
    shown: bool,
    /// Whether the tail has moved on since the item was last replaced.
    stale: bool,
}

impl Output {
    pub fn new(events: UnboundedSender<Event>) -> Self {
        let (head, tail) = Default::default();
        Self { events, filter: Filter::new(), head, tail, left_out: 0, shown: false, stale: false }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(HALF - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(HALF);
        self.tail.drain(..excess);
        self.left_out += excess as u64;
        if self.left_out == 0 {
            self.append(bytes, false);
        } else {
            self.stale = true;
        }
    }

    /// Shows the newest tail of an output that is too long to stream.
    pub fn refresh(&mut self) {
        if std::mem::take(&mut self.stale) {
            let (head, styled_head) = drawn(&Filter::new().convert(without_stale_frame(&self.head), false));
            let tail = self.tail.make_contiguous();
            let broken = broken_start(tail);
            let (tail, styled_tail) = drawn(&Filter::new().convert(&tail[broken..], true));
            let join = |head: &str, tail: &str| text::with_gap(head, self.left_out + broken as u64, tail);
            let styled = (styled_head.is_some() || styled_tail.is_some()).then(|| {
                let styled_head = styled_head.as_ref().unwrap_or(&head);
                // The head's colours end with it.
                join(
                    &format!("{}{RESET}", styled_head.strip_suffix('\n').unwrap_or(styled_head)),
                    styled_tail.as_ref().unwrap_or(&tail),
                )
            });
            let _ = self.events.send(Event::Item(id(), Item::Output { text: join(&head, &tail), styled }));
        }
    }

    pub fn finish(mut self) {
        if self.left_out == 0 {
            self.append(&[], true);
        }
        self.refresh();
    }

    fn append(&mut self, bytes: &[u8], last: bool) {
        let more = self.filter.convert(bytes, last);
        if !more.is_empty() {
            let first = !std::mem::replace(&mut self.shown, true);
            let _ = self.events.send(if first {
                let (text, styled) = drawn(&more);
                Event::Item(id(), Item::Output { text, styled })
            } else {
                Event::Text(id(), more)
            });
        }
    }
}

fn id() -> ItemId {
    ItemId("output".into())
}

/// Leaves out a last line that is being redrawn.
fn without_stale_frame(head: &[u8]) -> &[u8] {
    let (whole_lines, last) = head.split_at(head.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    if last.contains(&b'\r') { whole_lines } else { head }
}

/// How many bytes at the start of `tail` end a line, or in a very long line a character, that began before it.
fn broken_start(tail: &[u8]) -> usize {
    let line = tail.iter().take(1000).position(|&byte| byte == b'\n').map(|index| index + 1);
    line.unwrap_or_else(|| tail.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count())
}
