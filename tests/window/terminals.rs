//! The drawer of terminals, with the keys and the pointer of the X server.

use respool_test_support::{Lab, wait_for, wait_until};
use serde_json::json;

use super::computers::known_computer;
use super::links::{cut, kill_and_reopen, mend};
use super::system::{expect_in, stand_in};
use crate::lab;
use crate::window::{UP, Window};

const DRAWER: &str = "[data-pane=terminals]";
const ROWS: &str = "[...document.querySelectorAll('.xterm-rows > div')]";

/// Whoever runs the tests, the shell is bash with a known prompt.
pub fn lab_with_bash() -> Lab {
    let mut lab = lab();
    lab.env.insert("SHELL".into(), "/bin/bash".into());
    lab.sh("echo \"PS1='ready> '\" > ~/.bash_profile");
    lab
}

struct User<'a> {
    window: &'a Window,
    lab: &'a Lab,
}

impl<'a> User<'a> {
    fn at(window: &'a Window, lab: &'a Lab) -> Self {
        window.desktop.focus_window(lab);
        Self { window, lab }
    }

    fn xdotool(&self, arguments: &[&str]) {
        self.window.desktop.xdotool(self.lab, arguments).unwrap();
    }

    fn press(&self, keys: &str) {
        self.xdotool(&Vec::from_iter(["key"].into_iter().chain(keys.split(' '))));
    }

    fn enter(&self, line: &str) {
        self.xdotool(&["type", "--", line]);
        self.press("Return");
    }

    fn open_shell(&self) {
        self.window.expect_state("textbox", "Prompt", ":focus");
        self.press("ctrl+grave");
        self.sees("ready>");
    }

    fn screen(&self) -> String {
        let rows = self.window.page.run(&format!("return {ROWS}.map((row) => row.textContent).join('\\n')"));
        rows.unwrap().as_str().unwrap().replace('\u{a0}', " ")
    }

    #[track_caller]
    fn sees(&self, text: &str) {
        wait_until(&format!("“{text}” in the terminal"), || self.screen().contains(text));
    }

    /// Moves the pointer to the start of the row that begins with `text`.
    #[track_caller]
    fn point_at(&self, text: &str) {
        let script = format!(
            "const box = {ROWS}.find((row) => row.textContent.startsWith({}))?.getBoundingClientRect();
            return box && [box.x + 12, box.y + 8].map((place) => String(Math.round(place)))",
            json!(text)
        );
        let place = || serde_json::from_value::<[String; 2]>(self.window.page.run(&script).ok()?).ok();
        let [x, y] = wait_for(&format!("a row with “{text}”"), place);
        self.window.desktop.on_main_window(self.lab, &["mousemove", "--window", "%1", &x, &y]);
    }
}

#[track_caller]
fn expect_file(lab: &Lab, path: &str, text: &str) {
    wait_until(&format!("“{text}” in {path}"), || lab.text(path).as_deref() == Some(text));
}

#[test]
fn vim_htop_and_a_password_prompt_work_and_their_keys_are_not_the_windows() {
    let mut lab = lab_with_bash();
    lab.thread();
    let window = Window::open(&mut lab);
    let user = User::at(&window, &lab);

    window.expect_state("textbox", "Prompt", ":focus");
    // Without waiting for the terminal.
    user.press("ctrl+grave");
    user.enter("vim -u NONE note");
    user.sees("[New");
    user.enter("iwrong");
    user.press("Escape u i o n e space t w o ctrl+w ctrl+j x Escape ctrl+g");
    user.sees("[Modified]");
    user.enter(":wq");
    expect_file(&lab, "note", "one \nx");
    window.expect_none("[role=dialog], [data-pane=changes]");

    user.sees("ready>");
    user.enter("read -rsp 'Pass''word: ' word; echo $word > word; echo tha''nks");
    user.sees("Password:");
    user.enter("sesame");
    user.sees("thanks");
    assert_eq!((lab.text("word").as_deref(), user.screen().contains("sesame")), (Some("sesame"), false));

    user.enter("htop");
    user.sees("F10");
    window.shot("terminal-htop");
    user.press("ctrl+shift+w");
    window.expect_text("[role=dialog]", "htop is still running");
    window.confirm("Cancel");
    window.expect_state("textbox", "Terminal input", ":focus");
    user.press("F10");
    user.sees("thanks");
    user.press("ctrl+shift+j");
    window.expect_state("textbox", "Prompt", ":focus");
    user.press("ctrl+shift+j");
    user.enter("exit");
    window.expect_none(DRAWER);
    window.expect_state("textbox", "Prompt", ":focus");
    window.expect_turns(0);
}

#[test]
fn a_terminal_outlives_the_window_and_only_a_program_that_still_waits_is_answered() {
    let mut lab = lab_with_bash();
    lab.thread();
    lab.sh(r#"echo 'IFS= read -rsd c -p "$(printf "\033[c")" kind; echo "${kind#??}" > kind' >> ~/.bash_profile"#);
    let window = Window::open(&mut lab);
    let user = User::at(&window, &lab);
    user.open_shell();
    assert_eq!(lab.text("kind").unwrap(), "?1;2");

    let height = format!("return document.querySelector('{DRAWER}').offsetHeight");
    let taller = window.page.run(&height).unwrap().as_u64().unwrap() + 48;
    window.find("separator", "Height of the terminals").type_keys(&UP.to_string().repeat(2)).unwrap();
    window.expect_script(&height, json!(taller));
    user.press("ctrl+shift+j ctrl+shift+j");
    user.enter("kept=yes; stty size > size; vim -u NONE note");
    user.sees("[New");
    let rows = user.screen().split('\n').count();
    assert_eq!(lab.text("size").unwrap().split(' ').next(), Some(&*rows.to_string()));
    user.enter("ibefore");
    user.sees("before");

    let window = kill_and_reopen(window, &mut lab);
    let user = User::at(&window, &lab);
    user.sees("before");
    window.expect_script(&height, json!(taller));
    window.expect_state("textbox", "Prompt", ":focus");
    user.press("ctrl+shift+j a Escape");
    user.enter(":wq");
    expect_file(&lab, "note", "before\na");
    user.sees("ready>");
    user.enter("echo $kept > kept");
    expect_file(&lab, "kept", "yes");
}

#[test]
fn a_flood_of_output_leaves_the_window_usable_and_ctrl_c_ends_it() {
    let mut lab = lab_with_bash();
    lab.thread();
    let window = Window::open(&mut lab);
    let user = User::at(&window, &lab);
    user.open_shell();

    user.enter("line=$(printf %0999d 7); yes $line | head -c 100M; touch past; yes $line");
    wait_until("100 MB to be printed", || lab.text("past").is_some());
    user.sees("0000007");
    user.press("ctrl+shift+j");
    window.type_prompt("still typing");
    window.expect_draft("still typing");
    user.press("ctrl+shift+j ctrl+c");
    user.sees("ready>");
    user.enter("echo $((6 * 7))nd");
    user.sees("42nd");
}

#[test]
fn output_reaches_the_clipboard_the_browser_and_the_composer_only_by_the_users_hand() {
    let mut lab = lab_with_bash();
    let opened = stand_in(&mut lab, "xdg-open");
    lab.thread();
    lab.sh(r"seq 50 > a.txt; printf '\033]52;c;c3RvbGVu\a\033]8;;http://localhost:1/real\aweb\033]8;;\a\n' > codes
        printf 'a.txt:30\nchosen\n' >> codes");
    let window = Window::open(&mut lab);
    let user = User::at(&window, &lab);
    user.open_shell();

    user.enter("cat codes");
    user.point_at("web");
    window.expect_text(DRAWER, "http://localhost:1/real");
    assert_eq!((window.desktop.clipboard(&lab).as_str(), opened.exists()), ("", false));
    user.xdotool(&["click", "1"]);
    expect_in(&opened, "http://localhost:1/real");

    user.point_at("chosen");
    user.xdotool(&["click", "--repeat", "2", "1"]);
    window.find("button", "Send to composer");
    user.press("ctrl+shift+c");
    wait_until("the copy", || window.desktop.clipboard(&lab) == "chosen");
    user.press("ctrl+shift+s");
    window.expect_draft("```\nchosen\n```\n");
    window.expect_state("textbox", "Prompt", ":focus");

    // From another program, since a page may always read what it has copied itself.
    lab.sh("printf chosen > copied");
    let _owner = window.desktop.copy(&lab, "UTF8_STRING", &lab.folder.join("copied"));
    user.press("ctrl+shift+j ctrl+shift+v");
    user.sees("ready> chosen");
    user.xdotool(&["click", "3"]);
    window.shot("terminal-menu");
    window.click("menuitem", "Paste");
    user.sees("ready> chosenchosen");
    window.expect_state("textbox", "Terminal input", ":focus");
    user.press("ctrl+shift+f");
    window.fill("textbox", "Find in the terminal", "chosen");
    window.expect_text(&format!("{DRAWER} output"), "1 of 3");
    window.shot("terminal-find");
    window.click("button", "Close the search");

    user.press("ctrl+u");
    user.point_at("a.txt:30");
    window.expect_text(&format!("{DRAWER} p"), "a.txt:30");
    user.xdotool(&["click", "1"]);
    window.expect_text("[aria-label=File]", "30");
}

#[test]
fn a_bang_command_runs_in_a_terminal_and_is_no_turn() {
    let mut lab = lab_with_bash();
    lab.thread();
    let window = Window::open(&mut lab);
    let user = User::at(&window, &lab);

    window.type_prompt("!read -p 'Na''me? ' name; touch $name; exit 3");
    window.expect_text("main", "Runs in a terminal, and is no turn");
    window.click("button", "Run");
    user.sees("Name?");
    user.enter("made");
    window.expect_text(DRAWER, "Exited with code 3");
    user.press("Escape");
    window.expect_state("textbox", "Prompt", ":focus");
    window.expect_draft("");

    window.send("!sleep 600");
    window.find("tab", "sleep 600");
    window.click("button", "Close the terminal");
    window.confirm("End it and close");
    user.sees("Name? made");
    window.click("button", "Close the terminal");
    window.expect_none(DRAWER);
    window.expect_turns(0);
    assert_eq!(lab.sh("ls"), "made");
}

#[test]
fn a_terminal_on_another_computer_catches_up_after_a_lost_link_and_gets_no_stale_typing() {
    let (mut here, mut there) = (lab(), lab_with_bash());
    let server = known_computer(&mut here, &mut there);
    there.thread();
    let window = Window::open(&mut here);
    let user = User::at(&window, &here);
    user.open_shell();

    user.enter("echo fir''st; until [ -e go ]; do sleep 0.1; done; echo mean''while; touch done");
    user.sees("first");
    cut(&server, &window);
    window.expect_text(DRAWER, "What you type does not reach this terminal");
    user.enter("touch stale");
    there.sh("touch go");
    expect_file(&there, "done", "");
    mend(&server, &window);
    user.sees("meanwhile");
    window.expect_text(DRAWER, "Some of what you typed did not reach the terminal");
    user.enter("ls > ../listed");
    expect_file(&there, "../listed", "done\ngo");
}
