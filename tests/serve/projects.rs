//! The commands of a `respool.toml`.

use respool_test_support::wait_for;

use super::*;

fn with_file(text: &str) -> Lab {
    let lab = repository();
    fs::write(lab.folder.join("respool.toml"), text).unwrap();
    lab.sh("git add .; git commit -qm project");
    lab
}

fn await_setup(lab: &mut Lab, thread: &str, state: &str) -> Value {
    wait_for(state, || Some(lab.read(thread)["setup"].take()).filter(|setup| setup["state"] == state))
}

fn reply(lab: &mut Lab, thread: &str, turn: &str) -> String {
    assert_eq!(lab.finish(turn), "completed");
    lab.turns(thread).pop().unwrap()["reply"].as_str().unwrap().trim().into()
}

#[test]
fn a_command_runs_only_once_its_exact_text_is_approved() {
    let mut lab = with_file("[run]\nz = 'echo $PWD >>ran; read'\na = 'true'");
    lab.sh("mkdir app");
    let app = lab.folder.join("app");
    let thread = lab.thread_in(app);
    assert_eq!(each(&lab.call("project/read", of(&thread))["run"], "name"), json!(["z", "a"]));
    let run = |approve: Option<&str>| json!({"threadId": thread, "name": "z", "approve": approve});
    for wrong in [None, Some("true")] {
        refused(&mut lab, "project/run", run(wrong), "needsConfirming");
    }
    let terminal = lab.call("project/run", run(Some("echo $PWD >>ran; read")))["terminalId"].take();
    assert_eq!(lab.call("project/run", run(None))["terminalId"], terminal);
    type_in(&mut lab, &terminal, "\n");
    await_exit(&mut lab, &terminal);
    assert_eq!(lab.text("ran").as_deref(), lab.folder.to_str());

    lab.quit();
    assert_eq!(each(&lab.call("project/read", of(&thread))["run"], "approved"), json!([true, false]));
    lab.call("project/run", run(None));
    lab.quit();
    lab.sh("sed -i s/read/'read '/ respool.toml");
    assert_eq!(lab.refusal("project/run", run(None)).code, "needsConfirming");
    lab.sh("git checkout respool.toml");
    let grant = lab.call("grant/list", json!({}))["grants"][0]["id"].take();
    lab.call("grant/remove", json!({"grantId": grant}));
    assert_eq!(lab.refusal("project/run", run(None)).code, "needsConfirming");
}

#[test]
fn a_file_is_read_as_people_save_it_or_its_line_is_named() {
    let mut lab = repository();
    let thread = lab.thread();
    let mut read = |bytes: &[u8]| {
        fs::write(lab.folder.join("respool.toml"), bytes).unwrap();
        lab.call("project/read", of(&thread))
    };
    let text = "\u{feff}setup = \"\"\"\r\none\r\ntwö\"\"\"\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(read(bytes)["setup"]["command"], "one\ntwö");
    }
    for (bytes, words) in [
        (&b"\n\nsetup = npm ci"[..], "line 3"),
        (b"\nsetpu = 'a'", "line 2: unknown field `setpu`"),
        (b"[run]\ndev = ['a']", "line 2"),
        (b"[run]\n\ndev = ''", "line 3: the command is empty"),
        ("setup = “a”".as_bytes(), "curly quotes"),
        (b"setup = 'caf\xe9'", "line 1: this is not UTF-8"),
        (b"setup = \"a\\u202eb\"", "hides or reorders"),
        (&[b'#'; 100_001], "over 100 KB"),
    ] {
        let project = read(bytes);
        assert_says(&project["problem"], &[words]);
        assert_eq!((&project["setup"], &project["run"]), (&Value::Null, &json!([])));
    }
}

#[test]
fn saving_starts_from_the_lockfile_loses_nothing_and_approves_only_what_was_written() {
    let mut lab = repository();
    lab.sh(r#"touch pnpm-lock.yaml; echo '{"scripts": {"test": "x", "dev": "y", "odd": "z"}}' >package.json"#);
    let thread = lab.thread();
    let write = |text: &Value, was: &Value| json!({"threadId": thread, "text": text, "was": was});
    let suggested = lab.call("project/read", of(&thread))["suggested"].take();
    lab.call("project/write", write(&suggested, &Value::Null));
    let project = lab.call("project/read", of(&thread));
    assert_eq!(project["setup"]["command"], "pnpm install --frozen-lockfile");
    assert_eq!(each(&project["run"], "command"), json!(["pnpm run dev", "pnpm run test"]));

    let worktree = lab.thread_with(json!({"worktree": true, "setup": true}));
    assert_says(&lab.read(&worktree)["worktree"]["notes"], &["respool.toml is not committed"]);

    lab.sh("printf '[run]\\r\\ntheirs = \"a\"\\r\\n' >respool.toml");
    let (was, mine) = (json!("[run]\ntheirs = \"a\"\n"), json!("[run]\ntheirs = \"a\"\nmine = \"b\"\n"));
    refused(&mut lab, "project/write", write(&mine, &suggested), "stalePreview");
    assert_says(refused(&mut lab, "project/write", write(&json!("\nx"), &was), "invalidParams"), &["line 2"]);
    let (files, turn) = (lab.files(), hold(&mut lab, &thread));
    lab.call("project/write", write(&mine, &was));
    release(&mut lab, &thread, &turn);
    assert_eq!(each(&lab.call("project/read", of(&thread))["run"], "approved"), json!([false, true]));
    assert_eq!(lab.sh("grep -c $'\\r' respool.toml"), "3");

    let saved = states(&mut lab, &thread).pop().unwrap();
    lab.call("restore/apply", json!({"threadId": thread, "stateId": saved["id"], "despiteSharedFolder": true}));
    assert_eq!(lab.files(), files);
}

#[test]
fn a_worktrees_first_turn_waits_for_its_setup_and_it_has_ports_of_its_own() {
    let mut lab = with_file("setup = 'echo waiting; read word; echo $word $RESPOOL_PORT >deps'");
    let plain = lab.thread_with(json!({"worktree": true}));
    let turn = lab.start(&plain, "ls; echo $RESPOOL_PORT");
    let others = lab.read(&plain)["worktree"]["port"].as_u64().unwrap();
    assert_eq!(reply(&mut lab, &plain, &turn), format!("a\nb\nrespool.toml\n{others}"));

    let thread = lab.thread_with(json!({"worktree": true, "setup": true}));
    let turn = lab.start(&thread, "cat deps");
    let read = lab.read(&thread);
    assert_eq!([&read["queue"][0]["waitsFor"], &read["setup"]["state"]], ["setup", "running"]);
    await_output(&mut lab, &read["setup"]["terminalId"], "waiting");
    type_in(&mut lab, &read["setup"]["terminalId"], "done\n");
    let port = read["worktree"]["port"].as_u64().unwrap();
    assert_eq!(reply(&mut lab, &thread, &turn), format!("done {port}"));
    assert!(port >= others + 10 && lab.read(&thread).get("setup").is_none());
}

#[test]
fn asked_for_a_setup_is_approved_once_but_each_time_for_a_remote_base() {
    let mut lab = with_file("setup = 'touch deps'");
    lab.sh("git clone -q . ../far; git remote add origin ../far; git -C ../far branch theirs; git fetch -q");
    let asking = json!({"worktree": true, "setup": true, "ask": true});
    let thread = lab.thread_with(asking.clone());
    let turn = lab.start(&thread, "ls deps");
    assert_eq!(await_setup(&mut lab, &thread, "asks")["command"], "touch deps");
    assert_eq!(lab.refusal("worktree/setUp", of(&thread)).code, "needsConfirming");
    lab.call("worktree/setUp", json!({"threadId": thread, "approve": "touch deps"}));
    assert_eq!(reply(&mut lab, &thread, &turn), "deps");
    let second = lab.thread_with(asking);
    lab.turn(&second, "ls deps");

    let remote = lab.thread_with(json!({"worktree": true, "setup": true, "base": "origin/theirs"}));
    let turn = lab.start(&remote, "ls");
    assert_eq!(await_setup(&mut lab, &remote, "asks")["asksEachTime"], "remoteBase");
    assert_eq!(lab.refusal("worktree/setUp", of(&remote)).code, "needsConfirming");
    lab.call("worktree/skipSetup", of(&remote));
    assert_eq!(reply(&mut lab, &remote, &turn), "a\nb\nrespool.toml");
    assert_eq!(lab.refusal("worktree/setUp", of(&remote)).code, "needsConfirming");
    let fork = lab.call("thread/fork", json!({"threadId": remote, "turnId": turn, "worktree": true, "setup": true}));
    assert_eq!([&fork["setup"]["state"], &fork["setup"]["asksEachTime"]], ["asks", "remoteBase"]);
}

#[test]
fn a_setup_that_fails_is_stopped_or_is_cut_off_keeps_the_prompt_and_can_run_again() {
    let command = "read code; exit $code";
    let mut lab = with_file(&format!("setup = '{command}'"));
    let thread = lab.thread_with(json!({"worktree": true, "setup": true}));
    let turn = lab.start(&thread, "echo ran");
    let terminal = await_setup(&mut lab, &thread, "running")["terminalId"].take();
    type_in(&mut lab, &terminal, "7\n");
    assert_says(&await_setup(&mut lab, &thread, "failed")["problem"], &["status 7"]);

    let again = json!({"threadId": thread, "approve": command});
    lab.call("worktree/setUp", again.clone());
    lab.call("turn/stop", of(&thread));
    assert_says(&await_setup(&mut lab, &thread, "failed")["problem"], &["stopped"]);
    lab.call("worktree/setUp", again.clone());
    lab.crash();
    assert_says(&await_setup(&mut lab, &thread, "failed")["problem"], &["closed while"]);

    let terminal = lab.call("worktree/setUp", again)["terminalId"].take();
    assert_eq!(lab.turns(&thread).len(), 0);
    type_in(&mut lab, &terminal, "0\n");
    assert_eq!(reply(&mut lab, &thread, &turn), "ran");
}
