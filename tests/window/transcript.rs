use respool_test_support::{Cli, wait_for, wait_until};
use serde_json::{Value, json};

use crate::window::{CONTROL, ENTER, ESCAPE, Window};
use crate::{lab, rig};

const SCROLLER: &str = "const view = document.querySelector('section[aria-label=Conversation]');";

fn in_scroller(window: &Window, script: &str) -> Value {
    wait_for("the transcript", || window.page.run(&format!("{SCROLLER} {script}")).ok())
}

fn expect_at_end(window: &Window) {
    let script = "return view.scrollTop > 0 && view.scrollHeight - view.scrollTop - view.clientHeight < 2";
    wait_until("the transcript to be at its end", || in_scroller(window, script) == true);
}

/// The turn at the top of the view, and how far down it starts.
fn place(window: &Window) -> Value {
    let script = "const top = view.getBoundingClientRect().top;
        const turn = [...view.querySelectorAll('article')].find((turn) => turn.getBoundingClientRect().bottom > top);
        return turn && [turn.getAttribute('aria-label'), Math.round(turn.getBoundingClientRect().top - top)]";
    in_scroller(window, script)
}

#[test]
fn the_transcript_follows_output_unless_the_user_has_scrolled_up() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Long"}));
    lab.turn(&thread, "seq 200");
    let window = Window::open(&mut lab);
    expect_at_end(&window);

    window.send("seq 1000 1100; until test -e go; do sleep 0.1; done; seq 2000 2111");
    window.expect_text("article", "1099");
    expect_at_end(&window);

    in_scroller(&window, "view.scrollTop = 100");
    window.find("button", "Latest");
    lab.sh("touch go");
    window.expect_turns(2);
    assert_eq!(in_scroller(&window, "return view.scrollTop"), 100);

    window.open_thread("Long");
    expect_at_end(&window);
}

#[test]
fn a_long_thread_draws_few_turns_reads_older_ones_on_the_way_up_and_keeps_its_place() {
    let mut lab = lab();
    lab.thread_with(json!({"title": "Other"}));
    let thread = lab.thread_with(json!({"title": "Long"}));
    for number in 1..=50 {
        lab.turn(&thread, &format!("seq {}", number % 7));
    }
    let window = Window::open(&mut lab);
    expect_at_end(&window);
    window.expect_text("article", "Turn 50");

    wait_until("the first turn", || {
        in_scroller(&window, "view.scrollTop = 0");
        place(&window)[0] == "Turn 1"
    });
    assert!(window.page.select("article").unwrap().len() < 20);

    in_scroller(&window, "view.scrollTop = 700");
    wait_until("the place to be kept", || {
        window.page.run("return /\"offset\":[1-9]/.test(localStorage.places)").is_ok_and(|kept| kept == true)
    });
    let left = place(&window);
    window.open_thread("Other");
    window.open_thread("Long");
    wait_until(&format!("the place {left}"), || place(&window) == left);
    window.click("button", "Latest");
    expect_at_end(&window);
}

#[test]
fn huge_output_is_cut_down_and_the_rest_is_drawn_as_it_is_scrolled_to() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Loud"}));
    lab.turn(&thread, "yes 'a line of output' | head -c 100000000; echo; echo $((6 * 7))");
    let window = Window::open(&mut lab);
    let drawn = || in_scroller(&window, "return view.textContent.length").as_u64().unwrap();

    window.expect_text("article", "42");
    assert!(drawn() < 10_000);
    window.click("button", "Show the lines in between");
    window.expect_text("article [tabindex] pre", "a line of output");
    assert!(drawn() < 10_000);
}

/// The line of the match that the search is at, if that is in view, and its turn.
pub const MATCH_IN_VIEW: &str = "const [match] = CSS.highlights.get('current-match');
    const { left, top, height } = match.getBoundingClientRect();
    const seen = document.elementFromPoint(left + 2, top + height / 2);
    return seen.contains(match.startContainer) && [seen.closest('article').ariaLabel, String(match)]";

#[test]
fn find_reaches_turns_that_are_not_read_yet_and_lines_that_are_left_out() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Long"}));
    lab.turn(&thread, "seq 400; echo NEE''DLE; seq 400");
    for _ in 0..30 {
        lab.turn(&thread, "seq 5");
    }
    lab.turn(&thread, r"printf '10%%\r\033[31mnee\033[0mdle\n'");
    let window = Window::open(&mut lab);
    window.expect_text("article [data-colour=red]", "nee");

    window.type_prompt(&format!("{CONTROL}f"));
    window.expect_state("textbox", "Find in the conversation", ":focus");
    window.press("Needle");
    window.expect_script("return document.querySelector('[role=search] output').textContent", json!("1 of 2"));
    window.expect_script(MATCH_IN_VIEW, json!(["Turn 32", "needle"]));
    window.press(&ENTER.to_string());
    window.expect_script(MATCH_IN_VIEW, json!(["Turn 1", "NEEDLE"]));
    window.click("button", "Newer match");
    window.expect_script(MATCH_IN_VIEW, json!(["Turn 32", "needle"]));

    window.press(&ESCAPE.to_string());
    window.expect_state("textbox", "Prompt", ":focus");
    window.expect_script("return CSS.highlights.size", json!(0));
}

#[test]
fn calls_fold_until_a_search_opens_them_and_a_stopped_turn_continues() {
    let mut rig = rig(Cli::Claude);
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one\nRUN seq 100; echo nee''dle\nRUN false");
    let window = Window::open(&mut rig);
    window.expect_text("article summary", "Ran 1 command, 1 command failed");
    window.expect_none("article details details");

    window.type_prompt(&format!("{CONTROL}f"));
    window.fill("textbox", "Find in the conversation", "needle");
    window.expect_script(MATCH_IN_VIEW, json!(["Turn 1", "needle"]));
    window.click("button", "Close the search");

    window.send("two\nRUN sleep 600");
    window.expect_text("article [data-part$=summary]", "sleep 600");
    window.expect_text("article [role=timer]", " s");
    window.click("button", "Stop");
    window.click("button", "Continue");
    window.expect_turns(3);
    assert!(rig.model.heard().contains("You were interrupted."));
}

#[test]
fn a_prompt_is_edited_and_a_reply_is_retried_and_forked() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "echo ran >> ../runs");
    let window = Window::open(&mut lab);

    window.click("button", "Fork");
    window.find("dialog", "Fork from turn 1");
    window.confirm("Cancel");
    window.click("button", "Retry");
    window.confirm("Rewind and retry");
    wait_until("a second run", || lab.text("../runs").as_deref() == Some("ran\nran"));
    window.expect_turns(1);
    window.click("button", "Edit");
    window.confirm("Rewind");
    window.expect_draft("echo ran >> ../runs");
    window.expect_turns(0);
}
