//! A link that breaks, and what goes over one.

use respool_test_support::Cli;

use super::*;

#[test]
fn a_cut_link_says_what_was_sent_and_what_was_not_and_comes_back_by_itself() {
    let mut pair = Pair::new("");
    let far = pair.link();
    let first = far.connected();
    let thread = far.thread(&pair.there);
    let prompt = json!({"threadId": thread, "text": HELD, "promptId": "once"});

    // The answer is on its way back when the link breaks.
    pair.server.relay.set_round_trip(std::time::Duration::from_secs(4));
    let sent = far.link.call("turn/start", prompt.clone());
    wait_until("the prompt to arrive", || !pair.there.turns(thread.as_str().unwrap()).is_empty());
    pair.server.relay.cut();
    pair.server.relay.set_round_trip(std::time::Duration::ZERO);
    assert_eq!(far.finish(sent).unwrap_err().code(), "linkLost");
    assert_says(far.down(true).message, &["box", "network"]);
    let unsent = far.try_call("thread/rename", json!({"threadId": thread, "title": "Never"})).unwrap_err();
    assert_eq!(unsent.code(), "unreachable");

    pair.server.relay.mend();
    far.connected_after(first);
    let turn = far.call("turn/start", prompt)["turnId"].take();
    pair.there.sh("touch go");
    wait_until("the turn to end", || !far.heard("turn/ended").is_empty());
    let read = far.call("thread/read", json!({"threadId": thread}));
    assert!(read["turns"].as_array().unwrap().len() == 1 && read["turns"][0]["id"] == turn && read["title"] != "Never");
    assert_eq!(pair.there.text("runs").unwrap(), "ran");
}

#[test]
fn a_host_that_crashed_is_started_again_and_one_that_was_stopped_is_not() {
    let pair = Pair::new("");
    let far = pair.link();
    let first = far.connected();
    kill_host(&pair.there, Signal::KILL);
    let second = far.connected_after(first);
    assert!(run(&pair.there, "stop").0);
    assert_says(far.down(false).message, &["The host on box was stopped"]);
    assert!(!run(&pair.there, "status").0);
    far.try_again();
    far.connected_after(second);
}

#[test]
fn a_streamed_reply_crosses_the_link_once_and_arrives_as_other_clients_get_it() {
    let mut there = crate::rig(Cli::Claude);
    there.use_host();
    let (server, mut here) = (Server::with_host(&there, &there.host_binary()), lab());
    server.introduce(&mut here, NAME, "");
    let far = Far::new(&here, NAME);
    far.connected();
    let thread = json!(there.agent_thread("ask"));

    let before = server.relay.bytes_from_server();
    let reply = far.run(&thread, "one\nSTREAM 300");
    let (sent, updates) = (server.relay.bytes_from_server() - before, far.heard("turn/updated"));
    assert!(reply.len() >= 300_000 && updates.len() > 5, "{} bytes in {} updates", reply.len(), updates.len());
    assert!(sent < reply.len() as u64 * 3 / 2, "{sent} bytes for {}", reply.len());
    for update in updates {
        assert!(there.notification("turn/updated", |_| true) == update);
    }
}
