//! Several clients on one host.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use base64::prelude::{BASE64_STANDARD, Engine};
use respool_test_support::{Cli, PNG};

use super::*;

fn resident_megabytes(host: Pid) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", host.as_raw_nonzero())).unwrap();
    status.split_whitespace().skip_while(|&word| word != "RssAnon:").nth(1).unwrap().parse::<u64>().unwrap() / 1000
}

/// A client that has said hello, and then reads nothing.
fn deaf_client(lab: &Lab) -> UnixStream {
    let mut client = UnixStream::connect(lab.data.join("host/socket")).unwrap();
    writeln!(client, "{}", json!({"jsonrpc": "2.0", "id": 0, "method": "host/hello"})).unwrap();
    BufReader::new(&client).read_line(&mut String::new()).unwrap();
    client
}

#[test]
fn an_approval_waits_for_a_client_and_the_first_answer_wins() {
    let mut rig = crate::rig(Cli::Claude);
    rig.use_host();
    rig.sh("echo 'echo ran >>runs' >script");
    let thread = rig.agent_thread("ask");
    let turn = rig.start(&thread, "one\nRUN sh script");
    rig.crash();

    let pending =
        |turn: Value| turn["items"].as_array()?.iter().find(|item| item["content"]["state"] == "pending").cloned();
    let approval = wait_for("the approval", || pending(rig.turns(&thread).pop()?));
    assert_says(&approval["content"]["always"], &["until Respool's host quits"]);
    let request = &approval["requestId"];
    let mut other = rig.attach();
    hello(&mut other);
    rig.call("request/answer", json!({"requestId": request, "allow": true}));
    let late = other.call("request/answer", json!({"requestId": request, "allow": false}));
    assert_eq!(late.unwrap_err().code, "notFound");
    other.take(|message| message["method"] == "turn/updated" && message.to_string().contains("\"allowed\""));
    other.take(|message| message["method"] == "turn/ended");
    assert_eq!((rig.finish(&turn).as_str(), rig.text("runs").as_deref()), ("completed", Some("ran")));
}

#[test]
fn a_client_that_never_reads_is_dropped_and_the_others_miss_nothing() {
    let mut lab = lab();
    let thread = lab.thread();
    let _deaf = deaf_client(&lab);
    let clients = |lab: &mut Lab| lab.call("host/status", json!({}))["clients"].as_u64().unwrap();
    assert_eq!(clients(&mut lab), 1);

    let turn = lab.start(&thread, "until test -e go; do seq 20000; sleep 0.01; done");
    wait_until("it to be dropped", || clients(&mut lab) == 0);
    lab.sh("touch go");
    assert_eq!(lab.finish(&turn), "completed");
}

#[test]
fn calls_whose_answers_are_never_read_do_not_pile_up() {
    let mut lab = lab();
    let thread = lab.thread();
    lab.turn(&thread, "seq 100000");
    let answer_bytes = lab.read(&thread).to_string().len() as u64;
    let (host, mut deaf) = (host_process(&lab), deaf_client(&lab));
    let before = resident_megabytes(host);
    let read = json!({"jsonrpc": "2.0", "id": 1, "method": "thread/read", "params": {"threadId": thread}});
    deaf.set_write_timeout(Some(std::time::Duration::from_secs(2))).unwrap();
    // Until the host takes no more of them.
    let asked = (0..100_000).take_while(|_| deaf.write_all(format!("{read}\n").as_bytes()).is_ok()).count() as u64;
    lab.turn(&thread, "true");

    let (wanted, grown) = (asked * answer_bytes / 1_000_000, resident_megabytes(host).saturating_sub(before));
    assert!(asked < 100_000 && wanted > 100 && grown < wanted / 2, "{asked} calls for {wanted} MB took {grown} MB");
}

#[test]
fn calls_that_have_arrived_run_though_their_client_has_gone() {
    let mut lab = lab();
    let thread = lab.thread();
    let call = |number| {
        let params = json!({"threadId": thread, "name": format!("state {number}")});
        format!("{}\n", json!({"jsonrpc": "2.0", "id": number, "method": "checkpoint/create", "params": params}))
    };
    deaf_client(&lab).write_all((0..60).map(call).collect::<String>().as_bytes()).unwrap();
    wait_until("all of them", || {
        lab.call("history/read", json!({"threadId": thread}))["states"].as_array().unwrap().len() == 60
    });
}

#[test]
fn a_prompt_can_have_all_the_images_that_it_may_have() {
    let mut rig = crate::rig(Cli::Claude);
    rig.use_host();
    let thread = rig.agent_thread("ask");
    rig.start(&thread, "one\nHANG");
    let mut image = BASE64_STANDARD.decode(PNG).unwrap();
    image.resize(10_000_000, 0);
    let images = vec![format!(r#"{{"data":"{}"}}"#, BASE64_STANDARD.encode(image)); 20].join(",");
    let params = format!(r#"{{"threadId":"{thread}","text":"two","images":[{images}]}}"#);
    rig.serve()
        .send_line(format!(r#"{{"jsonrpc":"2.0","id":999,"method":"turn/start","params":{params}}}"#).as_bytes());
    rig.serve().answer(999).unwrap();
    assert_eq!(rig.read(&thread)["queue"][0]["images"].as_array().unwrap().len(), 20);
}

#[test]
fn folders_are_listed_from_the_home_with_odd_names_and_links() {
    let mut lab = lab();
    lab.sh("cd ~; mkdir -p b/inner A .hidden '日本 語' $'bad\\xff' shut; chmod 0 shut; touch file; ln -s b link; ln -s no dead");
    let home = lab.call("folder/list", json!({}));
    let names = json!([".hidden", "A", "b", "link", "shut", "日本 語"]);
    assert_eq!(home, json!({"path": lab.home, "parent": lab.root, "folders": names, "hasMore": false}));
    for path in [json!("~/link"), json!("b/"), json!(lab.home.join("A/../b"))] {
        assert_eq!(lab.call("folder/list", json!({"path": path}))["path"], json!(lab.home.join("b")));
    }
    assert_eq!(lab.call("folder/list", json!({"path": "/"}))["parent"], Value::Null);
    for (path, why) in [("none", "does not exist"), ("file", "is not a folder"), ("shut", "permissions")] {
        assert_says(lab.refusal("folder/list", json!({"path": path})).message, &[path, why]);
    }
}
