//! Where the window meets the rest of the desktop.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use respool_test_support::{Cli, Lab, wait_for, wait_for_socket, wait_until};
use serde_json::json;

use super::desktop::Program;
use crate::window::{ALT, Window};
use crate::{lab, rig};

/// With no folder of services, it starts nothing.
const BUS: &str = r#"<busconfig><type>session</type><listen>unix:path=SOCKET</listen><policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>"#;

/// Gives the lab a session bus, and writes all that is said on it to the returned file.
fn start_bus(lab: &mut Lab) -> ([Program; 2], PathBuf) {
    let [socket, config, log] = ["bus", "bus.conf", "bus.log"].map(|name| lab.root.join(name));
    fs::write(&config, BUS.replace("SOCKET", socket.to_str().unwrap())).unwrap();
    let bus = Program::start(lab.command("dbus-daemon").arg("--config-file").arg(config).stderr(Stdio::null()));
    wait_for_socket(&socket);
    lab.env.insert("DBUS_SESSION_BUS_ADDRESS".into(), format!("unix:path={}", socket.display()).into());
    let monitor = Program::start(lab.command("dbus-monitor").stdout(File::create(&log).unwrap()));
    expect_in(&log, "NameLost");
    ([monitor, bus], log)
}

/// Puts a program first on the PATH that only notes its folder and arguments in the returned file.
pub fn stand_in(lab: &mut Lab, name: &str) -> PathBuf {
    let (bin, note) = (lab.root.join("stand-ins"), lab.root.join(name));
    fs::create_dir_all(&bin).unwrap();
    fs::write(bin.join(name), format!("#!/bin/sh\necho \"$PWD $*\" > '{}'\n", note.display())).unwrap();
    fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", bin.display(), lab.env["PATH"].display());
    lab.env.insert("PATH".into(), path.into());
    note
}

#[track_caller]
pub fn expect_in(file: &Path, part: &str) -> String {
    wait_for(&format!("“{part}” in {}", file.display()), || {
        fs::read_to_string(file).ok().filter(|text| text.contains(part))
    })
}

#[test]
fn only_a_thread_that_is_not_in_view_is_announced() {
    let mut lab = lab();
    lab.thread_with(json!({"title": "Watched"}));
    lab.thread_with(json!({"title": "Left alone"}));
    let (_bus, said) = start_bus(&mut lab);
    let window = Window::open(&mut lab);
    window.desktop.focus_window(&lab);

    window.send("until test -e go; do sleep 0.1; done");
    window.open_thread("Watched");
    window.send("true");
    window.expect_turns(1);
    lab.sh("touch go");
    let said = expect_in(&said, "Finished its turn");
    assert!(said.contains("Left alone") && !said.contains("Watched"), "{said}");
}

#[test]
fn with_no_window_the_host_announces_a_question_and_a_finished_turn() {
    let mut rig = rig(Cli::Claude);
    let (_bus, said) = start_bus(&mut rig);
    rig.use_host();
    let thread = rig.thread_with(json!({"title": "Unwatched", "agent": "claude", "access": "ask"}));
    let mut window = rig.attach();
    window.call("host/hello", json!({"window": true})).unwrap();
    let watched = rig.thread_with(json!({"title": "Seen"}));
    rig.turn(&watched, "true");
    window.quit();

    rig.start(&thread, "asking\nRUN touch one");
    let request = rig.notification("request/opened", |_| true)["requestId"].take();
    expect_in(&said, "Waiting for you");
    rig.call("request/answer", json!({"requestId": request, "allow": true}));
    let said = expect_in(&said, "Finished its turn");
    assert!(said.contains("Unwatched") && !said.contains("Seen"), "{said}");
}

#[test]
fn a_thread_that_needs_the_user_is_marked_and_announced_and_a_key_goes_to_it() {
    let mut rig = rig(Cli::Claude);
    rig.thread_with(json!({"title": "Other"}));
    rig.thread_with(json!({"title": "Asker", "agent": "claude", "access": "ask"}));
    let (_bus, said) = start_bus(&mut rig);
    let window = Window::open(&mut rig);

    window.send("asking\nRUN until test -e go; do sleep 0.1; done; touch one\nRUN touch two");
    window.click("button", "Allow once");
    window.open_thread("Other");
    let before = fs::read_to_string(&said).unwrap().matches("Waiting for you").count();
    rig.sh("touch go");
    wait_until("the notification", || expect_in(&said, "Asker").matches("Waiting for you").count() > before);
    wait_until("the mark", || {
        window.page.select("nav [aria-label='Waiting for you']").is_ok_and(|marks| marks.len() == 1)
    });
    window.type_prompt(&format!("{ALT}n"));
    window.expect_text("h1", "Asker");
}

#[test]
fn a_folder_on_the_command_line_opens_its_latest_thread_or_a_new_one() {
    let mut lab = lab();
    lab.sh("mkdir ../other ../fresh");
    let used = lab.thread_with(json!({"title": "Used last"}));
    lab.thread_with(json!({"title": "Made last"}));
    lab.turn(&used, "true");
    lab.thread_with(json!({"title": "Elsewhere", "folder": lab.root.join("other")}));
    let window = Window::open(&mut lab);
    let open = |folder: &str| {
        let mut respool = window.desktop.command(&lab, crate::RESPOOL);
        assert!(respool.current_dir(&lab.folder).arg(folder).status().unwrap().success());
    };

    window.expect_text("h1", "Elsewhere");
    open(".");
    window.expect_text("h1", "Used last");
    open("../fresh");
    assert_eq!(Path::new(&window.find("textbox", "Folder").value().unwrap()), lab.root.join("fresh"));
}

#[test]
fn a_thread_opens_in_the_terminal_and_is_exported() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "expr 50 - 8");
    let terminal = stand_in(&mut lab, "terminal");
    lab.env.insert("TERMINAL".into(), "terminal".into());
    let window = Window::open(&mut lab);

    window.choose_from_menu("Notes", "Open in terminal");
    expect_in(&terminal, lab.folder.to_str().unwrap());

    window.choose_from_menu("Notes", "Export as Markdown");
    let xdotool = |arguments: &[&str]| window.desktop.xdotool(&lab, arguments);
    let dialog = wait_for("the dialog", || xdotool(&["search", "--onlyvisible", "--name", "^Save as$"]));
    let file = lab.root.join("notes.md");
    // GTK gives no sign of being ready for keys, so they are typed until they take.
    wait_until("the export", || {
        xdotool(&["windowfocus", &dialog, "sleep", "0.5", "key", "ctrl+a", "type", file.to_str().unwrap()]);
        xdotool(&["sleep", "0.5", "key", "Return", "sleep", "1"]);
        file.exists()
    });
    assert!(expect_in(&file, "42").contains("expr 50 - 8"));
}

#[test]
fn help_gives_the_version_and_the_keys_and_opens_the_logs() {
    let mut lab = lab();
    let opened = stand_in(&mut lab, "xdg-open");
    let window = Window::open(&mut lab);

    window.click("button", "Help");
    window.expect_text("[role=dialog]", concat!("Respool ", env!("CARGO_PKG_VERSION")));
    window.expect_text("[role=dialog] dl", "Ctrl+N");
    window.click("button", "Open the logs");
    expect_in(&opened, lab.data.join("logs").to_str().unwrap());
    window.click("button", "See and change all keys");
    window.expect_text("[role=dialog]", "Export as Markdown");
}
