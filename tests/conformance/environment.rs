//! What the user exports in their shell reaches each agent.

use respool_test_support::{Cli, Rig, call};
use serde_json::json;

respool_test_support::for_each_cli!(
    a_path_that_is_not_the_agents_is_refused_and_not_saved,
    its_settings_and_tools_come_from_the_shell_which_can_be_read_again
);

fn its_settings_and_tools_come_from_the_shell_which_can_be_read_again(mut rig: Rig) {
    // Its settings and its key are now named only in `.bashrc`.
    let mut exports = match rig.cli {
        Cli::Claude => "export CLAUDE_CONFIG_DIR=~/work".to_owned(),
        Cli::Codex | Cli::OldCodex => {
            rig.sh("mv ~/.codex ~/work");
            "export CODEX_HOME=~/work".into()
        }
        Cli::OpenCode => {
            rig.sh("mv ~/.config ~/work");
            "export XDG_CONFIG_HOME=~/work".into()
        }
    };
    for key in ["ANTHROPIC_API_KEY", "SCRIPTED_KEY"] {
        if rig.env.remove(key).is_some() {
            exports += &format!(" {key}=made-up");
        }
    }
    rig.sh("mkdir ~/tools; printf '#!/bin/sh\\necho \"$COLOUR\"' >~/tools/tool; chmod +x ~/tools/tool");
    let bashrc = |colour: &str| format!("[[ $- = *i* ]] || return\n{exports} PATH=~/tools:$PATH COLOUR={colour}");
    rig.write_in_home(".bashrc", &bashrc("red"));

    let agent = rig.cli.agent();
    assert_eq!(rig.call("agent/inspect", json!({"agent": agent}))["problem"], json!(null));
    let thread = rig.agent_thread("full");
    // As in a terminal, Codex's login shell would have /etc/profile set the PATH anew.
    let step = match rig.cli {
        Cli::Codex | Cli::OldCodex => call("exec_command", json!({"cmd": "tool >seen", "login": false})),
        Cli::Claude | Cli::OpenCode => "RUN tool >seen".into(),
    };
    let first = rig.turn(&thread, &format!("one\n{step}"));
    assert_eq!(rig.text("seen").unwrap(), "red");

    rig.write_in_home(".bashrc", &bashrc("blue"));
    rig.call("environment/read", json!({"refresh": true}));
    assert_eq!(rig.history(&thread, &format!("two\n{step}")), ["one", "two"]);
    assert_eq!(rig.text("seen").unwrap(), "blue");

    rig.rewind(&thread, &first, "both");
    assert_eq!(rig.history(&thread, "three"), ["one", "three"]);
}

fn a_path_that_is_not_the_agents_is_refused_and_not_saved(mut rig: Rig) {
    let (agent, real) = (rig.cli.agent(), rig.cli.program());
    rig.sh("touch ~/plain");
    for (command, cause) in [
        ("/no/such", "does not exist"),
        ("/tmp", "is a folder"),
        ("~/plain", "not a program"),
        ("nowhere", "not on the PATH"),
        ("/bin/true", "does not work as"),
    ] {
        let refusal = rig.refusal("agent/configure", json!({"agent": agent, "command": command, "check": true}));
        assert!(refusal.message.contains(cause), "{refusal:?}");
    }
    let agents = rig.call("agent/list", json!({}))["agents"].take();
    assert!(agents.as_array().unwrap().iter().all(|agent| agent["command"].is_null()), "{agents}");
    rig.call("agent/configure", json!({"agent": agent, "command": "/bin/true"}));
    let health = rig.call("agent/inspect", json!({"agent": agent}));
    assert!(health["version"].is_null() && health["problem"].is_string(), "{health}");
    assert_eq!(
        rig.call("agent/configure", json!({"agent": agent, "command": real, "check": true}))["command"],
        json!(real)
    );
}
