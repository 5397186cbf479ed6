//! Looking stores nothing, and refusals are cheap.

use super::*;

/// The most memory that the server has held.
pub fn peak_megabytes(lab: &mut Lab) -> u64 {
    let server = lab.serve().process_id();
    lab.sh(&format!("awk '/VmHWM/ {{ print int($2 / 1000) }}' /proc/{server}/status")).parse().unwrap()
}

#[test]
fn no_preview_diff_or_search_grows_the_store() {
    let mut lab = repository();
    let in_worktree = lab.thread_with(json!({"worktree": true}));
    let worktree = lab.read(&in_worktree)["folder"].take();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    lab.rewind(&thread, &first, "files");
    let stored = |lab: &Lab| lab.sh("cd ../data/checkpoints; find */objects */refs -type f | sort");
    let (before, latest) = (stored(&lab), lab.turns(&thread)[1]["after"].take());
    let looks = [
        ("diff/list", json!({"folder": lab.folder, "from": latest})),
        ("restore/preview", of(&thread)),
        ("rewind/preview", at(&thread, &first, "both")),
        ("rewind/preview", with(at(&thread, &first, "both"), json!({"paths": ["b"]}))),
        ("rewind/previewUndo", of(&thread)),
        ("rewind/previewBringBack", of(&thread)),
        ("worktree/previewBringIn", of(&in_worktree)),
        ("files/search", json!({"threadId": thread, "query": "dev", "refresh": true})),
    ];
    for (round, (method, params)) in looks.into_iter().enumerate() {
        lab.sh(&format!("head -c 5000000 /dev/urandom | tee dev.db >{worktree}/other.db; echo {round} >{worktree}/c; echo round {round} >b"));
        let answer = lab.call(method, params);
        if answer["span"].is_object() {
            let (path, text) = if method.starts_with("worktree") {
                ("c", format!("{round}\n"))
            } else {
                ("b", format!("round {round}\n"))
            };
            let diff = lab.call("diff/file", json!({"span": answer["span"], "path": path}));
            assert!([&diff["old"]["text"], &diff["new"]["text"]].contains(&&json!(text)), "{method}: {diff}");
        }
        assert_eq!(stored(&lab), before, "{method}");
    }
    let files = lab.files();
    lab.call("restore/apply", of(&thread));
    lab.undo(&thread);
    assert_eq!(lab.files(), files);
}

#[test]
fn a_huge_slate_is_refused_without_being_parsed() {
    let mut lab = empty_lab();
    let thread = lab.thread();
    let idle = peak_megabytes(&mut lab);
    for (id, method) in [(900, "slate/write"), (901, "slate/patch")] {
        // As text, since as values it would take this test far more memory than the server may use.
        let series = format!(r#"[{{"name":"s","values":[{}1]}}]"#, "1,".repeat(2_500_000));
        let chart = format!(r#"{{"id":"c","type":"chart","kind":"line","categories":[],"series":{series}}}"#);
        let params = format!(r#"{{"threadId":"{thread}","blocks":[{chart}]}}"#);
        lab.serve()
            .send_line(format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#).as_bytes());
        assert_says(lab.serve().answer(id).unwrap_err().message, &["256 KiB"]);
    }
    assert!(peak_megabytes(&mut lab) - idle < 5 * 6, "it held over six times the line");

    // The block after the limit is not whole, and is never looked at.
    let mut blocks: Vec<_> =
        (0..50_000).map(|id| json!({"id": id.to_string(), "type": "markdown", "text": ""})).collect();
    blocks[301] = json!({"id": "not whole"});
    assert_says(lab.refusal("slate/patch", json!({"threadId": thread, "blocks": blocks})).message, &["300 blocks"]);
}
