//! Living with many threads: marks, search, export and deleting.

use super::*;

fn flags(lab: &mut Lab, field: &str) -> Value {
    each(&lab.call("thread/list", json!({}))["threads"], field)
}

/// Each match's snippet, with its hits in brackets.
fn search(lab: &mut Lab, query: &str) -> Vec<String> {
    let part = |part: &Value| {
        let text = part["text"].as_str().unwrap();
        if part["hit"] == true { format!("[{text}]") } else { text.to_owned() }
    };
    let matches = lab.call("thread/search", json!({"query": query}))["matches"].take();
    matches
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["snippet"].as_array().unwrap().iter().map(part).collect())
        .collect()
}

#[test]
fn marks_survive_a_restart_and_an_archived_thread_shares_no_folder() {
    let mut lab = repository();
    lab.sh("mkdir in ../project-two");
    let (outer, inner) = (lab.thread(), lab.thread_in(lab.folder.join("in")));
    lab.thread_in(lab.root.join("project-two"));
    assert_eq!(flags(&mut lab, "sharesFolder"), json!([false, true, true]));
    lab.turn(&outer, "true");
    lab.call("thread/mark", json!({"threadId": outer, "pinned": true}));
    lab.call("thread/mark", json!({"threadId": inner, "archived": true}));
    lab.quit();

    assert_eq!(flags(&mut lab, "sharesFolder"), json!([false, true, false]));
    assert_eq!(flags(&mut lab, "archived"), json!([false, true, false]));
    assert_eq!(flags(&mut lab, "unread"), json!([false, false, true]));
    lab.call("thread/mark", json!({"threadId": outer, "unread": false}));
    let read = lab.read(&outer);
    assert_eq!((&read["pinned"], &read["unread"]), (&json!(true), &json!(false)));
}

#[test]
fn the_list_can_be_asked_for_some_threads_and_passes_over_those_that_are_gone() {
    let mut lab = repository();
    let [old, _, gone, new] = [(); 4].map(|()| lab.thread());
    lab.call("thread/delete", of(&gone));
    let listed = lab.call("thread/list", json!({"threadIds": [old, gone, "unknown", new]}));
    assert_eq!(each(&listed["threads"], "id"), json!([new, old]));
}

#[test]
fn search_finds_any_script_in_prompts_and_replies_and_takes_no_word_for_an_operator() {
    let mut lab = repository();
    let thread = lab.thread();
    for prompt in ["# Le CAFÉ parseHeader", "# 数据库迁移失败", "# Ошибка ЯЗ", "# a\"b OR c*", r"printf 'n\145edle'"]
    {
        lab.turn(&thread, prompt);
    }
    assert_eq!(search(&mut lab, "header cafe"), ["# Le [CAFÉ] parse[Header]"]);
    assert_eq!(search(&mut lab, "迁移"), ["# 数据库[迁移]失败"]);
    assert_eq!(search(&mut lab, "яз ошибка"), ["# [Ошибка] [ЯЗ]"]);
    assert_eq!(search(&mut lab, "a\"b OR"), ["# [a\"b] [OR] c*"]);
    assert_eq!(search(&mut lab, "needle"), [r"printf 'n\145edle' [needle]"]);
    for query in ["cafe 迁移", "words:", "NEAR(", " \0 "] {
        assert!(search(&mut lab, query).is_empty(), "{query}");
    }
}

#[test]
fn search_follows_cuts_forks_and_deletions() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "# needle");
    let found = lab.call("thread/search", json!({"query": "needle"}))["matches"][0].take();
    assert_eq!((&found["thread"]["id"], &found["turnNumber"]), (&json!(thread), &json!(2)));
    lab.call("thread/fork", json!({"threadId": thread, "turnId": found["turnId"]}));
    assert_eq!(search(&mut lab, "needle").len(), 2);
    lab.rewind(&thread, &first, "conversation");
    assert_eq!(search(&mut lab, "needle").len(), 1);
    lab.call("thread/delete", of(&thread));
    assert_eq!(search(&mut lab, "true").len(), 1);
}

#[test]
fn an_export_keeps_titles_prompts_and_output_as_text() {
    let mut lab = repository();
    let thread = lab.thread_with(json!({"title": "<b>*x*"}));
    lab.turn(&thread, "echo '```'");
    let markdown = lab.call("thread/export", of(&thread))["markdown"].take();
    let markdown = markdown.as_str().unwrap();
    assert!(markdown.starts_with("# \\<b\\>\\*x\\*\n\nShell in "), "{markdown}");
    assert!(markdown.ends_with("## Turn 1\n\n> ````\n> echo '```'\n> ````\n\n````\n```\n````\n"), "{markdown}");
}

#[test]
fn deleting_says_what_goes_and_what_stays() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    lab.rewind(&thread, &first, "conversation");
    write_slate(&mut lab, &thread, "note");
    lab.thread_with(json!({"parentId": thread}));
    let note = lab.call("thread/previewDelete", of(&thread))["note"].take();
    assert_says(note, &["1 turn, 1 cut turn, the slate and", "1 thread under it will stay", "folder is not touched"]);

    lab.turn(&thread, "echo erase-me");
    assert_eq!(search(&mut lab, "erase-me").len(), 1);
    lab.call("thread/delete", of(&thread));
    lab.quit();
    assert_eq!(lab.sh("cat ../data/respool.db* | grep -ac erase-me || true"), "0");
}
