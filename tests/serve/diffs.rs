//! Seeing it first: counts, each file's diff, and the marks and warnings of a plan.

use respool_test_support::PNG;

use super::*;

/// Without its version, which is opaque.
fn diff(lab: &mut Lab, plan: &Value, path: &str) -> Value {
    let mut diff = lab.call("diff/file", json!({"span": plan["span"], "path": path}));
    assert!(diff.as_object_mut().unwrap().remove("version").is_some());
    diff
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn counts(plan: &Value) -> Value {
    let count = |file: &Value| json!([file["path"], file["added"], file["removed"], file["counted"]]);
    plan["files"].as_array().unwrap().iter().map(count).collect()
}

fn outside_turns(lab: &mut Lab, params: Value) -> Value {
    let plan = lab.call("rewind/preview", params);
    let files = plan["files"].as_array().unwrap().iter();
    files.filter(|file| file["outsideTurns"] == true).map(|file| file["path"].clone()).collect()
}

#[test]
fn text_is_counted_and_shown_with_its_line_ends_and_byte_order_mark() {
    let mut lab = empty_lab();
    lab.sh(r"printf 'a\r\nb\r\nc\r\n' >crlf; printf '\xef\xbb\xbfa\nb\n' >bom; printf 'a\nb' >unended
             printf 'a\nb\n' >ends; printf 'caf\xe9\nb\n' >latin; seq 9 >runs");
    let (thread, first) = two_turns(
        &mut lab,
        r"printf 'a\r\nB\r\nB\r\nc\r\n' >crlf; printf 'a\nb\n' >bom; echo >>unended; printf 'a\r\nb\r\n' >ends
          printf 'caf\xe9\nc\n' >latin; sed -i -e 1d -e '5s/5/five/' -e '$a10' runs; touch empty",
    );
    let plan = lab.call("rewind/preview", at(&thread, &first, "both"));
    let expected = [
        ("bom", 1, 1),
        ("crlf", 2, 1),
        ("empty", 0, 0),
        ("ends", 2, 2),
        ("latin", 1, 1),
        ("runs", 2, 2),
        ("unended", 1, 1),
    ];
    assert_eq!(counts(&plan), json!(expected.map(|(path, added, removed)| (path, added, removed, true))));

    let hunk = |old: [u32; 2], new: [u32; 2]| json!({"oldStart": old[0], "oldEnd": old[1], "newStart": new[0], "newEnd": new[1]});
    let crlf = json!({
        "old": text("a\r\nb\r\nc\r\n"), "new": text("a\r\nB\r\nB\r\nc\r\n"), "oldMode": "644", "newMode": "644",
        "hunks": [hunk([1, 2], [1, 3])],
    });
    assert_eq!(diff(&mut lab, &plan, "crlf"), crlf);
    assert_eq!(diff(&mut lab, &plan, "bom")["old"], text("\u{feff}a\nb\n"));
    assert_eq!(diff(&mut lab, &plan, "latin")["new"], text("caf\u{fffd}\nc\n"));
    assert_eq!(
        diff(&mut lab, &plan, "runs")["hunks"],
        json!([hunk([0, 1], [0, 0]), hunk([4, 5], [3, 4]), hunk([9, 9], [8, 9])])
    );
    let empty = json!({"old": {"type": "absent"}, "new": text(""), "oldMode": null, "newMode": "644", "hunks": []});
    assert_eq!(diff(&mut lab, &plan, "empty"), empty);
}

#[test]
fn binaries_images_links_modes_and_large_files_are_told_apart() {
    let mut lab = empty_lab();
    lab.sh(r"printf 'a\0b' >binary; ln -s one link; echo 1 >script; echo 1 >now-a-link");
    let script = format!(
        r"printf 'a\0bc' >binary; ln -sf two link; chmod 750 script; ln -sf script now-a-link
          echo {PNG} | base64 -d >image.png; yes | head -c 5000000 >large"
    );
    let (thread, first) = two_turns(&mut lab, &script);
    let plan = lab.call("rewind/preview", at(&thread, &first, "both"));
    let expected = json!([
        ["binary", 0, 0, false],
        ["image.png", 0, 0, false],
        ["large", 0, 0, false],
        ["link", 1, 1, true],
        ["now-a-link", 1, 1, true],
        ["script", 0, 0, true],
    ]);
    assert_eq!(counts(&plan), expected);

    let mut sides = |path| {
        let diff = diff(&mut lab, &plan, path);
        json!([diff["old"], diff["new"]])
    };
    assert_eq!(sides("binary"), json!([{"type": "binary", "bytes": 3}, {"type": "binary", "bytes": 4}]));
    assert_eq!(
        sides("image.png")[1],
        json!({"type": "image", "bytes": 70, "image": {"mediaType": "image/png", "data": PNG}})
    );
    assert_eq!(sides("large")[1], json!({"type": "tooLarge", "bytes": 5_000_000}));
    assert_eq!(sides("link"), json!([{"type": "link", "target": "one"}, {"type": "link", "target": "two"}]));
    assert_eq!(sides("now-a-link"), json!([text("1\n"), {"type": "link", "target": "script"}]));
    let script = diff(&mut lab, &plan, "script");
    assert_eq!(json!([script["oldMode"], script["newMode"], script["hunks"]]), json!(["644", "750", []]));
}

#[test]
fn a_file_of_any_name_is_shown_and_taken_back_by_the_name_that_the_plan_gives() {
    let mut lab = empty_lab();
    let at_start = lab.files();
    let script = r#"for name in ' lead' '*' '-rf' 'a\b' $'new\nline' $'not\xfftext' 'שלום 世界' '"q"'; do echo 1 >"./$name"; done"#;
    let (thread, first) = two_turns(&mut lab, script);
    let plan = lab.call("rewind/preview", at(&thread, &first, "files"));
    let names = [" lead", "\"q\"", "*", "-rf", "a\\b", "new\nline", "not\u{fffd}text", "שלום 世界"];
    assert_eq!(each(&plan["files"], "path"), json!(names));
    for name in names {
        assert_eq!(diff(&mut lab, &plan, name)["new"], text("1\n"));
        let done = lab.call("rewind/apply", with(at(&thread, &first, "files"), json!({"paths": [name]})));
        assert_eq!(each(&done["files"], "path"), json!([name]));
    }
    assert_eq!(lab.files(), at_start);
}

#[test]
fn any_two_points_can_be_compared_and_so_can_the_present() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "seq 3 >a");
    lab.turn(&thread, "rm b");
    lab.sh("echo mine >c");
    let (history, folder) = (lab.call("history/read", of(&thread))["turns"].take(), lab.folder.clone());
    let since_first = json!({"folder": folder, "from": history[0]["after"]});

    let between = lab.call("diff/list", with(since_first.clone(), json!({"to": history[2]["after"]})));
    assert_eq!(counts(&between), json!([["a", 2, 0, true], ["b", 0, 1, true]]));
    let to_now = lab.call("diff/list", since_first.clone());
    assert_eq!(each(&to_now["files"], "path"), json!(["a", "b", "c"]));
    assert_eq!(diff(&mut lab, &to_now, "c")["new"], text("mine\n"));

    assert_eq!(lab.refusal("diff/file", json!({"span": between["span"], "path": "c"})).code, "notFound");
    let wrong = [
        (json!({"folder": lab.home}), "notFound"),
        (json!({"from": "HEAD"}), "invalidParams"),
        (json!({"from": "1".repeat(40)}), "noCheckpoint"),
    ];
    for (change, code) in wrong {
        assert_eq!(lab.refusal("diff/list", with(since_first.clone(), change)).code, code);
    }
}

#[test]
fn an_edit_outside_a_turn_is_marked_for_as_long_as_the_file_holds_it() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a; echo 2 >b");
    lab.sh("echo mine >>a");
    let third = lab.turn(&thread, "echo 3 >>a; echo 3 >c");
    lab.sh("echo mine >>b");
    let to_first = at(&thread, &first, "files");
    assert_eq!(outside_turns(&mut lab, to_first.clone()), json!(["a", "b"]));
    assert_eq!(outside_turns(&mut lab, with(at(&thread, &third, "files"), json!({"before": true}))), json!(["b"]));

    lab.call("restore/apply", of(&thread));
    assert_eq!(outside_turns(&mut lab, to_first.clone()), json!(["a"]));
    lab.undo(&thread);
    lab.quit();
    assert_eq!(outside_turns(&mut lab, to_first), json!(["a", "b"]));
}

#[test]
fn a_plan_warns_if_the_branch_or_head_has_moved() {
    let commit = "git commit -q --allow-empty -m next";
    let cases = [
        (commit, commit, Some("main at")),
        (commit, "git checkout -qb side", Some("side at")),
        (commit, "git checkout -q --detach", Some("a detached HEAD")),
        ("true", commit, Some("main with no commit")),
        (commit, "touch a; git add a", None),
    ];
    for (start, change, words) in cases {
        let mut lab = empty_lab();
        lab.sh(&format!("git init -q; {start}"));
        let (thread, first) = two_turns(&mut lab, change);
        let warnings = lab.call("rewind/preview", at(&thread, &first, "both"))["warnings"].take();
        assert_eq!(each(&warnings, "code"), json!(Vec::from_iter(words.map(|_| "headMoved"))), "{change}");
        assert_says(warnings, words.as_slice());
    }
}

#[test]
fn a_rewind_warns_of_an_ignored_file_that_loses_its_rule() {
    let cases = [
        ("mv app web", Some("ignore web/.env; it stays")),
        (
            "echo 'key*' >>.gitignore; touch key{1..7}",
            Some("ignore key1, key2, key3, key4, key5 and 2 more; they stay"),
        ),
        ("echo out >>.gitignore; mkdir out; touch out/o", Some("ignore out; it stays")),
        ("echo build >>.gitignore; touch build", Some("ignore build; it stays")),
        ("echo key >>.gitignore; mkdir -p a/b; touch a/b/key", Some("ignore a/b/key; it stays")),
        ("echo '# a remark' >>.gitignore; mkdir -p build new/build; touch build/o new/build/o new/source", None),
        ("echo changed >app/.env; touch a", None),
    ];
    for (change, words) in cases {
        let mut lab = empty_lab();
        lab.sh("git init -q; echo build/ >.gitignore; mkdir app; echo .env >app/.gitignore; echo secret >app/.env");
        let (thread, first) = two_turns(&mut lab, change);
        for own in [false, true] {
            let params = json!({"threadId": thread, "turnId": first, "scope": "both", "ownChangesOnly": own});
            let warnings = lab.call("rewind/preview", params)["warnings"].take();
            assert_eq!(each(&warnings, "code"), json!(Vec::from_iter(words.map(|_| "noLongerIgnored"))), "{change}");
            assert_says(warnings, words.as_slice());
        }
    }
}

#[test]
fn a_rewind_warns_of_a_repository_that_it_parts_from_its_files() {
    let (left, missing) = ("repositoryLeftBehind", "repositoryMissing");
    let cases: [(_, &[_]); 9] = [
        ("mv lib vendor", &[(left, "so vendor/.git will stay"), (missing, "without lib/.git;")]),
        ("mkdir a; cp -r lib a/b; cp -r lib c", &[(left, "so a/b/.git, c/.git will stay")]),
        ("rm -r docs; cp -r lib docs", &[(left, "so docs/.git will stay")]),
        ("rm -rf lib", &[(missing, "without lib/.git;")]),
        ("rm -rf .git lib/.git; touch a lib/new", &[]),
        ("echo changed >lib/src/main; touch lib/new", &[]),
        ("git init -q docs; touch docs/new", &[]),
        ("git init -q empty; touch a", &[]),
        ("cp -r lib out; touch a", &[]),
    ];
    for (change, expected) in cases {
        let mut lab = empty_lab();
        lab.sh("git init -q; git init -q lib; mkdir docs lib/src; touch lib/src/{main,run.log} docs/page");
        lab.sh("printf 'out\\n*.log\\n' >.gitignore");
        let (thread, first) = two_turns(&mut lab, change);
        for own in [false, true] {
            let params = json!({"threadId": thread, "turnId": first, "scope": "both", "ownChangesOnly": own});
            let warnings = lab.call("rewind/preview", params)["warnings"].take();
            // A thread's own changes are a list of files, which says nothing of a `.git` that has gone.
            let (codes, words): (Vec<_>, Vec<_>) =
                expected.iter().copied().filter(|(code, _)| !own || *code == left).unzip();
            assert_eq!(each(&warnings, "code"), json!(codes), "{change}");
            assert_says(warnings, &words);
        }
    }
}
