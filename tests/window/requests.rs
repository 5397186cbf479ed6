use respool_test_support::{Cli, call};
use serde_json::json;

use crate::rig;
use crate::window::{ENTER, Window};

const IS_IN_VIEW: &str = "const [view, request] = ['[aria-label=Conversation]', '[data-request]']
        .map((css) => document.querySelector(css).getBoundingClientRect());
    return request.top >= view.top && request.bottom <= view.bottom";

#[test]
fn an_approval_shows_the_diff_or_the_command_and_obeys_the_answer() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("ask");
    let window = Window::open(&mut rig);

    window.send("writing\nWRITE note.txt <b>hello</b>\nRUN touch ran");
    window.expect_text("article section figure", "<b>hello</b>");
    assert_eq!(rig.text("note.txt"), None);
    window.click("button", "Allow once");
    window.expect_text("article section pre", "touch ran");
    window.fill("textbox", "What to do instead", "leave it be");
    window.reload();
    window.expect_state("button", "Deny", ":not([aria-disabled=true])");
    window.find("textbox", "What to do instead").type_keys(&ENTER.to_string()).unwrap();
    window.expect_turns(1);
    window.expect_state("textbox", "Prompt", ":focus");
    window.expect_text("article summary", "Edited 1 file, 1 command denied");
    window.click_first("article summary");
    window.expect_script(
        "return [...document.querySelectorAll('article details details summary')].map((call) => call.textContent)",
        json!(["Writenote.txtAllowed", "Bashtouch ranDenied"]),
    );
    assert_eq!((rig.text("note.txt").as_deref(), rig.text("ran")), (Some("<b>hello</b>"), None));
    assert!(rig.model.heard().contains("leave it be"));
}

#[test]
fn a_question_is_answered_in_place_and_keeps_its_answer() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("ask");
    let window = Window::open(&mut rig);

    let options = ["Redis", "SQLite"].map(|label| json!({"label": label, "description": "A store"}));
    let question = json!({"question": "Which store?", "header": "Store", "multiSelect": false, "options": options});
    window.send(&format!("asking\n{}", call("AskUserQuestion", json!({"questions": [question]}))));
    window.expect_state("button", "Answer", ":disabled");
    window.click("radio", "SQLite");
    window.reload();
    window.expect_state("radio", "SQLite", ":checked");
    window.click("button", "Answer");
    window.expect_text("article", "Which store? SQLite");
    window.expect_turns(1);
    let result = rig.model.request()["messages"].to_string();
    assert!(result.matches("SQLite").count() > result.matches("Redis").count(), "{result}");
}

#[test]
fn a_double_click_allows_one_command_and_a_long_one_says_so_within_a_small_window() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("ask");
    let long = call("Bash", json!({"command": Vec::from_iter((1..=62).map(|n| format!("touch f{n}"))).join("\n")}));
    let window = Window::open(&mut rig);

    window.send(&format!("two\nRUN touch first\n{long}"));
    window.expect_state("button", "Allow once", ":not([aria-disabled=true])");
    window.find("button", "Allow once").double_click().unwrap();
    window.find("button", "Show all 62 lines");
    for width in [900, 720] {
        window.resize(&rig, width, 600);
        window.expect_script(IS_IN_VIEW, json!(true));
    }
    window.click("button", "Show all 62 lines");
    window.expect_script(
        "const box = document.querySelector('[data-whole]'); return box.scrollHeight <= box.clientHeight",
        json!(true),
    );
    window.click("button", "Waiting for you");
    window.click("button", "Deny");
    window.expect_turns(1);
    assert_eq!(rig.sh("ls"), "first");
}

#[test]
fn a_long_command_and_its_answers_stay_in_view_above_a_queue_with_its_grants_folded() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("ask");
    let window = Window::open(&mut rig);
    window.resize(&rig, 720, 600);

    let command = r"printf '\033[31mred\033[0m \033[1;33myel\033[0m \033[30mblack\033[37m white\033[0m\n10%%\r100%% needle\n'; touch c";
    window.send(&format!("long\nRUN {command}"));
    window.find("button", "Allow once");
    for prompt in ["one", "two", "three"] {
        window.send(prompt);
    }
    window.expect_text("main", "3 prompts queued");
    window.expect_script(IS_IN_VIEW, json!(true));
    window.click("button", "Always allow…");
    window.expect_text("[data-request]", "until you remove it in Settings");
    window.click("button", "Always allow in this project");
    window.expect_turns(4);
    assert!(rig.folder.join("c").exists());
}
