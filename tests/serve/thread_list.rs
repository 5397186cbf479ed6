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

#[test]
fn a_thread_has_its_branch_and_the_lines_of_the_turns_that_it_has_now() {
    let mut lab = repository();
    lab.sh("git switch -qc first; ln -s \"$PWD\" ~/link");
    let thread = lab.thread_in("~/link");
    assert_eq!((flags(&mut lab, "branch"), flags(&mut lab, "folder")), (json!(["first"]), json!([lab.folder])));
    let start = json!({"threadId": thread, "text": "seq 3 >c", "title": "Count"});
    let first = lab.call("turn/start", start)["turnId"].as_str().unwrap().to_owned();
    lab.turn(&thread, "git switch -qc second; echo 2 >a");
    wait_until("the count", || flags(&mut lab, "lines") == json!([{"added": 4, "removed": 1}]));
    assert_eq!([flags(&mut lab, "branch"), flags(&mut lab, "title")], [json!(["second"]), json!(["Count"])]);
    lab.rewind(&thread, &first, "conversation");
    lab.call("thread/fork", json!({"threadId": thread, "turnId": first}));
    lab.turn(&thread, "git switch -qd");
    assert_eq!(flags(&mut lab, "lines"), json!(vec![json!({"added": 3, "removed": 0}); 2]));
    assert_eq!(flags(&mut lab, "branch"), json!(["second", null]));
}

#[test]
fn a_whole_tree_is_archived_if_that_is_asked_for() {
    let mut lab = repository();
    let top = lab.thread();
    let child = lab.thread_with(json!({"parentId": top}));
    lab.thread_with(json!({"parentId": child}));
    lab.thread();
    lab.call("thread/mark", json!({"threadId": top, "archived": true, "tree": true}));
    assert_eq!(flags(&mut lab, "archived"), json!([false, true, true, true]));
    lab.call("thread/mark", json!({"threadId": top, "archived": false}));
    assert_eq!(flags(&mut lab, "archived"), json!([false, true, true, false]));
}

#[test]
fn one_thread_need_not_hide_the_others_from_a_search_which_says_when_there_is_more() {
    let mut lab = repository();
    let (quiet, busy) = (lab.thread(), lab.thread());
    lab.turn(&quiet, ": needle");
    (0..50).for_each(|_| drop(lab.turn(&busy, ": needle")));
    let mut found = |extra| lab.call("thread/search", with(json!({"query": "needle"}), extra));
    let all = found(json!({}));
    assert_eq!((each(&all["matches"], "moreInThread"), &all["hasMore"]), (json!(vec![false; 50]), &json!(true)));
    let spread = found(json!({"perThread": 2}));
    assert_eq!(
        [each(&spread["matches"], "turnNumber"), each(&spread["matches"], "moreInThread"), spread["hasMore"].clone()],
        [json!([50, 49, 1]), json!([true, true, false]), json!(false)]
    );
    let one = found(json!({"threadId": quiet}));
    assert_eq!(each(&one["matches"], "at"), json!([lab.turns(&quiet)[0]["startedAt"]]));

    let second = lab.turns(&busy)[1]["id"].take();
    (0..10).for_each(|_| drop(lab.turn(&busy, ": needle")));
    lab.rewind(&busy, second.as_str().unwrap(), "conversation");
    let live = lab.call("thread/search", json!({"query": "needle", "perThread": 2}));
    assert_eq!(
        [each(&live["matches"], "turnNumber"), each(&live["matches"], "moreInThread")],
        [json!([2, 1, 1]), json!(vec![false; 3])]
    );
}

#[test]
fn lines_that_a_crash_left_uncounted_are_told_once_they_are_counted() {
    let mut lab = repository();
    let thread = lab.thread();
    lab.turn(&thread, "seq 3 >c");
    lab.quit();
    let database = rusqlite::Connection::open(lab.data.join("respool.db")).unwrap();
    database.execute_batch("UPDATE ledger SET changes = NULL; UPDATE turns SET lines_added = 0").unwrap();
    drop(database);
    lab.call("history/read", json!({"threadId": thread}));
    lab.notification("thread/changed", |changed| changed["threadId"] == thread);
    assert_eq!(flags(&mut lab, "lines"), json!([{"added": 3, "removed": 0}]));
}

#[test]
fn a_quit_just_after_a_turn_waits_for_its_lines_to_be_counted() {
    let mut lab = repository();
    let thread = lab.thread();
    lab.turn(&thread, "for file in $(seq 400); do seq $file $((file + 49)) >new$file; done");
    lab.quit();
    assert_eq!(flags(&mut lab, "lines"), json!([{"added": 20000, "removed": 0}]));
}
