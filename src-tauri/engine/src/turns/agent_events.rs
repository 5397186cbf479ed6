//! What an agent reports during a turn, in order, with a look ahead for its next call.

use std::collections::VecDeque;
use std::time::Duration;

use respool_agents::Event;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

pub(super) struct AgentEvents {
    /// Received, and not yet taken.
    ahead: VecDeque<Event>,
    incoming: UnboundedReceiver<Event>,
}

impl AgentEvents {
    pub fn channel() -> (UnboundedSender<Event>, Self) {
        let (sender, incoming) = unbounded_channel();
        (sender, Self { ahead: VecDeque::new(), incoming })
    }

    pub async fn next(&mut self) -> Option<Event> {
        if self.ahead.is_empty() { self.incoming.recv().await } else { self.ahead.pop_front() }
    }

    /// All that has come so far.
    pub fn rest(mut self) -> impl Iterator<Item = Event> {
        self.ahead.into_iter().chain(std::iter::from_fn(move || self.incoming.try_recv().ok()))
    }

    /// Returns once a call is about to run, the agent is done, or `patience` is up. It takes no event.
    pub async fn wait_for_next_call(&mut self, patience: Duration) {
        let is_pause = |event: &Event| matches!(event, Event::Pause(_));
        let wait = async {
            while !self.ahead.iter().any(is_pause)
                && let Some(event) = self.incoming.recv().await
            {
                self.ahead.push_back(event);
            }
        };
        timeout(patience, wait).await.unwrap_or_default();
    }
}

#[cfg(test)]
mod tests {
    use respool_agents::{ItemId, Pause, Reach};
    use tokio::sync::oneshot::{self, error::TryRecvError};

    use super::*;

    fn text(words: &str) -> Event {
        Event::Text(ItemId("reply".into()), words.into())
    }

    fn name(event: Event) -> String {
        match event {
            Event::Text(_, words) => words,
            Event::Pause(pause) => pause.call,
            _ => unreachable!(),
        }
    }

    #[tokio::test]
    async fn the_next_call_ends_the_wait_and_stays_paused_until_it_is_taken() {
        let ((agent, mut events), (resume, mut resumed)) = (AgentEvents::channel(), oneshot::channel());
        let pause = Pause { call: "Read".into(), files: Vec::new(), reach: Reach::Nothing, item: None, resume };
        for event in [text("one"), text("two"), Event::Pause(pause), text("three")] {
            agent.send(event).unwrap();
        }
        events.wait_for_next_call(Duration::MAX).await;
        assert_eq!(name(events.next().await.unwrap()), "one");
        events.wait_for_next_call(Duration::MAX).await;
        assert_eq!(resumed.try_recv(), Err(TryRecvError::Empty));
        assert_eq!(events.rest().map(name).collect::<Vec<_>>(), ["two", "Read", "three"]);
    }

    #[tokio::test]
    async fn no_event_is_lost_when_the_time_is_up_or_the_agent_is_done() {
        let (agent, mut events) = AgentEvents::channel();
        agent.send(text("one")).unwrap();
        events.wait_for_next_call(Duration::ZERO).await;
        agent.send(text("two")).unwrap();
        drop(agent);
        events.wait_for_next_call(Duration::MAX).await;
        assert_eq!(events.rest().map(name).collect::<Vec<_>>(), ["one", "two"]);
    }
}
