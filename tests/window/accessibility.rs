//! Runs axe-core, with all of its default rules, on every screen in both themes.

use std::fs;

use respool_test_support::{Cli, Rig, Server, call, wait_for};
use serde_json::{Value, json};

use crate::window::{ALT, CONTROL, DELETE, END, ENTER, ESCAPE, RIGHT, UP, Window};
use crate::{lab, rig};

pub const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/node_modules/axe-core/axe.min.js");
/// Axe reads an element's parts at different moments. So if all that it faults changed meanwhile, it looks again.
pub const RUN_AXE: &str = "window.found = null;
    const describe = (rule) => rule.nodes.map((node) => `${rule.id}: ${node.html.slice(0, 200)}\\n${node.failureSummary}`);
    async function audit(triesLeft) {
        const changes = [];
        const observer = new MutationObserver((records) => changes.push(...records));
        observer.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
        const {violations} = await axe.run({resultTypes: ['violations'], elementRef: true});
        observer.disconnect();
        const faulted = violations.flatMap((rule) => rule.nodes);
        const hasChanged = ({element}) => changes.some(({target}) => element.contains(target));
        const isTorn = faulted.length > 0 && faulted.every(hasChanged);
        return isTorn && triesLeft > 0 ? audit(triesLeft - 1) : violations.flatMap(describe);
    }
    audit(2).then((found) => window.found = found, (error) => window.found = [`axe failed: ${error}`])";
const DIALOG: &str = "[role=dialog]";
const THEMES: [(&str, bool); 2] = [("Adwaita", false), ("Adwaita:dark", true)];

#[test]
fn the_first_screen_and_adding_a_computer_have_no_violation() {
    let start_a_server = |rig: &mut Rig| {
        let there = lab();
        let server = Server::with_host(&there, &there.host_binary());
        server.introduce(rig, "box", "");
        rig.sh(": > ~/.ssh/known_hosts");
        (server, there)
    };
    tour(start_a_server, &[first_run, another_computer]);
}

#[test]
fn a_conversation_and_its_time_machine_have_no_violation() {
    tour(make_threads, &[conversation, time_machine]);
}

#[test]
fn the_ways_back_and_the_diffs_have_no_violation() {
    tour(make_threads, &[ways_back, worktree]);
}

#[test]
fn the_palette_the_keys_and_settings_have_no_violation() {
    tour(make_threads, &[the_window]);
}

#[test]
fn requests_the_queue_and_a_threads_menu_have_no_violation() {
    tour(make_threads, &[requests]);
}

#[test]
fn the_sidebar_the_search_and_a_new_thread_have_no_violation() {
    tour(make_threads, &[search, new_thread, sidebar]);
}

#[test]
fn an_approval_held_prompts_grants_and_a_shared_folder_have_no_violation() {
    let make_neighbours = |rig: &mut Rig| {
        let thread = rig.thread_with(json!({"title": "Notes"}));
        rig.turn(&thread, r"printf '\033[3%smcolour \033[9%smbright\n' $(seq 0 7 | sed p)");
        rig.turn(&thread, "echo two > a.txt");
        rig.thread_with(json!({"agent": "claude", "access": "ask", "title": "Asking"}));
    };
    tour(make_neighbours, &[approval, grants, shared_folder]);
}

#[test]
fn the_viewer_the_terminals_what_runs_and_a_projects_commands_have_no_violation() {
    let make_project = |rig: &mut Rig| {
        fs::write(rig.folder.join("respool.toml"), "setup = 'echo fetching; false'\n[run]\ndev = 'true'").unwrap();
        rig.sh(r#"echo "const a = ['b', 1]; // c" > a.ts; echo '# Guide to [it](a.ts)' > guide.md"#);
        rig.sh("git init -q && git add . && git commit -qm first");
        rig.thread_with(json!({"title": "Aside", "worktree": true, "setup": true, "ask": true}));
        rig.thread_with(json!({"title": "Notes"}));
    };
    tour(make_project, &[viewer, running, setup_and_terminals]);
}

/// Visits the screens once in each theme, from the same start.
pub fn tour<T>(prepare: fn(&mut Rig) -> T, screens: &[fn(&mut Audit)]) {
    let mut violations = Vec::new();
    for (theme, dark) in THEMES {
        let mut rig = rig(Cli::Claude);
        rig.set("GTK_THEME", theme);
        let _kept = prepare(&mut rig);
        let window = Window::open(&mut rig);
        assert_eq!(window.page.run("return matchMedia('(prefers-color-scheme: dark)').matches"), Ok(json!(dark)));
        window.page.run(&fs::read_to_string(AXE).unwrap()).unwrap();
        for screen in screens {
            screen(&mut Audit { window: &window, violations: &mut violations });
        }
    }
    assert!(violations.is_empty(), "{} violations, each printed above", violations.len());
}

pub struct Audit<'a> {
    pub window: &'a Window,
    violations: &'a mut Vec<String>,
}

impl Audit<'_> {
    /// Checks the screen, once `css` shows these words.
    #[track_caller]
    pub fn check(&mut self, css: &str, words: &str) {
        self.window.expect_text(css, words);
        self.window.page.run(RUN_AXE).unwrap();
        let found = wait_for("axe", || self.window.page.run("return window.found").ok().filter(Value::is_array));
        let named = |violation: &Value| format!("at “{words}”, {}", violation.as_str().unwrap());
        let found: Vec<_> = found.as_array().unwrap().iter().map(named).collect();
        // Printed at once, since a later step may fail first.
        found.iter().for_each(|violation| println!("{violation}"));
        self.violations.extend(found);
    }

    /// Checks the top dialog, and closes it.
    #[track_caller]
    pub fn dialog(&mut self, words: &str) {
        self.check(DIALOG, words);
        let open = || self.window.page.select(DIALOG).unwrap().len();
        let before = open();
        self.window.press(&ESCAPE.to_string());
        wait_for("the dialog to close", || (open() < before).then_some(()));
    }

    fn key(&self, modifier: char, key: char) {
        self.window.type_prompt(&format!("{modifier}{key}"));
    }
}

/// A thread named Notes with a slate, a cut turn, a named checkpoint and an edit of the user's.
fn make_threads(rig: &mut Rig) {
    rig.sh("git init -q && echo 'const a = 1;' > a.ts && git add . && git commit -qm first");
    let thread = rig.thread_with(json!({"agent": "claude", "access": "full", "title": "Notes"}));
    let reply = r"SAY ## Done\n\nSee [this](https://example.com).\n\n```ts\nconst a = 'b'; // c\n```\n\n| A |\n|-|\n| b |\n\n- [x] one\n\n> [!WARNING]\n> Mind $a^2$.\n\n```mermaid\nflowchart LR\nA --> B\n```";
    rig.turn(&thread, &format!("alpha\nTHINK about it\nRUN echo 'const a = 2; // b' > a.ts\n{reply}"));
    let kept = rig.turn(&thread, "bravo\nWRITE b.txt two");
    rig.turn(&thread, "charlie\nRUN echo three > b.txt");
    rig.rewind(&thread, &kept, "both");
    rig.call("checkpoint/create", json!({"threadId": thread, "name": "safe"}));
    rig.sh("echo mine > b.txt");
    let series = json!([{"name": "Time", "values": [1, 2]}]);
    let blocks = json!([
        {"id": "a", "type": "markdown", "text": "## The plan"},
        {"id": "b", "type": "checklist", "label": "Steps", "items": [{"text": "Build", "checked": true}]},
        {"id": "c", "type": "progress", "label": "Files", "value": 3, "max": 8},
        {"id": "d", "type": "figures", "items": [{"label": "Requests", "value": 12, "note": "a day"}]},
        {"id": "e", "type": "table", "columns": ["Name"], "rows": [["one"]]},
        {"id": "f", "type": "chart", "kind": "line", "categories": ["a", "b"], "series": series},
        {"id": "g", "type": "choice", "label": "Target", "options": ["staging", "production"]},
        {"id": "h", "type": "input", "label": "Tag"},
        {"id": "i", "type": "toggle", "label": "Dry run"},
        {"id": "j", "type": "button", "label": "Check", "action": {"type": "command", "command": "true"}},
        {"id": "k", "type": "output", "text": "printed", "problem": "it failed"},
    ]);
    rig.call("slate/write", json!({"threadId": thread, "blocks": blocks}));
}

fn first_run(audit: &mut Audit) {
    audit.check("main", "Try the sample project");
}

fn another_computer(audit: &mut Audit) {
    let window = audit.window;
    window.click("button", "Add a computer");
    window.click("button", "box");
    audit.check(DIALOG, "fingerprint");
    window.click("button", "Yes");
    audit.check(DIALOG, "Parent folder");
    window.click("button", "Choose this folder");
    audit.dialog("Create thread");
}

fn conversation(audit: &mut Audit) {
    let window = audit.window;
    window.expect_text("aside", "The plan");
    audit.check("main", "done: bravo");
    window.click("button", "Check");
    audit.dialog("true");
    audit.key(CONTROL, 'j');
    window.expect_none("aside");
    window.page.run("document.querySelectorAll('details').forEach((fold) => fold.open = true)").unwrap();
    window.expect_text("main", "about it");
    // The calls are drawn only once their own fold is open.
    window.page.run("document.querySelectorAll('details').forEach((fold) => fold.open = true)").unwrap();
    window.expect_script("return document.querySelector('img[alt^=Diagram]').naturalWidth > 0", json!(true));
    audit.check("main", "about it");
    window.type_prompt("/");
    audit.check("[role=listbox]", "/rewind");
    window.fill("textbox", "Prompt", &format!("/access{ENTER}"));
    audit.check("[role=menu]", "Ask first");
    window.press(&ESCAPE.to_string());
    window.expect_none("[role=menu]");
}

fn time_machine(audit: &mut Audit) {
    let window = audit.window;
    let press = |keys: &[char]| {
        window.expect_state("tree", "History", ":focus:not([aria-busy=true])");
        window.press(&String::from_iter(keys));
    };
    audit.key(ALT, 'h');
    press(&[RIGHT, 'c']);
    audit.check(DIALOG, "step 1");
    press(&['f']);
    audit.dialog("Where it runs");
    press(&['s']);
    audit.dialog("Instructions");
    press(&[END, UP, 't']);
    audit.dialog("on top of HEAD");
    press(&[DELETE]);
    audit.dialog("Delete this checkpoint?");
    press(&[ESCAPE]);
    window.expect_none(DIALOG);
}

fn ways_back(audit: &mut Audit) {
    let window = audit.window;
    window.expect_text("aside", "The plan");
    audit.key(CONTROL, 'j');
    window.expect_none("aside");
    window.preview_files();
    audit.check(DIALOG, "b.txt");
    window.click("button", "More choices");
    audit.dialog("Files only");
    for (key, words) in [('z', "b.txt"), ('t', "b.txt"), ('x', "b.txt"), ('u', "Keep it as it is")] {
        audit.key(ALT, key);
        audit.dialog(words);
    }
    window.open_changes_of(1);
    audit.check("section[aria-label=Changes]", "const a = 2");
    window.click("button", "Changes");
    window.click("button", "Changes");
    window.find("textbox", "Commit message");
    window.click("button", "Side by side");
    audit.check("section[aria-label=Changes]", "const a = 2");
    window.click_first("section[aria-label=Changes] [data-kind=added] [data-number]");
    window.find("textbox", "Comment on a.ts, line 1");
    audit.check("section[aria-label=Changes]", "a.ts");
    window.press("Why two?");
    window.click("button", "Comment");
    window.click("checkbox", "Viewed b.txt");
    audit.check("[data-comment] p", "Why two?");
    window.click("button", "Changes");
}

fn the_window(audit: &mut Audit) {
    let window = audit.window;
    audit.key(CONTROL, 'k');
    audit.check(DIALOG, "Actions");
    window.press("bravo");
    audit.dialog("In conversations");
    audit.key(CONTROL, '/');
    audit.dialog("Going back");
    audit.key(CONTROL, 'n');
    window.click("button", "Import a conversation");
    audit.dialog("Claude Code in");
    audit.dialog("Edit freely");
    window.click("button", "Help");
    audit.dialog("Open the logs");
    window.click("button", "Settings");
    window.expect_text(DIALOG, "Version");
    window.click_first("section[aria-label='Claude Code'] button");
    audit.dialog("How to run");
    for tab in window.page.select("[role=dialog] [role=tab]").unwrap() {
        tab.click().unwrap();
        audit.check("[role=tab][aria-selected=true]", &tab.text().unwrap());
    }
    audit.dialog("Settings");
    for (action, words) in [("rename the", "Rename thread"), ("delete the", "Delete this thread?")] {
        audit.key(CONTROL, 'k');
        window.fill("combobox", "Search actions, threads and conversations", &format!("{action}{ENTER}"));
        audit.dialog(words);
    }
}

fn worktree(audit: &mut Audit) {
    let window = audit.window;
    window.send("/branch");
    window.click("radio", "New git worktree");
    window.confirm_fork();
    audit.check("h1", "Notes (fork)");
    window.send("delta\nRUN echo new > c.txt");
    window.expect_text("main", "done: delta");
    window.expect_count("button", "Stop", 0);
    window.click("button", "Apply to the main folder");
    audit.dialog("c.txt");
}

fn requests(audit: &mut Audit) {
    let window = audit.window;
    let options = ["Redis", "SQLite"].map(|label| json!({"label": label, "description": "A store"}));
    let question = json!({"question": "Which store?", "header": "Store", "multiSelect": false, "options": options});
    let (ask, restore) = (
        call("AskUserQuestion", json!({"questions": [question]})),
        call("checkpoint_restore", json!({"name": "safe"})),
    );
    window.send(&format!("asking\n{ask}\nRUN touch risky\n{restore}"));
    window.find("radio", "SQLite");
    window.send("later");
    audit.check("main", "1 prompt queued");
    window.click("radio", "SQLite");
    window.click("button", "Answer");
    audit.check("main", "risky will be removed");
    audit.key(ALT, 'u');
    audit.dialog("This thread is working");

    window.click("button", "Allow");
    window.expect_text("main", "done: later");
    window.expect_count("button", "Stop", 0);
    window.open_menu("Notes");
    audit.check("[role=menu]", "Rename");
}

fn search(audit: &mut Audit) {
    let window = audit.window;
    window.expect_text("aside", "The plan");
    audit.key(CONTROL, 'f');
    window.fill("textbox", "Find in the conversation", "bravo");
    audit.check("[role=search]", "1 of");
    window.click("button", "Close the search");
}

fn new_thread(audit: &mut Audit) {
    let window = audit.window;
    audit.key(CONTROL, 'n');
    window.fill("textbox", "First prompt", "/");
    audit.check(DIALOG, "Worktree");
    window.fill("textbox", "First prompt", "echo");
    window.click_first("[role=dialog] button[aria-label^=Agent]");
    audit.check("[role=menu]", "Shell");
    window.choose("Shell");
    audit.dialog("Create and send");
}

fn sidebar(audit: &mut Audit) {
    let window = audit.window;
    window.click("button", "project");
    window.expect_none("nav [aria-current]");
    audit.check("nav", "project");
    audit.key(CONTROL, 'b');
    window.expect_none("nav li");
    audit.check("h1", "Notes");
}

fn approval(audit: &mut Audit) {
    let window = audit.window;
    window.expect_text("h1", "Asking");
    let long = call("Bash", json!({"command": "touch a;\n".repeat(30)}));
    window.send(&format!("asking\nRUN git init -q\n{long}"));
    window.expect_state("button", "Always allow in this project", ":not([aria-disabled=true])");
    window.find("button", "1 thread waiting for you");
    audit.check("main", "git init");
    window.click("button", "Always allow in this project");
    window.expect_text("main", "Show all");
    window.expect_state("button", "Deny", ":not([aria-disabled=true])");
    window.send("later");
    window.send("/rewind");
    audit.check("main", "opens when this turn ends");
    window.click("button", "Cancel");
    window.click("button", "Stop");
    audit.check("main", "1 prompt held");
}

fn grants(audit: &mut Audit) {
    audit.key(CONTROL, ',');
    audit.window.click("tab", "Always allow");
    audit.dialog("git init");
}

fn shared_folder(audit: &mut Audit) {
    let window = audit.window;
    window.open_thread("Notes");
    audit.check("main", "bright");
    window.click("button", "Rewind to here");
    audit.check(DIALOG, "also worked in this folder");
    window.click("button", "Only this thread's changes");
    audit.dialog("a.txt");
}

fn viewer(audit: &mut Audit) {
    let window = audit.window;
    window.open_thread("Notes");
    window.send("echo a.ts:1");
    window.click("link", "a.ts:1");
    window.expect_text("[aria-current] .hljs-keyword", "const");
    window.click("button", "Find in the file");
    window.fill("textbox", "Find in the file", "a");
    audit.check("[role=search]", "1 of");
    audit.key(CONTROL, 'p');
    audit.dialog("guide.md");
    window.open_file("guide");
    audit.check("section[aria-label=File]", "Guide to");
    window.click("button", "Close the file");
}

fn running(audit: &mut Audit) {
    let window = audit.window;
    window.send("(echo started; exec sleep 600) > ~/log 2>&1 &");
    window.click_first("section[aria-label='Left running'] [aria-label^=Output]");
    audit.check("section[aria-label='Left running']", "started");
}

fn setup_and_terminals(audit: &mut Audit) {
    let window = audit.window;
    window.open_thread("Aside");
    audit.check("main", "Set up this worktree?");
    window.click("button", "Run");
    window.expect_text("main", "The worktree is not set up");
    window.click("button", "Find in the terminal");
    audit.check(".xterm-rows", "fetching");
    window.click("button", "Edit respool.toml");
    window.find("textbox", "respool.toml");
    audit.dialog("respool.toml");
    window.click("button", "Run a command");
    audit.check("[role=menu]", "dev");
    window.click("menuitem", "dev true");
    audit.dialog("Run this command?");
}
