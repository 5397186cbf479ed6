//! The window: a page, and the few commands that it can call.

mod bridge;
mod closing;
mod commands;
mod computers;
mod inbox;
mod programs;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use respool_engine::OpenError;
use respool_host::{Outcome, Programs, StartError};
use tauri::{App, Manager, Url, WebviewUrl, WebviewWindowBuilder};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};
use tauri_plugin_window_state::StateFlags;

use self::bridge::Folders;
use self::computers::Computers;
use self::inbox::Inbox;

const MAIN: &str = "main";
const TITLE: &str = "Respool";

pub fn run(folder: Option<PathBuf>) -> Outcome {
    let folder = folder.as_deref().map(resolve).transpose()?;
    let programs = Programs::of_this_process()?;
    let Some(claimed) = claim_data(folder.as_deref()).transpose() else { return Ok(()) };
    check_display()?;
    let started = claimed.and_then(|(data, lock)| {
        // The window of 0.1.0 holds the data directory itself, where a host would.
        let reach_host = || tauri::async_runtime::block_on(respool_host::make_sure_of_host(&programs, &data));
        let reached = inbox::claim_or_hand_over(&data, folder.as_deref(), reach_host)?;
        reached.map(|()| Ok((Computers::start(data.clone(), programs)?, data, lock))).transpose()
    });
    let builder = tauri::Builder::default().plugin(tauri_plugin_dialog::init());
    let context = tauri::generate_context!();
    let (computers, data, _lock) = match started {
        Ok(Some(started)) => started,
        Ok(None) => return Ok(()),
        Err(error) => {
            // Started from a launcher, there is no terminal to read this in.
            respool_host::report(crate::PROGRAM, &error);
            let app = builder.build(context)?;
            let dialog = app.dialog().message(error.to_string()).title("Respool cannot start");
            dialog.kind(MessageDialogKind::Error).show(|_| std::process::exit(1));
            app.run(|_, _| {});
            return Ok(());
        }
    };
    tracing::info!("Respool {} has started", env!("CARGO_PKG_VERSION"));
    let remembered = tauri_plugin_window_state::Builder::new()
        .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
        .with_filename(data.join("window.json").to_string_lossy());
    let app = builder
        .plugin(remembered.build())
        .plugin(tauri_plugin_notification::init())
        .manage(computers)
        .manage(Folders::waiting_with(folder))
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::subscribe,
            bridge::subscribe_to_folders,
            closing::quit,
            commands::notify_system,
            commands::pick_folder,
            commands::read_dropped_file,
            commands::save_text,
            commands::set_zoom,
            commands::show_waiting,
            computers::commands::add_computer,
            computers::commands::answer_ssh,
            computers::commands::connect_computer,
            computers::commands::forward_port,
            computers::commands::install_host,
            computers::commands::remove_computer,
            computers::commands::ssh_aliases,
            computers::commands::update_host,
            programs::installed_programs,
            programs::open_in_editor,
            programs::open_link,
            programs::open_logs,
            programs::open_terminal,
            programs::start_editor,
        ]);
    show(app.build(context)?, &data)
}

/// One window at a time keeps its drafts in a data directory, for as long as it holds the file. `None` if another
/// window has it, and was handed `folder`.
fn claim_data(folder: Option<&str>) -> Result<Option<(PathBuf, File)>, StartError> {
    let data = respool_engine::data_directory()?;
    let lock = inbox::claim_or_hand_over(&data, folder, || {
        let lock = respool_engine::try_lock(&data.join("window.lock"));
        let lock = lock.map_err(|source| OpenError::Directory { path: data.clone(), source })?;
        Ok(lock.ok_or_else(|| OpenError::InUse(data.clone()))?)
    })?;
    Ok(lock.map(|lock| (data, lock)))
}

fn resolve(folder: &Path) -> Result<String, String> {
    let real = dunce::canonicalize(folder).ok().filter(|real| real.is_dir());
    let real =
        real.ok_or_else(|| format!("{} is not a folder; `respool --help` says what can be given", folder.display()))?;
    respool_engine::folder_text(&real).map_err(|error| error.message)
}

/// GTK would panic without one.
fn check_display() -> Result<(), &'static str> {
    #[cfg(target_os = "linux")]
    if gtk::init().is_err() {
        return Err("there is no display to open the window on; start Respool from a desktop session, \
                    check DISPLAY or WAYLAND_DISPLAY, or use `respool serve`, which needs none");
    }
    Ok(())
}

fn show(app: App, data: &Path) -> Outcome {
    let window = WebviewWindowBuilder::new(&app, MAIN, WebviewUrl::default())
        .title(TITLE)
        .inner_size(1180.0, 780.0)
        .min_inner_size(720.0, 480.0)
        // For Paste in a terminal's menu.
        .enable_clipboard_access()
        // Drafts are kept there, so it is as private as the rest.
        .data_directory(data.join("window"))
        .on_navigation(is_own_page)
        .build()?;
    #[cfg(target_os = "linux")]
    draw_plainly_without_a_gpu(&window)?;
    let inbox = Inbox::new(data, move |folder| {
        folder.into_iter().for_each(|folder| window.state::<Folders>().open(folder));
        // A window manager may refuse, and the folder is open all the same.
        let _ = window.unminimize().and_then(|()| window.set_focus());
    });
    app.manage(inbox.clone());
    let handle = app.handle().clone();
    tauri::async_runtime::spawn(async move {
        if respool_host::asked_to_quit().await.is_ok() {
            handle.state::<Arc<Inbox>>().shut();
            handle.exit(0);
        }
    });
    let _watcher =
        inbox.watch().inspect_err(|error| tracing::warn!("`respool <folder>` will not reach this window: {error}"));
    app.run_return(closing::intercept);
    Ok(())
}

/// WebKitGTK would otherwise imitate one, which takes 100 MB and is slower.
#[cfg(target_os = "linux")]
fn draw_plainly_without_a_gpu(window: &tauri::WebviewWindow) -> tauri::Result<()> {
    use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};
    if ["/dev/dri", "/dev/dxg", "/dev/nvidiactl"].iter().any(|device| Path::new(device).exists()) {
        return Ok(());
    }
    window.with_webview(|view| {
        let settings = view.inner().settings();
        settings.inspect(|settings| settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never));
    })
}

/// A link in a reply must never replace the page, which can call the API.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri"
        || url.host_str() == Some("tauri.localhost")
        || (tauri::is_dev() && url.host_str() == Some("localhost"))
}
