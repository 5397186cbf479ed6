//! Stands for the network: it passes TCP on, late, or not at all.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

pub struct Relay {
    pub port: u16,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    one_way_micros: AtomicU64,
    is_cut: AtomicBool,
    connections: AtomicU64,
    /// The connections up to this number carry nothing any more.
    silenced: AtomicU64,
    bytes_from_server: AtomicU64,
    /// When the client first sent something, and when the server's latest bytes since then reached it.
    busy: Mutex<Option<(Instant, Instant)>>,
    streams: Mutex<Vec<TcpStream>>,
}

impl Relay {
    pub fn start(to_port: u16) -> Self {
        let (listener, state) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap(), Arc::<State>::default());
        let relay = Self { port: listener.local_addr().unwrap().port(), state: state.clone() };
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut streams = state.streams.lock().unwrap();
                if state.is_cut.load(SeqCst) {
                    continue;
                }
                let Ok(server) = TcpStream::connect((Ipv4Addr::LOCALHOST, to_port)) else { continue };
                let number = state.connections.fetch_add(1, SeqCst) + 1;
                carry(&client, &server, &state, number, false);
                carry(&server, &client, &state, number, true);
                streams.extend([client, server]);
            }
        });
        relay
    }

    pub fn set_round_trip(&self, time: Duration) {
        self.state.one_way_micros.store(time.as_micros() as u64 / 2, SeqCst);
    }

    /// Breaks every connection, and takes no new one until [`Self::mend`].
    pub fn cut(&self) {
        let mut streams = self.state.streams.lock().unwrap();
        self.state.is_cut.store(true, SeqCst);
        self.silence();
        streams.drain(..).for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
    }

    /// The present connections lose all that is sent, and neither end is told. New ones work.
    pub fn silence(&self) {
        self.state.silenced.store(self.connections(), SeqCst);
    }

    pub fn mend(&self) {
        self.state.is_cut.store(false, SeqCst);
    }

    /// How many have reached the server.
    pub fn connections(&self) -> u64 {
        self.state.connections.load(SeqCst)
    }

    /// From the client's first bytes until the server's last have arrived, since this was last asked.
    pub fn take_busy_time(&self) -> Duration {
        self.state.busy.lock().unwrap().take().map_or(Duration::ZERO, |(first, last)| last - first)
    }

    pub fn bytes_from_server(&self) -> u64 {
        self.state.bytes_from_server.load(SeqCst)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.cut();
    }
}

fn carry(from: &TcpStream, to: &TcpStream, state: &Arc<State>, number: u64, is_from_server: bool) {
    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
    to.set_nodelay(true).unwrap();
    let ((sender, under_way), reading, writing) = (mpsc::channel(), state.clone(), state.clone());
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(read @ 1..) = from.read(&mut buffer) {
            let (now, mut busy) = (Instant::now(), reading.busy.lock().unwrap());
            let due = now + Duration::from_micros(reading.one_way_micros.load(SeqCst));
            if is_from_server {
                reading.bytes_from_server.fetch_add(read as u64, SeqCst);
                *busy = busy.map(|(first, _)| (first, due));
            } else {
                busy.get_or_insert((now, now));
            }
            let _ = sender.send((due, buffer[..read].to_vec()));
        }
    });
    thread::spawn(move || {
        let carries = || number > writing.silenced.load(SeqCst);
        for (due, bytes) in under_way {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            if carries() {
                let _ = to.write_all(&bytes);
            }
        }
        if carries() {
            let _ = to.shutdown(Shutdown::Write);
        }
    });
}
