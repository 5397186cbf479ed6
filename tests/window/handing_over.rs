//! What the window hands to the rest of the desktop: text to the clipboard, links to the browser, files to the editor.

use std::fs;

use respool_test_support::{Lab, wait_until};
use serde_json::json;

use crate::lab;
use crate::window::Window;

/// A thread with one turn, and `markdown` on its slate, which is drawn like a reply.
fn open_with(lab: &mut Lab, script: &str, markdown: &str) -> Window {
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, script);
    lab.call("slate/write", json!({"threadId": thread, "blocks": [{"id": "n", "type": "markdown", "text": markdown}]}));
    Window::open(lab)
}

#[test]
fn a_reply_and_a_code_block_are_copied() {
    let mut lab = lab();
    let window = open_with(&mut lab, "printf 'größer 大'", "```rust\nlet a = 1;\n```");
    for (button, text) in [("Copy the reply", "größer 大"), ("Copy the code", "let a = 1;")] {
        window.click("button", button);
        wait_until(&format!("“{text}” on the clipboard"), || {
            let pasted = window.desktop.command(&lab, "xclip").args(["-selection", "clipboard", "-out"]).output();
            pasted.unwrap().stdout == text.as_bytes()
        });
    }
}

#[test]
fn links_open_in_the_browser_and_files_in_the_editor() {
    let mut lab = lab();
    lab.sh(r#"cd ~ && mkdir -p bin .config .local/share/applications
        printf '#!/bin/sh\necho "$1" >> ~/opened\n' > bin/xdg-open && chmod +x bin/xdg-open
        printf '[Desktop Entry]\nType=Application\nName=Editor\nExec=%s %%f\n' ~/bin/xdg-open > .local/share/applications/editor.desktop
        printf '[Default Applications]\ntext/plain=editor.desktop\n' > .config/mimeapps.list"#);
    let path = format!("{}/bin:{}", lab.home.display(), lab.env["PATH"].display());
    lab.env.insert("PATH".into(), path.into());
    let markdown = "[the docs](https://example.invalid/docs) and [the notes](./my%20notes.txt:12)";
    let window = open_with(&mut lab, "touch 'my notes.txt' a.sh", markdown);
    let expect_opened = |last: &str| {
        wait_until(last, || fs::read_to_string(lab.home.join("opened")).is_ok_and(|all| all.trim().ends_with(last)));
    };

    window.click("link", "the docs");
    expect_opened("https://example.invalid/docs");
    window.click("link", "the notes");
    window.click("button", "Open in my editor");
    expect_opened("/my notes.txt");
    window.click("button", "Close the file");
    window.open_changes_of(1);
    window.click("button", "Open in my editor");
    expect_opened("/project/a.sh");
}
