//! One client, from its first call until it goes.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::Host;
use super::calls::HOST_CALLS;
use super::clients::Client;
use super::outbox::Outbox;
use super::tunnels::TUNNEL_CALLS;
use crate::rpc::{self, Request};
use crate::socket::{Reader, Stream};

/// Enough for a prompt with as many images as it may have.
const MAX_LINE_MB: u64 = 300;
/// So that a flood of calls is not all at work before its answers are seen to pile up.
const CALLS_AT_ONCE: usize = 16;
/// A call that takes longer no longer counts, or nothing could get through to stop it.
const QUICK_CALL: Duration = Duration::from_millis(250);
/// On a busy computer every call takes longer. So past this many slow ones, a call counts for much longer.
const SLOW_CALLS_AT_ONCE: usize = 64;
const SLOW_CALL: Duration = Duration::from_secs(5);

/// A call's place among the quick ones, and the places of the slow ones.
struct Place(OwnedSemaphorePermit, Arc<Semaphore>);

impl Host {
    /// A call that has been read runs to its end, whatever becomes of the client.
    pub(super) async fn serve(self: Arc<Self>, Stream { reader, writer, peer }: Stream) {
        let (outbox, sender) = Outbox::new();
        let client = self.clients.add(outbox, peer);
        tokio::select! {
            biased;
            () = client.replaced.cancelled() => {}
            _ = sender.run(writer) => {}
            _ = self.read_calls(&client, reader) => {}
        }
        self.clients.remove(&client);
        client.tunnels.close_all();
    }

    async fn read_calls(&self, client: &Arc<Client>, mut reader: Reader) -> io::Result<()> {
        let (places, mut running) = (Arc::new(Semaphore::new(CALLS_AT_ONCE)), JoinSet::new());
        let slow = Arc::new(Semaphore::new(SLOW_CALLS_AT_ONCE));
        loop {
            let place = Place(places.clone().acquire_owned().await.map_err(io::Error::other)?, slow.clone());
            client.outbox.has_room().await;
            match rpc::read_request(&mut reader, MAX_LINE_MB).await? {
                None => return Ok(()),
                Some(Request::Invalid { id, error }) => client.outbox.answer(rpc::answer(id, Err(error))),
                // A named pipe cannot be closed one way only, so the end of the calls is a message.
                Some(Request::Call { method, .. }) if method == "host/detach" => break,
                Some(Request::Call { id, method, params }) => {
                    self.take_call(client, &mut running, place, id, &method, params).await;
                }
            }
            while running.try_join_next().is_some() {}
        }
        client.tunnels.close_all();
        running.join_all().await;
        client.outbox.answer(rpc::notification(json!({"method": rpc::DETACHED, "params": {}})));
        client.outbox.is_written().await;
        Ok(())
    }

    async fn take_call(
        &self,
        client: &Arc<Client>,
        running: &mut JoinSet<()>,
        Place(place, slow): Place,
        id: Option<Value>,
        method: &str,
        params: Box<RawValue>,
    ) {
        let asker = client.clone();
        let answer = move |result| {
            if let Some(id) = id {
                asker.outbox.answer(rpc::answer(id, result));
            }
        };
        if HOST_CALLS.contains(&method) {
            return answer(self.answer(client, method, &params).await);
        }
        if TUNNEL_CALLS.contains(&method) {
            // A read waits for as long as the server is silent, so it takes none of the places.
            let (client, method) = (client.clone(), method.to_owned());
            running.spawn(async move { answer(client.tunnels.answer(&method, &params).await) });
            return;
        }
        if let Err(refusal) = self.check_asker(client, method, &params).await {
            return answer(Err(refusal));
        }
        let mut call = match self.admit(client).await {
            Ok(_door) => Box::pin(self.engine.call(method, params)),
            Err(stopping) => return answer(Err(stopping)),
        };
        running.spawn(async move {
            let slow_place = async {
                sleep(QUICK_CALL).await;
                timeout(SLOW_CALL, slow.acquire_owned()).await.ok()?.ok()
            };
            let (result, _place) = tokio::select! {
                result = &mut call => (result, Some(place)),
                slow_place = slow_place => {
                    drop(place);
                    (call.await, slow_place)
                }
            };
            // An answer can be many megabytes to write out.
            let _ = tokio::task::spawn_blocking(move || answer(result)).await;
        });
    }
}
