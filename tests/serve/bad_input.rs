use super::*;

#[test]
fn a_folder_that_cannot_be_used_is_refused_with_the_cause() {
    let mut lab = repository();
    lab.sh("mkdir locked $'caf\\xe9'; chmod 000 locked; ln -s $'caf\\xe9' to-latin-1");
    let causes = [
        ("missing", "does not exist"),
        ("a", "is not a folder"),
        ("a/b", "is not a folder"),
        ("locked", "cannot be read"),
        ("to-latin-1", "not valid UTF-8"),
        (".git/hooks", ".git"),
        ("../data", "data directory"),
    ];
    for (path, cause) in causes {
        let refusal = lab.refusal("thread/create", json!({"folder": lab.folder.join(path), "agent": "shell"}));
        assert_eq!(refusal.code, "folderUnavailable");
        assert_says(refusal.message, &[cause, "; "]);
    }
    assert_eq!(lab.call("thread/list", json!({}))["threads"], json!([]));
}

#[test]
fn a_folder_deleted_mid_thread_can_be_made_again_and_rewound_to_its_files() {
    let mut lab = empty_lab();
    lab.sh("echo precious >a");
    let at_reply = lab.files();
    let (thread, first) = two_turns(&mut lab, "rm -r \"$PWD\"");
    let next = lab.start(&thread, "touch ran");
    assert_eq!(lab.finish(&next), "failed");

    let read = lab.read(&thread);
    assert_eq!(each(&read["turns"], "hasCheckpoint"), json!([true, false, false]));
    let refusal = lab.refusal("rewind/apply", at(&thread, &first, "both"));
    assert_eq!(refusal.code, "restoreBlocked");
    for told in [
        &read["folderProblem"],
        &read["turns"][1]["checkpointProblem"],
        &read["turns"][2]["error"],
        &json!(refusal.message),
    ] {
        assert_says(told, &["does not exist", "create it again"]);
    }

    fs::create_dir(&lab.folder).unwrap();
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.files(), at_reply);
}

#[test]
fn an_unknown_id_is_named() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "true");
    let (_, anothers_turn) = two_turns(&mut lab, "true");
    let calls = [
        ("thread/read", of("nobody")),
        ("thread/delete", of("nobody")),
        ("turn/stop", of("nobody")),
        ("rewind/undo", of("nobody")),
        ("slate/read", of("nobody")),
        ("turn/start", json!({"threadId": "nobody", "text": "true"})),
        ("thread/create", json!({"folder": lab.folder, "agent": "shell", "parentId": "nobody"})),
        ("request/answer", json!({"requestId": "nobody", "allow": true})),
        ("rewind/apply", at(&thread, "nobody", "both")),
    ];
    for (method, params) in calls {
        let refusal = lab.refusal(method, params);
        assert_eq!(refusal.code, "notFound", "{method}");
        assert_says(refusal.message, &["nobody"]);
    }
    refused(&mut lab, "rewind/apply", at(&thread, &anothers_turn, "both"), "notFound");
}

#[test]
fn wrong_parameters_are_named() {
    let mut lab = repository();
    let thread = lab.thread();
    let block = |id: &str, text: &str| json!({"id": id, "type": "markdown", "text": text});
    let slate_of = |blocks: Vec<Value>| json!({"threadId": thread, "blocks": blocks});
    let calls = [
        ("thread/list", json!({"colour": "red"}), "colour"),
        ("thread/create", json!({"folder": lab.folder, "agent": "eliza"}), "eliza"),
        ("thread/create", json!({"folder": lab.folder, "agent": "shell", "access": "plan"}), "access"),
        ("thread/read", json!({"threadId": 7}), "threadId"),
        ("thread/rename", json!({"threadId": thread, "title": " "}), "title"),
        ("turn/start", json!({"threadId": thread, "text": " \n"}), "empty"),
        ("turn/start", of(&thread), "text"),
        ("settings/write", json!({"turnsKept": 0}), "turnsKept"),
        ("slate/write", slate_of(vec![json!({"id": "n", "type": "html", "text": ""})]), "html"),
        ("slate/write", slate_of(vec![block("twice", ""), block("twice", "")]), "twice"),
        ("slate/write", slate_of((0..301).map(|id| block(&id.to_string(), "")).collect()), "300"),
        ("slate/write", slate_of(vec![block("n", &"x".repeat(270_000))]), "256 KiB"),
    ];
    for (method, params, named) in calls {
        let refusal = lab.refusal(method, params);
        assert_eq!(refusal.code, "invalidParams", "{method}");
        assert_says(refusal.message, &[named]);
    }
    assert_eq!((prompts(&mut lab, &thread), slate(&mut lab, &thread)), (json!([]), json!([])));
}
