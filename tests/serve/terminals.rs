//! The user's terminals.

use respool_test_support::wait_for;

use super::*;

fn shell(lab: &mut Lab, thread: &str) -> Value {
    let terminal = open_terminal(lab, thread, None);
    type_in(lab, &terminal, "echo rea''dy\n");
    await_output(lab, &terminal, "ready");
    terminal
}

#[test]
fn it_is_the_login_shell_on_a_real_terminal_and_belongs_to_its_folder() {
    let mut lab = repository();
    lab.sh("echo '. ~/.bashrc' >~/.profile; echo 'alias greet=\"echo hel\"lo' >~/.bashrc; mkdir other");
    let (thread, second) = (lab.thread(), lab.thread());
    let terminal = shell(&mut lab, &thread);
    lab.call("terminal/resize", json!({"terminalId": terminal, "columns": 101, "rows": 31}));
    type_in(&mut lab, &terminal, "greet; echo $TERM $PWD $(stty size) $(printf %s 'ñ→' | wc -m)\n");
    let expected = format!("hello\r\nxterm-256color {} 31 101 2\r\n", lab.folder.display());
    await_output(&mut lab, &terminal, &expected);

    type_in(&mut lab, &terminal, "read -rsp 'Pass''word: ' word; echo got ${#word}\n");
    await_output(&mut lab, &terminal, "Password: ");
    type_in(&mut lab, &terminal, "sesame\n");
    assert!(!await_output(&mut lab, &terminal, "got 6").contains("sesame"));

    let typed = open_terminal(&mut lab, &second, Some("greet; exit 3"));
    assert_eq!(await_exit(&mut lab, &typed)["code"], 3);
    await_output(&mut lab, &typed, "hello");
    assert_eq!(each(&json!(terminals(&mut lab, &thread)), "id"), json!([terminal, typed]));
    let elsewhere = lab.folder.join("other");
    let elsewhere = lab.thread_in(elsewhere);
    assert_eq!(terminals(&mut lab, &elsewhere).len(), 0);
    assert_eq!(lab.refusal("terminal/write", json!({"terminalId": typed, "data": "eA=="})).code, "terminalFailed");
}

#[test]
fn a_flood_is_kept_within_bounds_and_ctrl_c_ends_it() {
    let mut lab = repository();
    let thread = lab.thread();
    let terminal = shell(&mut lab, &thread);
    type_in(&mut lab, &terminal, "yes $(seq -s , 300)\n");
    let from = |place: u64| json!({"terminalId": terminal, "from": place});
    wait_until("much output", || lab.call("terminal/read", from(u64::MAX))["end"].as_u64() > Some(20_000_000));
    assert_says(&terminals(&mut lab, &thread)[0]["running"], &["yes 1,2"]);
    lab.notification("terminal/output", |news| news["data"].is_null());
    type_in(&mut lab, &terminal, "\x03");
    wait_until("the prompt", || terminals(&mut lab, &thread)[0]["running"].is_null());
    type_in(&mut lab, &terminal, "echo en''ded\n");
    let kept = await_output(&mut lab, &terminal, "ended");
    assert!((900_000..=1_000_000).contains(&kept.len()) && kept.starts_with("1,2,"), "{}", kept.len());
    let late = lab.call("terminal/read", from(5));
    assert!(late["from"].as_u64() > Some(19_000_000) && decoded(&late["data"]).len() == 256_000);
}

#[test]
fn a_little_output_comes_with_the_notifications_in_order() {
    let mut lab = repository();
    let thread = lab.thread();
    let words = json!(["printf", "%s;", "a b", "$HOME"]);
    lab.call("terminal/open", json!({"threadId": thread, "arguments": words}));
    let mut heard = String::new();
    while heard != "a b;$HOME;" {
        let news = lab.notification("terminal/output", |_| true);
        assert_eq!(news["from"], heard.len());
        heard += &decoded(&news["data"]);
    }
}

#[test]
fn what_it_changes_is_the_users_and_a_server_in_it_outlasts_a_rewind() {
    let mut lab = repository();
    lab.sh("echo good >page");
    let (thread, first) = two_turns(&mut lab, "echo bad >page");
    let (terminal, server) = (shell(&mut lab, &thread), add_server(&lab));
    type_in(&mut lab, &terminal, &format!("echo mine >a; {server}\n"));
    lab.notification("terminal/changed", |_| true);
    let port = wait_for("the port", || terminals(&mut lab, &thread)[0]["ports"].get(0).cloned());
    let before = fetch(&port).unwrap();

    let plan = as_previewed(&mut lab, REWIND, at(&thread, &first, "both"));
    assert_eq!((each(&plan["files"], "outsideTurns"), &plan["ends"]), (json!([true, false]), &json!([])));
    assert_eq!(fetch(&port).unwrap(), before.replace("bad", "good"));
    assert_eq!((lab.turns(&thread).len(), processes(&mut lab, &thread).len()), (1, 0));
}

#[test]
fn closing_runs_nothing_that_is_half_typed_and_ends_what_ignores_a_hang_up() {
    let mut lab = repository();
    let thread = lab.thread();
    let (half, stubborn) = (shell(&mut lab, &thread), shell(&mut lab, &thread));
    type_in(&mut lab, &half, "rm a");
    await_output(&mut lab, &half, "rm a");
    type_in(&mut lab, &stubborn, "trap '' HUP; sh -c 'echo $$ >../pid; echo beg\"\"un; exec sleep 300'\n");
    await_output(&mut lab, &stubborn, "begun");
    for terminal in [&half, &stubborn, &half] {
        lab.call("terminal/close", json!({"terminalId": terminal}));
    }
    wait_until("it to end", || lab.sh("grep -ls sleep /proc/$(cat ../pid)/cmdline || true").is_empty());
    assert_eq!((lab.text("a").as_deref(), terminals(&mut lab, &thread).len()), (Some("1"), 0));
    assert_eq!(lab.refusal("terminal/read", json!({"terminalId": half})).code, "notFound");
}

#[test]
fn a_folders_last_thread_takes_its_terminals_with_it_and_says_so() {
    let mut lab = repository();
    let (first, last) = (lab.thread(), lab.thread());
    shell(&mut lab, &first);
    assert!(!lab.call("thread/previewDelete", of(&first))["note"].to_string().contains("terminal"));
    lab.call("thread/delete", of(&first));
    open_terminal(&mut lab, &last, Some("sleep 300"));
    assert_says(
        &lab.call("thread/previewDelete", of(&last))["note"],
        &["closes 2 open terminals, which ends “sleep 300”."],
    );
    lab.call("thread/delete", of(&last));
    assert_eq!(lab.call("terminal/list", json!({}))["terminals"], json!([]));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let mut lab = repository();
    let thread = lab.thread();
    let mut refusal = |extra| lab.refusal("terminal/open", with(of(&thread), extra)).message;
    assert_says(refusal(json!({"command": " "})), &["not empty"]);
    assert_says(refusal(json!({"command": "a\u{0}"})), &["NUL"]);
    assert_says(refusal(json!({"columns": 0})), &["1 to 2000"]);
    assert_says(refusal(json!({"arguments": ["no-such-editor"]})), &["no-such-editor", "installed"]);
    let terminal = open_terminal(&mut lab, &thread, None);
    assert_says(lab.refusal("terminal/write", json!({"terminalId": terminal, "data": "%"})).message, &["base64"]);
}

#[test]
fn one_that_is_closed_with_input_unread_leaves_nothing_open_and_the_rest_follow_a_moved_folder() {
    let mut lab = repository();
    let (thread, second) = (lab.thread(), lab.thread());
    let deaf = open_terminal(&mut lab, &thread, Some("stty raw -echo; echo rea''dy; sleep 300"));
    await_output(&mut lab, &deaf, "ready");
    type_in(&mut lab, &deaf, &"x".repeat(500_000));
    lab.call("terminal/close", json!({"terminalId": deaf}));
    let open_files = format!("/proc/{}/fd", lab.serve().process_id());
    let is_terminal = |file: fs::DirEntry| fs::read_link(file.path()).is_ok_and(|path| path.ends_with("ptmx"));
    wait_until("it to be let go", || !fs::read_dir(&open_files).unwrap().flatten().any(is_terminal));

    let (terminal, moved) = (shell(&mut lab, &thread), lab.root.join("moved"));
    fs::rename(&lab.folder, &moved).unwrap();
    lab.call("thread/locate", json!({"threadId": thread, "folder": moved, "confirmed": true}));
    assert_eq!(each(&json!(terminals(&mut lab, &second)), "id"), json!([terminal]));
}
