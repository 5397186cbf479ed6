//! Errors read plainly, with the way out.

use respool_test_support::{Rig, text};
use serde_json::json;

use super::configure;

respool_test_support::for_each_cli!(
    of Codex:
    signed_out_is_caught_before_the_prompt_is_sent,
    a_refused_key_and_a_usage_limit_name_the_way_out,
    a_program_that_cannot_start_says_why,
);

fn signed_out_is_caught_before_the_prompt_is_sent(mut rig: Rig) {
    configure(&rig, |config| config.replace(r#"env_key = "SCRIPTED_KEY""#, "requires_openai_auth = true"));
    let signed_in = |rig: &mut Rig| rig.call("agent/inspect", json!({"agent": "codex"}))["signedIn"].take();
    assert_eq!(signed_in(&mut rig), false);
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "unsent");
    assert_eq!(rig.failure(&thread, &turn), "Codex is not signed in; run `codex login` in a terminal, then send again");
    assert!(rig.model.request().is_null());

    rig.write_in_home(".codex/auth.json", r#"{"OPENAI_API_KEY": "made-up"}"#);
    assert_eq!(signed_in(&mut rig), true);
    assert_eq!(rig.history(&thread, "sent"), ["sent"]);
}

fn a_refused_key_and_a_usage_limit_name_the_way_out(mut rig: Rig) {
    configure(&rig, |config| config + "request_max_retries = 0\nstream_max_retries = 1\n");
    let thread = rig.agent_thread("edit");
    for (status, way_out) in [(401, "codex login"), (429, "usage limit"), (500, "wait a little")] {
        let turn = rig.start(&thread, &format!("refused\nFAIL {status}"));
        let error = rig.failure(&thread, &turn);
        assert!(error.contains(way_out), "{error}");
    }
    rig.turn(&thread, "recovers\nFAIL 500 1");
    let notices = rig.items(&thread, "notice");
    assert!(notices.len() == 1 && text(&notices[0]["text"]).starts_with("Retrying (1/1)"), "{notices:?}");
}

fn a_program_that_cannot_start_says_why(mut rig: Rig) {
    rig.wrap_program(&rig.bin, "echo 'no such library' >&2; exit 9");
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "one");
    assert!(rig.failure(&thread, &turn).starts_with("Codex exited with status 9: no such library; check that"));

    rig.wrap_program(
        &rig.bin,
        r#"echo 'not JSON'; echo '{"method": "new/thing"}'; echo '{"id": "x", "method": "new/ask"}'"#,
    );
    assert_eq!(rig.history(&thread, "two"), ["two"]);
}
