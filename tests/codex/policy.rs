//! The user's permission profile, their company's requirements, the reviewer, and the limits of their plan.

use std::time::SystemTime;

use respool_test_support::{Rig, call};
use serde_json::json;

use super::configure;

respool_test_support::for_each_cli!(
    of Codex:
    a_profile_holds_in_every_mode_but_full_as_in_a_terminal,
    managed_requirements_are_worked_within_and_what_they_forbid_is_named,
    a_command_that_the_sandbox_refuses_is_shown_and_the_read_only_profile_holds,
    a_command_that_changes_a_file_before_the_sandbox_refuses_it_is_shown,
    the_reviewer_decides_in_the_users_place,
    what_codex_guards_is_denied_in_full_or_put_to_a_user_who_is_there,
    a_limit_is_told_as_it_nears_is_paid_past_and_refuses,
);

/// Runs a turn whose one command is allowed, if that is asked.
fn run(rig: &mut Rig, thread: &str, access: &str, command: &str) {
    rig.call("thread/configure", json!({"threadId": thread, "access": access}));
    let turn = rig.start(thread, &format!("{access}\nRUN {command}"));
    if access == "ask" {
        rig.answer(thread, true);
    }
    assert_eq!(rig.finish(&turn), "completed", "{}", rig.latest(thread));
}

fn a_profile_holds_in_every_mode_but_full_as_in_a_terminal(mut rig: Rig) {
    rig.sh("echo key-$((6 * 7)) >secret; echo key-$((6 * 8)) >later; echo open-$((6 * 7)) >open; mkdir ../extra");
    let profiles = format!(
        "permissions.base = {{ extends = ':workspace', filesystem = {{ ':workspace_roots' = {{ secret = 'deny' }} }} }}\n\
         permissions.mine = {{ extends = 'base', filesystem = {{ {:?} = 'write' }} }}",
        rig.root.join("extra")
    );
    configure(&rig, |config| format!("default_permissions = 'mine'\n{profiles}\n{config}"));
    let is_hidden = |rig: &Rig| rig.model.heard().contains("open-42") && !rig.model.heard().contains("key-42");
    // Of a command that fails on a denial, an older Codex may drop the rest of the output. Hence `true`.
    rig.converse_in_a_terminal(&["terminal\nRUN cat secret open; true"]);
    assert!(is_hidden(&rig));

    let thread = rig.agent_thread("plan");
    for access in ["plan", "ask", "edit", "reviewed"] {
        run(&mut rig, &thread, access, &format!("touch {access} ../extra/{access}; cat secret open; true"));
        assert!(is_hidden(&rig), "{access}");
    }
    assert_eq!(rig.sh("ls ../extra; test ! -e plan"), "ask\nedit\nreviewed");
    rig.turn(&thread, "/review look\nRUN cat secret open; true");
    assert!(is_hidden(&rig));

    configure(&rig, |config| config.replace("secret = 'deny'", "later = 'deny'"));
    run(&mut rig, &thread, "plan", "cat later");
    assert!(!rig.model.heard().contains("key-48"));
    run(&mut rig, &thread, "full", "cat later");
    assert!(rig.model.heard().contains("key-48"));
}

fn managed_requirements_are_worked_within_and_what_they_forbid_is_named(mut rig: Rig) {
    assert_eq!(rig.unavailable_modes(), []);
    rig.quit();
    let requirements = "allowed_sandbox_modes = ['read-only', 'workspace-write']\n\
                        allowed_approval_policies = ['untrusted', 'on-request']\nallowed_approvals_reviewers = ['user']";
    rig.write_in_home("etc/codex/requirements.toml", requirements);
    // Only this Respool sees them. Codex's sandbox refuses to start for a user who has the right to mount.
    let mount = r#"mount -t overlay overlay -o "lowerdir=$HOME/etc:/etc" /etc"#;
    rig.serve_after_mounting(&format!(r#"{mount} && set -- setpriv --ambient-caps=-all "$@""#));
    let modes = rig.unavailable_modes();
    assert_eq!(modes.iter().map(|(access, _)| access).collect::<Vec<_>>(), ["reviewed", "full"]);

    let thread = rig.agent_thread("plan");
    for access in ["plan", "ask", "edit"] {
        run(&mut rig, &thread, access, &format!("touch {access}"));
    }
    assert_eq!(rig.sh("ls"), "ask\nedit");
    rig.turn(&thread, "/compact");
    rig.call("thread/configure", json!({"threadId": thread, "access": "full"}));
    let turn = rig.start(&thread, "full");
    assert!(rig.failure(&thread, &turn).starts_with(&modes[1].1) && modes[1].1.contains("requirements.toml"));
}

fn what_codex_guards_is_denied_in_full_or_put_to_a_user_who_is_there(mut rig: Rig) {
    rig.write_in_home(".codex/rules/default.rules", r#"prefix_rule(pattern=["mkdir"], decision="prompt")"#);
    rig.sh("touch kept");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "unattended\nRUN mkdir denied\nRUN rm -rf kept");
    assert!(rig.notices(&thread).starts_with("`mkdir denied` was denied, since nobody is there to ask"));
    assert_eq!(rig.items(&thread, "tool").len(), 2);
    let turn = rig.start_attended(&thread, "attended\nRUN mkdir allowed");
    assert!(rig.answer(&thread, true)["warning"].is_string());
    assert_eq!((rig.finish(&turn), rig.sh("ls")), ("completed".into(), "allowed\nkept".into()));
}

fn a_command_that_the_sandbox_refuses_is_shown_and_the_read_only_profile_holds(mut rig: Rig) {
    rig.sh("sed -i '1i default_permissions = \":read-only\"' ~/.codex/config.toml");
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one\nRUN touch a\nRUN touch b\nRUN touch c\nRUN ls");
    let calls = rig.items(&thread, "tool");
    let calls: Vec<_> =
        calls.iter().map(|call| format!("{} {}", call["summary"], call["state"]).replace('"', "")).collect();
    assert_eq!(calls, ["touch a failed", "touch b failed", "touch c failed", "ls done"]);
    assert_eq!(rig.sh("ls"), "");
}

fn a_command_that_changes_a_file_before_the_sandbox_refuses_it_is_shown(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one\nRUN touch made; touch ~/outside");
    let calls = rig.items(&thread, "tool");
    assert_eq!((calls.len(), &calls[0]["state"]), (1, &json!("failed")));
    assert_eq!((rig.undo_edit(&thread), rig.home.join("outside").exists()), ("made".into(), false));
}

fn the_reviewer_decides_in_the_users_place(mut rig: Rig) {
    let leaving =
        json!({"cmd": "touch ../outside", "sandbox_permissions": "require_escalated", "justification": "why"});
    let thread = rig.agent_thread("reviewed");
    rig.turn(&thread, &format!("leaving\n{}", call("exec_command", leaving)));
    assert!(rig.root.join("outside").exists() && rig.items(&thread, "approval").is_empty());
    assert!(rig.notices(&thread).contains("review approved"), "{}", rig.notices(&thread));
}

fn a_limit_is_told_as_it_nears_is_paid_past_and_refuses(mut rig: Rig) {
    let reset = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 3600;
    let script = |used: u8| {
        let headers = format!(
            "primary-used-percent {used},primary-window-minutes 300,primary-reset-at {reset},credits-has-credits true,credits-unlimited false"
        );
        headers.split(',').fold("one".to_owned(), |script, header| format!("{script}\nHEADER x-codex-{header}"))
    };
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, &script(91));
    assert_eq!(rig.notices(&thread), "Codex has used 91% of its 5-hour limit.");
    rig.turn(&thread, &script(100));
    assert!(rig.notices(&thread).contains("paid for on top of your plan"));
    assert_eq!(rig.call("agent/limits", json!({}))["limits"][0]["resetsAt"], reset * 1000);
    let refused = rig.start(&thread, "refused\nFAIL 429");
    rig.failure(&thread, &refused);
    assert_eq!(rig.latest(&thread)["failedOnLimit"], true);
}
