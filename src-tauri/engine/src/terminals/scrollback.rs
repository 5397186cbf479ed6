//! The end of what a terminal has printed, and how much of it clients have been told of.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const KEPT_BYTES: usize = 1_000_000;
/// How far to look for a line's start, so that what is kept does not begin in the middle of a code.
const LONGEST_LINE: usize = 4000;
/// How much a second goes with the notifications. Past that each client reads at its own pace, so none is flooded.
const TOLD_BYTES: u64 = 32_000;

pub struct Scrollback {
    bytes: VecDeque<u8>,
    /// How many bytes there have ever been.
    pub end: u64,
    told: u64,
    /// Whether a task is at work that will tell of what comes.
    is_telling: bool,
    second: Instant,
    told_this_second: u64,
}

/// The bytes from `from` up to `next`, unless they are too many.
pub struct News {
    pub from: u64,
    pub next: u64,
    pub bytes: Option<Vec<u8>>,
}

impl Scrollback {
    pub fn new() -> Self {
        Self { bytes: VecDeque::new(), end: 0, told: 0, is_telling: false, second: Instant::now(), told_this_second: 0 }
    }

    /// Returns whether the caller is to tell of the [`Self::news`] until there are none.
    pub fn push(&mut self, bytes: &[u8]) -> bool {
        self.bytes.drain(..(self.bytes.len() + bytes.len()).saturating_sub(KEPT_BYTES).min(self.bytes.len()));
        self.bytes.extend(bytes);
        self.end += bytes.len() as u64;
        !std::mem::replace(&mut self.is_telling, true)
    }

    /// With the place that they really begin at.
    pub fn read(&self, from: u64, most: usize) -> (u64, Vec<u8>) {
        let start = self.end - self.bytes.len() as u64;
        let skipped = match from.min(self.end).checked_sub(start) {
            Some(skipped) => skipped as usize,
            None => self.bytes.iter().take(LONGEST_LINE).position(|&byte| byte == b'\n').map_or(0, |end| end + 1),
        };
        (start + skipped as u64, self.bytes.range(skipped..).take(most).copied().collect())
    }

    pub fn news(&mut self) -> Option<News> {
        let (from, next) = (std::mem::replace(&mut self.told, self.end), self.end);
        self.is_telling = from < next;
        if self.second.elapsed() > Duration::from_secs(1) {
            (self.second, self.told_this_second) = (Instant::now(), 0);
        }
        let fits = self.told_this_second + (next - from) <= TOLD_BYTES;
        self.told_this_second += if fits { next - from } else { 0 };
        self.is_telling.then(|| News { from, next, bytes: fits.then(|| self.read(from, usize::MAX).1) })
    }
}
