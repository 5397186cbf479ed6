//! Hands links, files and folders to the user's own programs.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use respool_engine::environment::Environment;
use tauri::Url;

type Opened = Result<(), String>;

/// No other kind of link, since the system would run whatever program claims it.
#[tauri::command]
pub async fn open_link(url: String) -> Opened {
    let link = Url::parse(&url).ok().filter(|link| ["http", "https", "mailto"].contains(&link.scheme()));
    let link = link.ok_or_else(|| format!("{url} is not a web or mail address; copy it if you trust it"))?;
    let open = move || tauri_plugin_opener::open_url(link, None::<&str>).map_err(io::Error::other);
    off_the_runtime("the link", "set a default browser", open).await
}

#[tauri::command]
pub async fn open_logs() -> Opened {
    let open = || {
        let logs = respool_host::logging::folder(&respool_engine::data_directory().map_err(io::Error::other)?);
        tauri_plugin_opener::open_path(logs, None::<&str>).map_err(io::Error::other)
    };
    off_the_runtime("the logs", "they are under `logs` in the data directory", open).await
}

/// In the editor for plain text. The default program for a script would run it.
#[tauri::command]
pub async fn open_in_editor(computer: String, folder: PathBuf, path: PathBuf) -> Opened {
    check_is_here(&computer)?;
    let file = folder.join(&path);
    if !tokio::fs::metadata(&file).await.is_ok_and(|found| found.is_file()) {
        return Err(format!("{} is not a file now; it may have been moved or deleted", file.display()));
    }
    off_the_runtime(&path.to_string_lossy(), "set a default program for text files", move || platform::edit(&file))
        .await
}

/// Starts the editor that the user has chosen. No shell reads `arguments`, the first of which is the program.
#[tauri::command]
pub async fn start_editor(arguments: Vec<String>) -> Opened {
    let program = arguments.first().cloned().unwrap_or_default();
    let open = move || {
        let program = find(&arguments.first().cloned().unwrap_or_default()).map_err(io::Error::other)?;
        let rest: Vec<_> = arguments[1..].iter().map(OsStr::new).collect();
        start(program, &rest, &std::env::home_dir().unwrap_or_default())
    };
    off_the_runtime(&program, "install it, or choose another editor in Settings", open).await
}

/// Those of `names` that are on the user's PATH.
#[tauri::command]
pub async fn installed_programs(mut names: Vec<String>) -> Vec<String> {
    let look = move || {
        names.retain(|name| find(name).is_ok());
        names
    };
    tokio::task::spawn_blocking(look).await.unwrap_or_default()
}

fn find(program: &str) -> which::Result<PathBuf> {
    which::which_in(program, user_environment().variable("PATH"), std::env::home_dir().unwrap_or_default())
}

#[tauri::command]
pub async fn open_terminal(computer: String, folder: PathBuf) -> Opened {
    check_is_here(&computer)?;
    let open = move || std::fs::read_dir(&folder).and_then(|_| platform::terminal(&folder));
    off_the_runtime("a terminal", platform::FOR_A_TERMINAL, open).await
}

/// The login shell is asked at the first need. Call it from outside the async runtime.
pub fn user_environment() -> &'static Environment {
    static READ: OnceLock<Arc<Environment>> = OnceLock::new();
    READ.get_or_init(|| tauri::async_runtime::block_on(respool_engine::environment::read()))
}

/// A path from another computer means nothing here, or something else.
fn check_is_here(computer: &str) -> Opened {
    let is_here = computer == respool_host::link::LOCAL;
    is_here.then_some(()).ok_or_else(|| "that is on another computer; open it there".into())
}

async fn off_the_runtime(what: &str, way_out: &str, open: impl FnOnce() -> io::Result<()> + Send + 'static) -> Opened {
    let opened = tokio::task::spawn_blocking(open).await.map_err(io::Error::other).flatten();
    opened.map_err(|error| format!("could not open {what} ({error}); {way_out}"))
}

fn start(program: impl AsRef<OsStr>, arguments: &[&OsStr], folder: &Path) -> io::Result<()> {
    let mut command = Command::new(program);
    command.envs(&user_environment().added);
    command.args(arguments).current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // So that Ctrl+C in Respool's own terminal leaves it open.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}

#[cfg(target_os = "linux")]
mod platform {
    use gtk::gio::prelude::AppInfoExt;
    use gtk::gio::{AppInfo, AppLaunchContext, File};

    use super::*;

    pub const FOR_A_TERMINAL: &str = "set TERMINAL to your terminal's program";
    /// The desktop's own choice first.
    const TERMINALS: [&str; 6] =
        ["xdg-terminal-exec", "x-terminal-emulator", "gnome-terminal", "konsole", "xfce4-terminal", "xterm"];

    pub fn edit(file: &Path) -> io::Result<()> {
        let editor =
            AppInfo::default_for_type("text/plain", false).ok_or_else(|| io::Error::other("there is no editor"))?;
        editor.launch(&[File::for_path(file)], AppLaunchContext::NONE).map_err(io::Error::other)
    }

    pub fn terminal(folder: &Path) -> io::Result<()> {
        let mut terminals = user_environment().variable("TERMINAL").into_iter().chain(TERMINALS.map(Into::into));
        terminals
            .find_map(|terminal| start(terminal, &[], folder).ok())
            .ok_or_else(|| io::Error::other("none was found"))
    }
}

#[cfg(target_os = "macos")]
mod platform {
    use super::*;

    pub const FOR_A_TERMINAL: &str = "check that Terminal is installed";

    pub fn edit(file: &Path) -> io::Result<()> {
        start("open", &["-t".as_ref(), file.as_ref()], Path::new("/"))
    }

    pub fn terminal(folder: &Path) -> io::Result<()> {
        start("open", &["-a".as_ref(), "Terminal".as_ref(), folder.as_ref()], folder)
    }
}

#[cfg(windows)]
mod platform {
    use super::*;

    pub const FOR_A_TERMINAL: &str = "install Windows Terminal";

    pub fn edit(file: &Path) -> io::Result<()> {
        let folder = file.parent().unwrap_or(file);
        start("code.cmd", &[file.as_ref()], folder).or_else(|_| start("notepad.exe", &[file.as_ref()], folder))
    }

    pub fn terminal(folder: &Path) -> io::Result<()> {
        start("wt.exe", &["-d".as_ref(), ".".as_ref()], folder).or_else(|_| start("conhost.exe", &[], folder))
    }
}
