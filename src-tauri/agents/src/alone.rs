//! Running one turn that nobody watches.

use std::pin::pin;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::item::ItemList;
use crate::{Agent, Answer, ApprovalState, Control, END_LIMIT, Event, Item, Outcome, STOP_LIMIT, TurnInput};

/// Runs the turn with whatever it asks for denied, closes the agent, and returns the turn's items.
/// `watch` is shown them as they grow.
///
/// It returns within [`STOP_LIMIT`] of a stop. Dropping it ends the turn's processes.
pub async fn run_alone(
    agent: &dyn Agent,
    input: TurnInput,
    mut stops: UnboundedReceiver<Control>,
    mut watch: impl FnMut(&[Item]),
) -> (Outcome, Vec<Item>) {
    let ((sender, mut events), (controls, controlled)) = (unbounded_channel(), unbounded_channel());
    let mut list = ItemList::default();
    let take = |list: &mut ItemList, event| match event {
        Event::Item(id, item) => {
            if let Item::Approval { state: ApprovalState::Pending, .. }
            | Item::Questions { state: ApprovalState::Pending, .. } = item
            {
                let _ = controls.send(Control::Answer { request: id.clone(), answer: Answer::Deny(None) });
            }
            list.put(id, item);
        }
        Event::Text(id, more) => list.append(&id, &more),
        _ => {}
    };
    let mut time_to_close = pin!(async {
        while let Some(control) = stops.recv().await {
            let is_stop = control == Control::Stop;
            let _ = controls.send(control);
            if is_stop {
                return tokio::time::sleep(STOP_LIMIT - END_LIMIT).await;
            }
        }
        std::future::pending().await
    });
    let mut turn = agent.run_turn(input, sender, controlled);
    let outcome = loop {
        tokio::select! {
            biased;
            // Closing has to fit in the limit too, so it does not wait for a turn that is slow to stop.
            () = &mut time_to_close => break tokio::join!(&mut turn, agent.close()).0,
            outcome = &mut turn => {
                agent.close().await;
                break outcome;
            }
            Some(event) = events.recv() => {
                take(&mut list, event);
                watch(&list.items);
            }
        }
    };
    std::iter::from_fn(|| events.try_recv().ok()).for_each(|event| take(&mut list, event));
    (outcome, list.items)
}
