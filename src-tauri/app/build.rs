//! Builds the page that the binary embeds, so that `cargo build` and `cargo install` need no other step.

use std::error::Error;
use std::fs::{self, File};
use std::io;
use std::process::Command;
use std::time::SystemTime;

type Outcome = Result<(), Box<dyn Error>>;

const PAGE: &str = "ui/dist/index.html";
const LOCK: &str = "ui/package-lock.json";
const INSTALLED_LOCK: &str = "ui/node_modules/.installed-lock.json";

fn main() -> Outcome {
    if !tauri_build::is_dev() {
        build_page()?;
    }
    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    tauri_build::try_build(tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json"))?;
    // tauri-build leaves schemas at the root, and the build uses its own copies.
    Ok(fs::remove_dir_all("gen")?)
}

fn build_page() -> Outcome {
    for input in ["ui/src", "ui/index.html", "icons/icon.svg", "ui/package.json", "ui/vite.config.ts", LOCK, PAGE] {
        println!("cargo:rerun-if-changed={input}");
    }
    if fs::read(INSTALLED_LOCK).ok() != Some(fs::read(LOCK)?) {
        npm(&["ci", "--include=dev"])?;
        fs::copy(LOCK, INSTALLED_LOCK)?;
    }
    npm(&["run", "build"])?;
    // Backdated, so that a deleted page is built again and a fresh one is not.
    Ok(File::options().write(true).open(PAGE)?.set_modified(SystemTime::UNIX_EPOCH)?)
}

fn npm(arguments: &[&str]) -> Outcome {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    // Cargo reads this script's stdout as instructions.
    let status = Command::new(program).args(arguments).current_dir("ui").stdout(io::stderr()).status();
    let status = status.map_err(|error| format!("could not run npm ({error}); install Node.js 20.19 or newer"))?;
    if status.success() { Ok(()) } else { Err(format!("`npm {}` failed in ui/", arguments.join(" ")).into()) }
}
