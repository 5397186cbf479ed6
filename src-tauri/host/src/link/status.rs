//! What a link and its window tell each other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot, watch};

use super::state::{Computer, Link, SshQuestion, SshQuestionKind};
use crate::client::Connection;

pub struct Status {
    /// As it stands in the middle of a sentence.
    pub name: String,
    pub shown: watch::Sender<Computer>,
    pub connection: Mutex<Option<Arc<Connection>>>,
    pub try_now: Notify,
    pub copy_now: Notify,
    pub wants_update: AtomicBool,
    question: Mutex<Option<(u64, oneshot::Sender<Option<String>>)>>,
}

/// Takes the question off the screen, however the asking ends.
struct Asking<'a>(&'a Status);

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        self.0.question.lock().take();
        self.0.shown.send_modify(|computer| computer.question = None);
    }
}

/// One that this process has not given before.
pub fn new_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Status {
    pub fn new(id: String, title: String, name: String) -> Self {
        let computer = Computer { id, name: title, link: Link::Connecting { problem: None }, question: None };
        let (connection, try_now, copy_now, wants_update, question) = Default::default();
        Self { name, shown: watch::Sender::new(computer), connection, try_now, copy_now, wants_update, question }
    }

    pub fn show(&self, link: Link) {
        self.shown.send_modify(|computer| computer.link = link);
    }

    /// `None` if the user cancels.
    pub async fn ask(&self, kind: SshQuestionKind, text: String) -> Option<String> {
        let (id, (answerer, answer), _asking) = (new_number(), oneshot::channel(), Asking(self));
        *self.question.lock() = Some((id, answerer));
        self.shown.send_modify(|computer| computer.question = Some(SshQuestion { id, kind, text }));
        answer.await.ok().flatten()
    }

    pub fn answer(&self, question: u64, answer: Option<String>) {
        if let Some((_, answerer)) = self.question.lock().take_if(|(id, _)| *id == question) {
            let _ = answerer.send(answer);
        }
    }
}
