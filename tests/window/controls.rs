//! The window as a user meets it: controls are found by role and name, and every step waits until it can be taken.

use std::path::Path;
use std::{fs, thread};

use respool_test_support::{Lab, wait_for, wait_until};
use serde_json::{Value, json};

use super::desktop::Desktop;
use super::webdriver::{Answer, Element, Session};

pub const ENTER: char = '\u{e007}';
pub const ESCAPE: char = '\u{e00c}';
pub const TAB: char = '\u{e004}';
pub const CONTROL: char = '\u{e009}';
pub const ALT: char = '\u{e00a}';
pub const END: char = '\u{e010}';
pub const HOME: char = '\u{e011}';
pub const UP: char = '\u{e013}';
pub const LEFT: char = '\u{e012}';
pub const RIGHT: char = '\u{e014}';
pub const DOWN: char = '\u{e015}';
pub const DELETE: char = '\u{e017}';
const SHIFT: char = '\u{e008}';
pub const RELEASE_MODIFIERS: char = '\u{e000}';

pub struct Window {
    // First, so that the app closes before its display does.
    pub page: Session,
    pub desktop: Desktop,
}

impl Window {
    /// Opens the window on whatever has been set up in `lab`.
    pub fn open(lab: &mut Lab) -> Self {
        lab.quit();
        let desktop = Desktop::start(lab);
        let window = Self { page: Session::start(desktop.command(lab, "WebKitWebDriver"), &lab.binary), desktop };
        window.find("button", "Settings");
        window
    }

    /// The controls with this role and exactly this name, in the page's order. An open dialog hides the others.
    pub fn all(&self, role: &str, name: &str) -> Answer<Vec<Element<'_>>> {
        let candidates = match role {
            "button" => "button",
            "radio" | "checkbox" | "textbox" | "combobox" => "input, textarea",
            _ => &format!("[role={role}]"),
        };
        let mut found = Vec::new();
        // The driver fails when asked for the name of something hidden.
        for element in self.page.select(&format!(":is({candidates}):not([hidden], [hidden] *)"))? {
            match element.name() {
                Ok(own) if own == name && element.role()? == role => found.push(element),
                Err(error) if element.is_drawn()? => return Err(error),
                _ => {}
            }
        }
        Ok(found)
    }

    #[track_caller]
    pub fn find(&self, role: &str, name: &str) -> Element<'_> {
        wait_for(&format!("the {role} “{name}”"), || self.all(role, name).ok()?.into_iter().next())
    }

    #[track_caller]
    pub fn expect_count(&self, role: &str, name: &str, count: usize) {
        let what = format!("{count} of the {role} “{name}”");
        wait_until(&what, || self.all(role, name).is_ok_and(|found| found.len() == count));
    }

    /// Waits for the control to match a selector, such as `:checked`.
    #[track_caller]
    pub fn expect_state(&self, role: &str, name: &str, css: &str) {
        wait_until(&format!("“{name}” to match {css}"), || self.find(role, name).matches(css) == Ok(true));
    }

    /// Clicks the first such control, once it is enabled.
    #[track_caller]
    pub fn click(&self, role: &str, name: &str) {
        self.expect_state(role, name, ":not(:disabled, [aria-disabled=true])");
        wait_for(&format!("a click on “{name}”"), || self.find(role, name).click().ok());
    }

    /// For what has no role or name of its own.
    #[track_caller]
    pub fn click_first(&self, css: &str) {
        wait_for(&format!("a click on {css}"), || self.page.select(css).ok()?.first()?.click().ok());
    }

    /// Types over what the field holds.
    #[track_caller]
    pub fn fill(&self, role: &str, name: &str, text: &str) {
        let field = self.find(role, name);
        field.type_keys(&format!("{CONTROL}a{RELEASE_MODIFIERS}")).unwrap();
        field.type_keys(text).unwrap();
    }

    /// The visible text of everything that `css` selects.
    pub fn text(&self, css: &str) -> Answer<String> {
        Ok(self.page.select(css)?.iter().map(Element::text).collect::<Answer<Vec<_>>>()?.join("\n"))
    }

    #[track_caller]
    pub fn expect_text(&self, css: &str, part: &str) {
        wait_until(&format!("“{part}” in {css}"), || self.text(css).is_ok_and(|text| text.contains(part)));
    }

    #[track_caller]
    pub fn expect_none(&self, css: &str) {
        wait_until(&format!("{css} to go"), || self.page.select(css).is_ok_and(|found| found.is_empty()));
    }

    #[track_caller]
    pub fn expect_script(&self, script: &str, result: Value) {
        wait_until(&format!("{result} from `{script}`"), || self.page.run(script).is_ok_and(|found| found == result));
    }

    /// Starts the page afresh, with only what it has stored.
    #[track_caller]
    pub fn reload(&self) {
        self.page.run("window.stale = true; location.reload()").unwrap();
        self.expect_script("return !window.stale", json!(true));
        self.find("button", "Settings");
    }

    #[track_caller]
    pub fn resize(&self, lab: &Lab, width: u32, height: u32) {
        let size = [width, height].map(|side| side.to_string());
        self.desktop.on_main_window(lab, &["windowsize", &size[0], &size[1]]);
        self.expect_script("return [innerWidth, innerHeight]", json!([width, height]));
    }

    /// Waits for the thread in view to have this many turns, and to have stopped working.
    #[track_caller]
    pub fn expect_turns(&self, count: usize) {
        wait_until(&format!("{count} turns"), || self.page.select("article").is_ok_and(|turns| turns.len() == count));
        self.expect_none("article [role=status]");
        self.expect_count("button", "Stop", 0);
    }

    /// Types into the composer, whose role depends on the agent.
    #[track_caller]
    pub fn type_prompt(&self, keys: &str) {
        let field = wait_for("the composer", || self.page.select("textarea[aria-label=Prompt]").ok()?.pop());
        for (number, line) in keys.split('\n').enumerate() {
            if number > 0 {
                field.type_keys(&format!("{SHIFT}{ENTER}{RELEASE_MODIFIERS}")).unwrap();
            }
            // The driver answers once it has typed every key, which for a long line outlasts a call's time under load.
            for piece in Vec::from_iter(line.chars()).chunks(80) {
                field.type_keys(&String::from_iter(piece)).unwrap();
            }
        }
    }

    /// Types into whatever has the focus.
    #[track_caller]
    pub fn press(&self, keys: &str) {
        wait_for("something to have the focus", || self.page.select(":focus").ok()?.pop()).type_keys(keys).unwrap();
    }

    #[track_caller]
    pub fn expect_draft(&self, text: &str) {
        wait_until(&format!("the draft “{text}”"), || {
            self.find("textbox", "Prompt").value().as_deref() == Ok(text)
        });
    }

    #[track_caller]
    pub fn send(&self, prompt: &str) {
        self.type_prompt(&format!("{prompt}{ENTER}"));
    }

    #[track_caller]
    pub fn open_thread(&self, title: &str) {
        wait_for(&format!("a click on “{title}”"), || self.row(title).click().ok());
        self.expect_text("h1", title);
    }

    #[track_caller]
    pub fn open_menu(&self, title: &str) {
        self.row(title).right_click().unwrap();
        self.find("menuitem", "Rename");
    }

    #[track_caller]
    pub fn choose_from_menu(&self, title: &str, item: &str) {
        self.open_menu(title);
        self.click("menuitem", item);
    }

    #[track_caller]
    pub fn open_changes_of(&self, turn: usize) {
        self.click_first(&format!("button[title='See the changes of turn {turn}']"));
    }

    /// Opens the dialog for the first turn, and asks for the files too.
    #[track_caller]
    pub fn preview_files(&self) {
        self.click("button", "Rewind to here");
        self.click("radio", "Conversation and files");
    }

    /// Presses a dialog's button, and waits for the dialog to close.
    #[track_caller]
    pub fn confirm(&self, button: &str) {
        self.click("button", button);
        self.expect_none("[role=dialog]");
    }

    /// The title in a thread's row. By text, because the name of the row has its state and its facts in it too.
    #[track_caller]
    fn row(&self, title: &str) -> Element<'_> {
        wait_for(&format!("“{title}” in the sidebar"), || {
            let rows = self.page.select("nav li [aria-current] > :first-child").ok()?;
            rows.into_iter().find(|row| row.text().is_ok_and(|text| text.trim() == title))
        })
    }

    /// Saves a picture of the window in `target/tmp`, for a person to look at.
    pub fn shot(&self, name: &str) {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        if self.page.screenshot().is_ok_and(|png| fs::write(&path, png).is_ok()) {
            eprintln!("a picture of the window: {}", path.display());
        }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if thread::panicking() {
            self.shot(&thread::current().name().unwrap_or("window").replace("::", "-"));
        }
    }
}
