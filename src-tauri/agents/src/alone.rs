//! Running one turn that nobody watches.

use std::collections::HashMap;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::{Agent, Answer, ApprovalState, Control, Event, Item, Outcome, TurnInput};

/// Runs the turn with whatever it asks for denied, closes the agent, and returns the turn's items.
/// `watch` is shown them as they grow.
pub async fn run_alone(
    agent: &dyn Agent,
    input: TurnInput,
    mut stops: UnboundedReceiver<Control>,
    mut watch: impl FnMut(&[Item]),
) -> (Outcome, Vec<Item>) {
    let ((sender, mut events), (controls, controlled)) = (unbounded_channel(), unbounded_channel());
    let (mut items, mut places) = (Vec::new(), HashMap::new());
    let mut take = |items: &mut Vec<Item>, event| match event {
        Event::Item(id, item) => {
            if let Item::Approval { state: ApprovalState::Pending, .. }
            | Item::Questions { state: ApprovalState::Pending, .. } = item
            {
                let _ = controls.send(Control::Answer { request: id.clone(), answer: Answer::Deny(None) });
            }
            match *places.entry(id).or_insert(items.len()) {
                place if place < items.len() => items[place] = item,
                _ => items.push(item),
            }
        }
        Event::Text(id, more) => places.get(&id).into_iter().for_each(|&place| items[place].append(&more)),
        _ => {}
    };
    let mut turn = agent.run_turn(input, sender, controlled);
    let outcome = loop {
        tokio::select! {
            biased;
            Some(stop) = stops.recv() => drop(controls.send(stop)),
            outcome = &mut turn => break outcome,
            Some(event) = events.recv() => {
                take(&mut items, event);
                watch(&items);
            }
        }
    };
    std::iter::from_fn(|| events.try_recv().ok()).for_each(|event| take(&mut items, event));
    agent.close().await;
    (outcome, items)
}
