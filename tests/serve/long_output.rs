//! With `shorten`, a page of turns is small, and what it leaves out can be read and searched.

use super::costs::peak_megabytes;
use super::*;

const A_MEGABYTE: &str = "yes 'a line of output' | head -c 1000000";

fn shortened(params: Value) -> Value {
    with(params, json!({"shorten": true}))
}

fn numbers(lines: std::ops::RangeInclusive<u32>) -> String {
    lines.map(|number| format!("{number}\n")).collect()
}

#[test]
fn long_output_comes_as_its_ends_with_its_true_size_and_is_whole_without_the_parameter() {
    let mut lab = empty_lab();
    let thread = lab.thread();
    lab.turn(&thread, "seq 300");
    let turn = lab.turn(&thread, r"printf '\033[1m1\033[0m\n'; seq 2 99; printf '\033[31m'; seq 100 5000");
    // A turn's changes are counted after it has ended, which could fall between two reads.
    wait_until("the counts", || lab.turns(&thread).iter().all(|turn| !turn["changes"].is_null()));
    let (whole, short) = (lab.read(&thread), lab.call("thread/read", shortened(of(&thread))));

    assert_eq!(lab.call("thread/read", with(of(&thread), json!({"shorten": false}))), whole);
    assert!(!whole.to_string().contains("shortened") && !whole.to_string().contains("replyIndex"));
    assert_eq!(whole["turns"][1]["reply"], numbers(1..=5000));
    assert_eq!(short["turns"][0], whole["turns"][0]);

    let (latest, tail) = (&short["turns"][1], numbers(4901..=5000));
    let item = &latest["items"][0];
    assert_eq!((&latest["reply"], &latest["replyIndex"]), (&json!(""), &json!(0)));
    assert_eq!(item["content"]["text"], numbers(1..=20));
    assert_eq!(item["content"]["styled"], format!("\x1b[1m1\x1b[0m\n{}", numbers(2..=20)));
    let tail = json!({"text": tail, "styled": format!("\x1b[0m\x1b[31m{tail}")});
    assert_eq!(item["shortened"], json!({"bytes": numbers(1..=5000).len(), "tail": tail}));

    let place = json!({"threadId": thread, "turnId": turn, "index": 0});
    lab.rewind(&thread, &id_of(&whole["turns"][0]), "conversation");
    assert_eq!(lab.call("item/read", place.clone()), whole["turns"][1]["items"][0]);
    for wrong in [json!({"index": 1}), json!({"turnId": "none"}), json!({"threadId": "none"})] {
        assert_eq!(lab.refusal("item/read", with(place.clone(), wrong)).code, "notFound");
    }
}

#[test]
fn output_is_whole_while_its_turn_runs() {
    let mut lab = empty_lab();
    let thread = lab.thread();
    let turn = lab.start(&thread, "seq 5000; until test -e go; do sleep 0.02; done");
    let item = |lab: &mut Lab| lab.call("thread/read", shortened(of(&thread)))["turns"][0]["items"][0].clone();
    wait_until("all of the output", || item(&mut lab)["content"]["text"] == numbers(1..=5000));
    lab.sh("touch go");
    lab.finish(&turn);
    assert_eq!(item(&mut lab)["content"]["text"], numbers(1..=20));
}

#[test]
fn the_items_that_have_every_word_are_found_in_any_case() {
    let mut lab = empty_lab();
    let thread = lab.thread();
    let places = ["Needle ΟΔΟΣ", "needle", "hay"]
        .map(|words| json!({"turnId": lab.turn(&thread, &format!("seq 3000; echo {words}; seq 3000")), "index": 0}));
    let among = [&places[..], &[json!({"turnId": "none", "index": 0})]].concat();
    let mut find = |query| lab.call("item/find", json!({"threadId": thread, "query": query, "among": among}));
    assert_eq!(find("EEDL"), json!({"found": places[..2]}));
    assert_eq!(find("needle οδοσ"), json!({"found": places[..1]}));
    assert_eq!(find("needle hay"), json!({"found": []}));
}

#[test]
fn a_page_has_a_bound_in_bytes_and_the_pages_have_every_prompt_whole() {
    let mut lab = empty_lab();
    let thread = lab.thread();
    let prompts: Vec<_> = (0..25).map(|number| format!("# {number} {}", "x".repeat(100_000))).collect();
    prompts.iter().for_each(|prompt| drop(lab.turn(&thread, prompt)));

    let newer = lab.call("thread/read", shortened(of(&thread)));
    let older =
        lab.call("thread/read", shortened(json!({"threadId": thread, "beforeTurnId": newer["turns"][0]["id"]})));
    assert!((1_800_000..2_000_100).contains(&newer["turns"].to_string().len()));
    assert_eq!((&newer["hasOlderTurns"], &older["hasOlderTurns"]), (&json!(true), &json!(false)));
    let turns = [&older, &newer].into_iter().flat_map(|page| page["turns"].as_array().unwrap());
    assert!(turns.map(|turn| turn["prompt"].as_str().unwrap()).eq(&prompts));
}

#[test]
fn reading_forking_and_locating_take_a_fraction_of_the_memory_of_a_whole_page() {
    const TURNS: usize = 24;
    let mut lab = empty_lab();
    let thread = lab.thread();
    let turns: Vec<_> = (0..TURNS).map(|_| lab.turn(&thread, A_MEGABYTE)).collect();
    lab.quit();
    let moved = lab.root.join("moved");
    lab.sh(&format!("cp -a . {moved:?}"));
    lab.call("thread/list", json!({}));
    let idle = peak_megabytes(&mut lab);
    let calls = [
        ("thread/read", json!({})),
        ("thread/fork", json!({"turnId": turns.last()})),
        ("thread/locate", json!({"folder": moved, "confirmed": true})),
    ];
    for (method, params) in calls {
        let answer = lab.call(method, shortened(with(of(&thread), params)));
        assert_eq!(answer["turns"].as_array().unwrap().len(), TURNS, "{method}");
        assert!(answer.to_string().len() < TURNS * 4000, "{method}");
    }
    let shortened = peak_megabytes(&mut lab) - idle;
    lab.read(&thread);
    let whole = peak_megabytes(&mut lab) - idle;
    assert!(2 * shortened < whole, "{shortened} MB against {whole} MB");
}
