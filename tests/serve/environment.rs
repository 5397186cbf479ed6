//! The variables of the user's login shell.

use super::*;

/// A repository whose user has this `.bashrc`, and a program `tool` in `~/tools` that prints `$TOKEN`.
fn with_bashrc(bashrc: &str) -> Lab {
    let lab = repository();
    lab.sh("mkdir ~/tools; printf '#!/bin/sh\\necho \"tool $TOKEN\"' >~/tools/tool; chmod +x ~/tools/tool");
    fs::write(lab.home.join(".profile"), ". ~/.bashrc").unwrap();
    fs::write(lab.home.join(".bashrc"), format!("[[ $- = *i* ]] || return\necho read >>~/readings\n{bashrc}")).unwrap();
    lab
}

fn printed(lab: &mut Lab, thread: &str, script: &str) -> String {
    lab.turn(thread, script);
    lab.turns(thread).pop().unwrap()["reply"].as_str().unwrap().trim_end().to_owned()
}

#[test]
fn scripts_slate_commands_and_hooks_get_them_from_one_reading() {
    let mut lab = with_bashrc("export TOKEN=secret PATH=~/tools:$PATH");
    add_hook(&lab, "pre-commit", "tool >../hook");
    let thread = lab.thread();
    assert_eq!(printed(&mut lab, &thread, "echo 2 >a; tool"), "tool secret");

    lab.call("changes/commit", json!({"threadId": thread, "paths": ["a"], "message": "two"}));
    assert_eq!(lab.text("../hook").unwrap(), "tool secret");

    let action = json!({"type": "command", "command": "tool >../pressed"});
    let blocks = json!([{"id": "run", "type": "button", "label": "Run", "action": action}]);
    lab.call("slate/write", json!({"threadId": thread, "blocks": blocks}));
    lab.call("slate/press", json!({"threadId": thread, "id": "run", "approve": "tool >../pressed"}));
    wait_until("the command", || lab.text("../pressed").as_deref() == Some("tool secret"));

    lab.call("agent/list", json!({}));
    let read = lab.call("environment/read", json!({}));
    assert!(read["variables"].as_array().unwrap().contains(&json!("TOKEN")) && !read.to_string().contains("secret"));
    assert_eq!((&read["problem"], lab.text("../home/readings").unwrap().as_str()), (&Value::Null, "read"));
}

#[test]
fn what_was_inherited_wins_and_the_shells_path_comes_first() {
    let mut lab = with_bashrc("export TOKEN=shells PATH=~/tools:/usr/bin:./bin");
    lab.env.insert("TOKEN".into(), "inherited".into());
    lab.env.insert("PATH".into(), "/bin:/usr/bin:/only/inherited".into());
    let thread = lab.thread();
    let wanted = format!("tool inherited\n{}/tools:/usr/bin:./bin:/bin:/only/inherited", lab.home.display());
    assert_eq!(printed(&mut lab, &thread, "tool; echo $PATH"), wanted);
}

#[test]
fn a_value_may_hold_any_bytes_and_what_describes_the_shell_is_left_out() {
    let mut lab =
        with_bashrc("printf 'noise\\0A=b\\0'; cd /usr; cd /; export TOKEN=$'a=b\\n\\xff 日本' GPG_TTY=$(tty)");
    let thread = lab.thread();
    let script = "[[ $TOKEN = $'a=b\\n\\xff 日本' ]] && echo \"$PWD|$OLDPWD|$GPG_TTY|$A\"";
    assert_eq!(printed(&mut lab, &thread, script), format!("{}|||", lab.folder.display()));
}

#[test]
fn a_bashrc_that_no_profile_reads_counts_as_in_a_terminal() {
    let mut lab = with_bashrc("export TOKEN=$FIRST-second");
    fs::write(lab.home.join(".profile"), "# . ~/.bashrc\nexport FIRST=first").unwrap();
    let thread = lab.thread();
    assert_eq!(printed(&mut lab, &thread, "echo $TOKEN"), "first-second");
}

#[test]
fn checkpoints_ignore_what_the_users_git_ignores() {
    let mut lab = with_bashrc("export XDG_CONFIG_HOME=~/settings");
    lab.sh("mkdir -p ~/settings/git; echo '*.log' >~/settings/git/ignore");
    let (thread, first) = two_turns(&mut lab, "echo 2 >a; echo kept >run.log; test -z \"$(git status -s run.log)\"");
    lab.rewind(&thread, &first, "both");
    assert_eq!([lines(&lab, "a"), lines(&lab, "run.log")], ["1", "kept"]);
}

#[test]
fn they_change_only_when_they_are_read_again_and_that_goes_well() {
    let mut lab = with_bashrc("export TOKEN=old GONE=soon");
    let thread = lab.thread();
    assert_eq!(printed(&mut lab, &thread, "echo $TOKEN $GONE"), "old soon");
    fs::write(lab.home.join(".bashrc"), "export TOKEN=new").unwrap();
    lab.call("agent/list", json!({}));
    assert_eq!(printed(&mut lab, &thread, "echo $TOKEN $GONE"), "old soon");
    lab.call("environment/read", json!({"refresh": true}));
    assert_eq!(printed(&mut lab, &thread, "echo $TOKEN $GONE"), "new");

    fs::write(lab.home.join(".bashrc"), "exit").unwrap();
    for _ in 0..2 {
        assert_says(&lab.call("environment/read", json!({"refresh": true}))["problem"], &["that it gave before"]);
        assert_eq!(printed(&mut lab, &thread, "echo $TOKEN"), "new");
    }
}

#[test]
fn a_shell_that_fails_is_named_and_what_it_gives_is_still_used() {
    let mut lab = with_bashrc("exit");
    fs::write(lab.home.join(".profile"), "export TOKEN=profiles; . ~/.bashrc").unwrap();
    let thread = lab.thread();
    assert_eq!(printed(&mut lab, &thread, "echo $TOKEN"), "profiles");
    assert_says(&lab.call("environment/read", json!({}))["problem"], &["/bin/bash", "only when it is interactive"]);

    lab.quit();
    lab.env.insert("SHELL".into(), "/no/such/shell".into());
    assert_eq!(printed(&mut lab, &thread, "echo \"[$TOKEN]\""), "[]");
    assert_says(&lab.call("environment/read", json!({}))["problem"], &["/no/such/shell", "did not start"]);
}

#[test]
fn stop_and_quit_do_not_wait_for_a_shell_that_hangs() {
    let mut lab = with_bashrc("echo $$ >~/shell; exec sleep 300");
    let thread = lab.thread();
    let turn = lab.start(&thread, "touch ran");
    wait_until("the shell", || lab.text("../home/shell").is_some_and(|id| !id.is_empty()));
    lab.call("turn/stop", of(&thread));
    assert_eq!((lab.finish(&turn).as_str(), lab.text("ran")), ("stopped", None));
    lab.quit();
    let stat = format!("/proc/{}/stat", lab.text("../home/shell").unwrap());
    wait_until("the shell to end", || !fs::read_to_string(&stat).is_ok_and(|stat| !stat.contains(") Z ")));
}
