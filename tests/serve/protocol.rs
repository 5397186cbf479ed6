use std::process::Stdio;

use super::*;

#[test]
fn help_and_version_need_no_display() {
    let lab = empty_lab();
    let output = |flag| {
        let output = lab.respool().arg(flag).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    assert_says(output("--help"), &["serve", "RESPOOL_HOME"]);
    assert_eq!(output("--version").trim(), concat!("respool ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_window_says_so_when_there_is_no_display() {
    let lab = empty_lab();
    for display in [None, Some(":9876")] {
        let output = lab.respool().envs(display.map(|display| ("DISPLAY", display))).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_says(String::from_utf8_lossy(&output.stderr), &["no display", "respool serve"]);
    }
}

#[test]
fn a_second_server_on_the_same_data_exits_and_disturbs_nothing() {
    let mut lab = repository();
    let thread = lab.thread();
    let turn = hold(&mut lab, &thread);
    let mut second = lab.respool().arg("serve").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _still_open = second.stdin.take();
    let output = second.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(String::from_utf8_lossy(&output.stderr), &["already using", "RESPOOL_HOME"]);
    release(&mut lab, &thread, &turn);
}

#[test]
fn a_malformed_line_gets_an_error_and_the_next_one_its_answer() {
    let mut lab = empty_lab();
    let (deep, long) = ("[".repeat(100_000), format!("\"{}\"", "x".repeat(33_000_000)));
    let lines: [(&[u8], i32); 9] = [
        (b"{not json", -32700),
        (b"\xff\xfe", -32700),
        (deep.as_bytes(), -32700),
        (long.as_bytes(), -32600),
        (b"[]", -32600),
        (br#"{"id": "x", "method": "thread/list"}"#, -32600),
        (br#"{"jsonrpc": "2.0", "id": "x", "method": 7}"#, -32600),
        (br#"{"jsonrpc": "2.0", "id": "x", "method": "nothing"}"#, -32601),
        (br#"{"jsonrpc": "2.0", "id": "x", "method": "thread/read", "params": ["id"]}"#, -32602),
    ];
    for (line, code) in lines {
        lab.serve().send_line(line);
        assert_eq!(lab.serve().take(|message| message.get("error").is_some())["error"]["code"], code);
    }
    lab.serve().send_line(b"\r\n{\"jsonrpc\": \"2.0\", \"id\": \"crlf\", \"method\": \"thread/list\"}\r");
    assert_eq!(lab.serve().take(|message| message["id"] == "crlf")["result"], json!({"threads": []}));
}

#[test]
fn calls_sent_just_before_stdin_closes_are_carried_out() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    lab.serve().send("rewind/apply", at(&thread, &first, "both"));
    lab.quit();
    assert_eq!(lab.text("a").unwrap(), "1");
}

#[test]
fn data_that_cannot_be_opened_is_refused_and_left_as_it_is() {
    let mut lab = repository();
    two_turns(&mut lab, "true");
    lab.quit();
    let database = lab.data.join("respool.db");
    let mut newer = fs::read(&database).unwrap();
    // SQLite keeps the schema's version in these four bytes of its header.
    newer[60..64].copy_from_slice(&9999_u32.to_be_bytes());
    let mut scribbled = fs::read(&database).unwrap();
    scribbled[5 * 4096..8 * 4096].fill(0xff);
    let not_one = b"not a database, but long enough to be read".repeat(9);
    for (content, words) in [(newer, "newer Respool"), (not_one, "backup"), (scribbled, "damaged"), (vec![], "empty")] {
        fs::write(&database, &content).unwrap();
        let output = lab.respool().arg("serve").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_says(String::from_utf8_lossy(&output.stderr), &["respool.db", words]);
        assert_eq!(fs::read(&database).unwrap(), content);
    }
}

#[test]
fn the_data_directory_is_private() {
    let mut lab = repository();
    lab.sh("mkdir -m 755 ../data");
    two_turns(&mut lab, "true");
    assert_eq!(lab.sh("stat -c %a ../data ../data/checkpoints/*"), "700\n700");
}
