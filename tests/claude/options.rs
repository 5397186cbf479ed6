//! The catalog, and picking a model and an effort.

use serde_json::{Value, json};

use super::rig::{Rig, configure, rig, settings, text};

/// Runs a turn, and returns the model's family and the effort that it ran with.
#[track_caller]
fn used(rig: &mut Rig, thread: &str, options: Value) -> String {
    configure(rig, thread, options);
    rig.turn(thread, "next");
    let request = rig.model.request();
    format!("{} {}", text(&request["model"]).split('-').nth(1).unwrap(), text(&request["output_config"]["effort"]))
}

#[test]
fn the_catalog_has_the_users_default_and_skills_and_runs_nothing() {
    let mut rig = rig();
    let hook = json!([{"hooks": [{"type": "command", "command": "touch ran"}]}]);
    settings(&rig, json!({"model": "sonnet", "hooks": {"SessionStart": hook}}));
    rig.write_in_home(".claude/skills/knit/SKILL.md", "---\nname: knit\ndescription: Knits a scarf\n---\nKnit.");
    let place = rig.place();
    let catalog = rig.call("agent/catalog", place);

    let defaults: Vec<_> =
        catalog["models"].as_array().unwrap().iter().filter(|model| model["isDefault"] == true).collect();
    assert!(defaults.len() == 1 && defaults[0]["id"] == "sonnet" && defaults[0]["efforts"][0] == "low", "{catalog}");
    let skill = catalog["commands"].as_array().unwrap().iter().find(|command| command["name"] == "knit").unwrap();
    assert!(text(&skill["description"]).starts_with("Knits a scarf"));
    assert_eq!((rig.model.request(), rig.programs()), (Value::Null, Vec::new()));
    assert_eq!(rig.sh("ls; find ~ -name '*.jsonl'"), "");
}

#[test]
fn no_choice_means_the_users_own_also_after_a_restart_or_a_cut() {
    let mut rig = rig();
    settings(&rig, json!({"model": "sonnet", "modelSettings": {"claude-sonnet-5-6": {"effortLevel": "high"}}}));
    let thread = rig.agent_thread("edit");
    let (picked, usual) = (json!({"model": "opus", "effort": "low"}), json!({"model": null, "effort": null}));
    assert_eq!(used(&mut rig, &thread, json!({"model": "opus"})).split(' ').next(), Some("opus"));
    assert_eq!(used(&mut rig, &thread, usual.clone()), "sonnet high");
    assert_eq!(used(&mut rig, &thread, picked.clone()), "opus low");
    assert_eq!(used(&mut rig, &thread, usual.clone()), "sonnet high");

    assert_eq!(used(&mut rig, &thread, picked.clone()), "opus low");
    let with_opus = rig.latest(&thread);
    rig.quit();
    assert_eq!(used(&mut rig, &thread, picked), "opus low");
    rig.rewind(&thread, text(&with_opus["id"]), "conversation");
    assert_eq!(used(&mut rig, &thread, usual), "sonnet high");
}
