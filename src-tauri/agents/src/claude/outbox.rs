//! The messages that a turn has sent, followed until the program has finished with each.
//!
//! That one has "started" does not mean that the model will see it: a hook or an interrupt can still drop it. It is
//! taken once a request to the model holds it, or it is echoed.

use super::wire::Summary;

#[derive(Default)]
pub struct Outbox(Vec<Sent>);

struct Sent {
    id: String,
    purpose: Purpose,
    taken: bool,
    finished: bool,
}

#[derive(Clone, PartialEq)]
pub enum Purpose {
    Prompt,
    /// Holds the host's id for it.
    Steer(String),
}

impl Outbox {
    pub fn add(&mut self, id: String, purpose: Purpose) {
        self.0.push(Sent { id, purpose, taken: false, finished: false });
    }

    pub fn is_waiting(&self) -> bool {
        self.0.iter().any(|sent| !sent.finished)
    }

    pub fn is_steer(&self, id: &str) -> bool {
        self.0.iter().any(|sent| sent.id == id && sent.purpose != Purpose::Prompt)
    }

    /// Returns what the message is for, the first time only.
    pub fn take(&mut self, id: &str) -> Option<Purpose> {
        let sent = self.0.iter_mut().find(|sent| sent.id == id && !sent.taken)?;
        sent.taken = true;
        Some(sent.purpose.clone())
    }

    pub fn finish(&mut self, id: &str) {
        self.0.iter_mut().filter(|sent| sent.id == id).for_each(|sent| sent.finished = true);
    }

    pub fn finish_with(&mut self, summary: &Summary) {
        for sent in &mut self.0 {
            sent.finished |= match summary.user_message_uuids.as_slice() {
                [] => summary.origin.is_none() && (sent.taken || sent.purpose == Purpose::Prompt),
                ids => ids.contains(&sent.id),
            };
        }
    }
}
