//! Links to files, the viewer that they open, and the user's own editor.

use std::fs;

use respool_test_support::{Cli, wait_until};
use serde_json::json;

use crate::window::{CONTROL, END, ENTER, ESCAPE, RELEASE_MODIFIERS, Window};
use crate::{lab, rig};

const VIEWER: &str = "section[aria-label=File]";
const MARKED: &str = "section[aria-label=File] [aria-current]";

impl Window {
    #[track_caller]
    pub fn open_file(&self, typed: &str) {
        self.type_prompt(&format!("{CONTROL}p"));
        self.fill("combobox", "File name", &format!("{typed}{ENTER}"));
        self.expect_none("[role=dialog]");
    }

    /// Waits for the viewer to have this line marked, and in view.
    #[track_caller]
    fn expect_marked(&self, number: u32, words: &str) {
        let script = format!(
            "const row = document.querySelector('{MARKED}'), {{ x, y }} = row.getBoundingClientRect();
            return row.contains(document.elementFromPoint(x + 20, y + 5))
                && [...row.querySelectorAll(':scope > :not([data-author])')].map((it) => it.textContent)"
        );
        self.expect_script(&script, json!([number.to_string(), words]));
    }
}

#[test]
fn a_link_opens_its_line_and_the_viewer_follows_an_edit_and_a_rewind() {
    let mut rig = rig(Cli::Claude);
    rig.sh("mkdir lib && seq 400 | sed 's/.*/const n& = 0;/' > lib/index.js");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "first\nSAY See lib/index.js:200 and lib/gone.js:3.");
    let window = Window::open(&mut rig);

    window.click("link", "lib/index.js:200");
    window.expect_count("link", "lib/gone.js:3", 0);
    window.expect_marked(200, "const n200 = 0;");
    window.expect_text(&format!("{MARKED} .hljs-keyword"), "const");

    window.send("second\nRUN sed -i 1,100d lib/index.js && touch lib/gone.js");
    window.expect_turns(2);
    window.expect_marked(100, "const n200 = 0;");
    window.find("link", "lib/gone.js:3");

    window.preview_files();
    window.confirm("Rewind");
    window.expect_marked(200, "const n200 = 0;");
    window.expect_count("link", "lib/gone.js:3", 0);

    rig.sh("rm lib/index.js");
    window.expect_text(VIEWER, "not there any more");
}

#[test]
fn any_file_opens_by_name_and_a_large_one_can_be_searched_and_copied() {
    let mut lab = lab();
    let icon = concat!(env!("CARGO_MANIFEST_DIR"), "/icons/128x128.png");
    lab.sh(&format!("git init -q && echo '*.log' > .gitignore && mkdir docs && cp '{icon}' icon.png"));
    lab.sh("printf '# Guide\\n![Icon](../icon.png) ![Far](https://example.invalid/a.png) [Log](../a.log#L9)' > docs/guide.md");
    lab.sh("seq 400000 > a.log && head -c 1000000 /dev/zero | tr '\\0' x >> a.log && echo ' needle' >> a.log");
    lab.thread();
    let window = Window::open(&mut lab);

    window.open_file("guide");
    window.expect_text(&format!("{VIEWER} h1"), "Guide");
    window
        .expect_script("return [...document.querySelectorAll('main img')].map((it) => it.naturalWidth)", json!([128]));
    window.click("link", "Log");
    window.expect_marked(9, "9");

    window.open_file("a.log:300000");
    window.expect_marked(300_000, "300000");
    window.press(&format!("{CONTROL}f"));
    window.fill("textbox", "Find in the file", "needle");
    window.expect_text(&format!("{VIEWER} mark"), "needle");
    assert!(window.page.select("[data-row]").unwrap().len() < 200);
    window.press(&ESCAPE.to_string());

    // Git ignores it, so no watcher tells of this.
    lab.sh("echo appended >> a.log");
    wait_until("the new line", || {
        window.press(&END.to_string());
        window.text(VIEWER).is_ok_and(|text| text.contains("appended"))
    });
    window.press(&format!("{CONTROL}ac{RELEASE_MODIFIERS}"));
    wait_until("all of the file on the clipboard", || {
        let pasted = window.desktop.command(&lab, "xclip").args(["-selection", "clipboard", "-out"]).output();
        pasted.unwrap().stdout == fs::read(lab.folder.join("a.log")).unwrap()
    });
    window.press(&ESCAPE.to_string());
    window.expect_none(VIEWER);
}

#[test]
fn the_chosen_editor_gets_the_file_and_the_line() {
    let mut lab = lab();
    lab.sh(r#"seq 9 > '-a $(b).txt' && cd ~ && mkdir bin
        printf '#!/bin/sh\nprintf "[%%s]" "$@" > ~/opened\n' | tee bin/code > bin/nvim && chmod +x bin/*"#);
    let path = format!("{}/bin:{}", lab.home.display(), lab.env["PATH"].display());
    lab.env.insert("PATH".into(), path.into());
    let thread = lab.thread();
    lab.turn(&thread, r#"echo 'File "-a $(b).txt", line 7'"#);
    let window = Window::open(&mut lab);
    let file = lab.folder.join("-a $(b).txt").display().to_string();

    window.click("link", r#"-a $(b).txt", line 7"#);
    window.expect_marked(7, "7");
    for (editor, arguments) in [("VS Code", format!("[--goto][{file}:7]")), ("Neovim", format!("[+7][{file}]"))] {
        window.click("button", "Settings");
        window.click("tab", "Editor");
        window.click("radio", editor);
        window.confirm("Close");
        window.click("button", "Open in my editor");
        wait_until(&arguments, || fs::read_to_string(lab.home.join("opened")).is_ok_and(|got| got == arguments));
    }
}
