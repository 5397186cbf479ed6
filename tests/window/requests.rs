use respool_test_support::{Cli, call};
use serde_json::json;

use crate::rig;
use crate::window::{ENTER, Window};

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
    window.find("textbox", "What to do instead").type_keys(&format!("leave it be{ENTER}")).unwrap();
    window.expect_turns(1);
    window.expect_text("article", "Denied");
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
    window.click("button", "Answer");
    window.expect_text("article", "Which store? SQLite");
    window.expect_turns(1);
    let result = rig.model.request()["messages"].to_string();
    assert!(result.matches("SQLite").count() > result.matches("Redis").count(), "{result}");
}
