//! The log: standard error, and for the window and the host, a week of files.

use std::path::{Path, PathBuf};
use std::{fs, io, panic};

use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::layer;
use tracing_subscriber::prelude::*;

const DAYS_KEPT: usize = 7;

pub fn folder(data: &Path) -> PathBuf {
    data.join("logs")
}

pub fn start(to_files: bool) {
    // If the directory cannot be used, opening the engine says so.
    let data = to_files.then(respool_engine::data_directory).and_then(Result::ok);
    let daily = RollingFileAppender::builder().rotation(Rotation::DAILY).filename_suffix("log");
    let logs = data.map(|data| folder(&data)).filter(|logs| fs::create_dir_all(logs).is_ok());
    let files = logs.and_then(|logs| daily.max_log_files(DAYS_KEPT).build(logs).ok());
    tracing_subscriber::registry()
        // A closed or full log must not take a running restore down with it.
        .with(layer().with_writer(io::stderr).log_internal_errors(false))
        .with(files.map(|files| layer().with_writer(files).log_internal_errors(false)))
        // Respool's own lines only: a library's can quote a prompt, a header or a secret.
        .with(Targets::new().with_target("respool", Level::INFO))
        .init();
    if to_files {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // Not its message, which can quote any text.
            panic.location().inspect(|place| tracing::error!("a thread panicked at {place}"));
            print(panic);
        }));
    }
}
