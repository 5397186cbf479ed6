//! Adding another computer over a real `sshd`, and working there.

use respool_test_support::{Cli, Lab, Server, wait_until};
use serde_json::json;

use crate::window::{CONTROL, DOWN, ENTER, RELEASE_MODIFIERS, TAB, Window};
use crate::{lab, rig};

const DIALOG: &str = "[role=dialog]";

/// Makes `there` a computer that a window on `here` knows as "box".
pub fn known_computer(here: &mut Lab, there: &mut Lab) -> Server {
    there.use_host();
    let server = Server::with_host(there, &there.host_binary());
    server.introduce(here, "box", "");
    Server::remember(here, "box");
    server
}

/// Goes on from a computer that has just connected to a thread in its project.
fn pick_the_project(window: &Window, there: &Lab) {
    window.fill("combobox", "Path", &format!("{}/", there.root.display()));
    window.find("option", "Parent folder");
    window.find("option", "home");
    window.shot("folder-picker");
    let name = there.folder.file_name().unwrap().to_str().unwrap();
    window.press(&format!("{}{TAB}", &name[..3]));
    window.press(&ENTER.to_string());
    window.find("button", "Computer: box");
    assert_eq!(window.find("textbox", "Folder").value().unwrap(), there.folder.to_str().unwrap());
}

fn rewind_and_undo(window: &Window, there: &Lab, title: &str) {
    window.preview_files();
    window.expect_text(DIALOG, "note.txt");
    window.confirm("Rewind");
    window.expect_turns(1);
    assert_eq!(there.text("note.txt").unwrap(), "one");
    window.open_menu(title);
    window.expect_count("menuitem", "Open in terminal", 0);
    window.click("menuitem", "Undo rewind");
    wait_until("the file to return", || there.text("note.txt").is_some_and(|text| text == "two"));
}

#[test]
fn a_computer_is_added_and_claude_code_works_and_goes_back_there() {
    let (mut here, there) = (lab(), rig(Cli::Claude));
    let server = Server::with_host(&there, &there.host_binary());
    server.introduce(&mut here, "box", "");
    let window = Window::open(&mut here);

    window.click("button", "Add a computer");
    window.find("button", "box");
    window.shot("add-computer");
    window.click("button", "box");
    pick_the_project(&window, &there);
    window.pick("Access", "Ask first");
    window.shot("new-thread-there");
    window.confirm("Create thread");

    window.expect_state("textbox", "Prompt", ":focus");
    window.paste_image(&here);
    for (turns, prompt) in [(1, "notes\nRUN echo one > note.txt"), (2, "more\nRUN echo two > note.txt")] {
        window.send(prompt);
        window.click("button", "Allow once");
        window.expect_turns(turns);
    }
    window.find("button", "Image 1");
    assert!(there.model.heard().contains("image/png"));
    window.shot("thread-there");
    rewind_and_undo(&window, &there, "notes");
    assert_eq!(here.text("note.txt"), None);
}

#[test]
fn ssh_asks_in_the_window_and_a_computer_without_the_host_gets_a_copy() {
    let (mut here, mut there) = (lab(), lab());
    there.env.insert("PATH".into(), "/usr/bin:/bin".into());
    let server = Server::start(&there);
    server.introduce(&mut here, "refusing", "");
    here.sh(&format!(": > '{}/authorized_keys'", server.folder.display()));
    server.introduce(&mut here, "box", "");
    here.sh("cd ~/.ssh; sed -i '/^box /d' known_hosts; ssh-keygen -q -p -P '' -N open-sesame -f box");
    let window = Window::open(&mut here);

    window.click("button", "Add a computer");
    for (name, words) in [("nowhere.invalid", "Could not resolve"), ("refusing", "Permission denied")] {
        window.fill("textbox", "Name", &format!("{name}{ENTER}"));
        window.expect_text(DIALOG, words);
        window.shot(name);
    }
    window.fill("textbox", "Name", &format!("box{ENTER}"));
    window.expect_text(DIALOG, "fingerprint");
    window.shot("host-key");
    window.click("button", "Yes");
    window.expect_text(DIALOG, "passphrase");
    window.shot("passphrase");
    window.press(&format!("open-sesame{ENTER}"));
    window.find("button", "Copy respool-host there");
    window.shot("no-host");
    window.click("button", "Copy respool-host there");

    pick_the_project(&window, &there);
    window.pick("Agent", "Shell");
    window.confirm("Create thread");
    for (turns, word) in [(1, "one"), (2, "two")] {
        window.send(&format!("echo {word} > note.txt"));
        window.expect_turns(turns);
    }
    rewind_and_undo(&window, &there, "echo one > note.txt");
    let saved = here.sh("cat ../data/computers.json");
    assert!(saved.contains("box") && !saved.contains("refusing") && !saved.contains("nowhere"), "{saved}");
    assert_eq!(here.sh("grep -rl open-sesame ../data ~ || true"), "");
}

#[test]
fn the_same_thread_and_path_on_two_computers_stay_apart_and_an_older_host_says_so() {
    let (mut here, mut there) = (lab(), lab());
    let thread = here.thread_with(json!({"title": "Here"}));
    here.turn(&thread, "echo needle");
    here.quit();
    here.sh(&format!("rm -rf '{0}'; cp -a ../data '{0}'", there.data.display()));
    let _server = known_computer(&mut here, &mut there);
    there.call("thread/rename", json!({"threadId": thread, "title": "There"}));
    there.sh(&format!(
        "cd ~/.local/bin; rm respool-host; cat > respool-host <<'END'\n#!/bin/sh\n\
         '{}' \"$@\" | sed -u 's/\"version\":\"[^\"]*\"/\"version\":\"0.0.1\"/'\nEND\nchmod +x respool-host",
        there.host_binary().display()
    ));
    let window = Window::open(&mut here);

    window.open_thread("Here");
    window.type_prompt("a draft here");
    window.open_thread("There");
    window.expect_draft("");
    window.find("button", "Update and restart the host");
    window.send("echo only-there");
    window.expect_turns(2);
    window.shot("older-host");
    assert_eq!(window.page.select("nav h2").unwrap().len(), 2);

    window.type_prompt(&format!("{CONTROL}k{RELEASE_MODIFIERS}"));
    window.fill("combobox", "Search actions, threads and conversations", "needle");
    window.expect_text("[role=option]", "Turn 1 on box");
    window.expect_text("[role=option]", "Here");
    window.shot("search-both");
    window.press(&format!("{DOWN}{DOWN}{ENTER}"));
    window.expect_text("h1", "Here");
    window.expect_turns(1);
    window.expect_draft("a draft here");

    window.click("button", "Settings");
    window.click("radio", "box");
    window.shot("settings-there");
    window.click("tab", "Computers");
    window.expect_text(DIALOG, "Version 0.0.1");
    window.shot("settings-computers");
    window.click("button", "Remove box");
    window.expect_text(DIALOG, "Nothing there is stopped or deleted");
    window.click("button", "Remove");
    window.confirm("Close");
    assert_eq!((window.page.select("nav h2").unwrap().len(), there.turns(&thread).len()), (1, 2));
}
