use std::sync::Arc;
use std::time::Instant;

use super::*;
use crate::api::{Effect, Order};

fn open_order() -> (Runtime, Arc<Order>, Cancel) {
    let (runtime, quitting) = (Runtime::new().unwrap(), Cancel::new());
    let order = Arc::new(Order::new(runtime.handle().clone(), quitting.clone()));
    order.open();
    (runtime, order, quitting)
}

fn hang(runtime: &Runtime) -> impl FnOnce(&Cancel) -> Result<()> + use<> {
    let runtime = runtime.handle().clone();
    move |cancel| {
        runtime.block_on(cancel.cancelled());
        Err(ApiError::stopped())
    }
}

#[test]
fn a_stop_cancels_the_writes_before_it_in_its_line_and_no_other_call() {
    let (runtime, order, quitting) = open_order();
    let hanging = [(); 2].map(|()| order.run("one".into(), Effect::Writes, hang(&runtime)));
    let other = order.run("two".into(), Effect::Writes, |cancel| Ok(cancel.clone()));
    let stop = order.run("one".into(), Effect::Stops, |_| Ok(()));
    let later = order.run("one".into(), Effect::Writes, |cancel| Ok(cancel.clone()));
    runtime.block_on(stop).unwrap();
    assert_eq!(hanging.map(|call| runtime.block_on(call)), [Err(ApiError::stopped()), Err(ApiError::stopped())]);
    let others = [runtime.block_on(other).unwrap(), runtime.block_on(later).unwrap()];
    assert!(!others.iter().any(Cancel::is_cancelled));
    quitting.cancel();
    assert!(others.iter().all(Cancel::is_cancelled));
}

#[test]
fn a_panic_costs_one_call_and_a_closed_order_answers_with_a_refusal() {
    let (runtime, order, _) = open_order();
    let code = |work: fn(&Cancel) -> Result<()>| {
        runtime.block_on(order.run("one".into(), Effect::Writes, work)).map_err(|error| error.data.code)
    };
    assert_eq!([code(|_| panic!("on purpose")), code(|_| Ok(()))], [Err(ErrorCode::Internal), Ok(())]);
    order.close();
    order.wait(Instant::now() + PATIENCE);
    assert_eq!(code(|_| Ok(())), Err(ErrorCode::Stopped));
}
