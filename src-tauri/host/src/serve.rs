//! The engine on standard input and output, for as long as the input is open.

use std::io::{self, Write};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use respool_engine::api::ApiError;
use respool_engine::{Engine, OpenError};
use serde_json::Value;
use tokio::io::BufReader;
use tokio::runtime::Runtime;
use tokio::task::JoinSet;

use crate::client;
use crate::program::{Outcome, asked_to_quit};
use crate::rpc::{self, Request};

const MAX_LINE_MB: u64 = 32;
const INPUT_BUFFER_BYTES: usize = 1 << 20;
/// How long the last answers may take to be read, once Respool was asked to quit.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub fn run() -> Outcome {
    let runtime = Runtime::new()?;
    let (output, writer) = Output::start();
    let open = || {
        let output = output.clone();
        Engine::open(runtime.handle().clone(), move |notification| output.send(rpc::notification(notification)))
    };
    let engine = match open() {
        Err(OpenError::InUse(data)) => match runtime.block_on(client::ask_to_give_way(&data)) {
            Ok(()) => open()?,
            Err(why) => return Err(format!("another Respool is already using {}: {why}", data.display()).into()),
        },
        opened => opened?,
    };
    let mut running = JoinSet::new();
    let mut quit = Box::pin(asked_to_quit());
    // At the end of the input, the calls that were made are still answered. Only a signal cuts them short.
    let (served, was_asked_to_quit) = runtime.block_on(async {
        tokio::select! {
            biased;
            asked = &mut quit => (asked, true),
            served = answer_calls(&engine, &output, &mut running) => (served, false),
        }
    });
    engine.shut_down();
    runtime.block_on(async {
        let last_words = async {
            let _ = tokio::time::timeout(LAST_WORDS / 2, running.join_all()).await;
            output.close();
            let _ = tokio::task::spawn_blocking(move || writer.join()).await;
        };
        let given_up = async {
            if !was_asked_to_quit {
                let _ = quit.await;
            }
            tokio::time::sleep(LAST_WORDS).await;
        };
        tokio::select! {
            () = last_words => {}
            () = given_up => {}
        }
    });
    runtime.shutdown_background();
    Ok(served?)
}

async fn answer_calls(engine: &Arc<Engine>, output: &Output, running: &mut JoinSet<()>) -> io::Result<()> {
    let (sender, mut requests) = tokio::sync::mpsc::channel(64);
    tokio::spawn(async move {
        let mut input = BufReader::with_capacity(INPUT_BUFFER_BYTES, tokio::io::stdin());
        while let Some(request) = rpc::read_request(&mut input, MAX_LINE_MB).await.transpose()
            && sender.send(request).await.is_ok()
        {}
    });
    let ended = loop {
        tokio::select! {
            Some(_) = running.join_next() => {}
            request = requests.recv() => match request {
                None => break Ok(()),
                Some(Err(error)) => break Err(error),
                Some(Ok(Request::Invalid { id, error })) => output.answer(id, Err(error)),
                Some(Ok(Request::Call { id, method, params })) => {
                    let (call, output) = (engine.call(&method, params), output.clone());
                    running.spawn(async move {
                        let result = call.await;
                        if let Some(id) = id {
                            output.answer(id, result);
                        }
                    });
                }
            },
        }
    };
    while running.join_next().await.is_some() {}
    ended
}

/// Writes on a thread of its own, so that a slow reader holds up no turn.
#[derive(Clone)]
struct Output(mpsc::Sender<Option<Value>>);

impl Output {
    fn start() -> (Self, thread::JoinHandle<io::Result<()>>) {
        let (sender, messages) = mpsc::channel::<Option<Value>>();
        let writer = thread::spawn(move || {
            messages.iter().map_while(|message| message).try_for_each(|message| {
                let line = format!("{message}\n");
                io::stdout().write_all(line.as_bytes())
            })
        });
        (Self(sender), writer)
    }

    fn answer(&self, id: Value, result: Result<Value, ApiError>) {
        self.send(rpc::answer(id, result));
    }

    fn send(&self, message: Value) {
        // If the reader has gone, nobody is left to tell.
        let _ = self.0.send(Some(message));
    }

    fn close(&self) {
        let _ = self.0.send(None);
    }
}
