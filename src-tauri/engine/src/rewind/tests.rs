//! The rules for agents whose conversation stays whole, and the order of the refusals.

use respool_agents::Cutting;

use super::plan::{Facts, SlateChange, decide, describe};
use super::promise::{Mode, seal};
use crate::Result;
use crate::api::*;
use crate::ids::ThreadId;

const REASON: &str = "this agent cannot cut its conversation";

fn named(title: &str) -> NamedThread {
    NamedThread { id: ThreadId::random(), title: title.into() }
}

fn stays_whole() -> Facts {
    Facts {
        thread: named("Own"),
        working: false,
        working_below: Vec::new(),
        turns_after: 2,
        checkpoint: "1".repeat(40).parse().ok(),
        checkpoint_problem: None,
        cutting: Cutting { stays_whole: Some(REASON.into()), ..Cutting::default() },
        others_since: Vec::new(),
        others_busy: Vec::new(),
        background_work: Vec::new(),
        slate: SlateChange::None,
        prompt: None,
    }
}

fn check(facts: &Facts, scope: Option<Scope>, preview_id: Option<&str>, blocked: Option<&str>) -> Result<Plan> {
    let request = serde_json::from_value(serde_json::json!({"threadId": "t", "turnId": "u", "scope": scope})).unwrap();
    let decision = decide(facts, &request)?;
    let file = FileChange {
        path: "a".into(),
        action: FileAction::Restore,
        added: 1,
        removed: 1,
        counted: true,
        outside_turns: false,
    };
    let files = FilePlan { files: decision.files_to.map(|_| file).into_iter().collect(), ..FilePlan::default() };
    Ok(describe(facts, &request, decision, seal(files, blocked.map(Into::into), "", preview_id, Mode::Apply)?))
}

#[test]
fn where_the_conversation_stays_whole_the_dialog_asks_nothing_and_says_why() {
    let planned = check(&Facts { slate: SlateChange::GoesBack, ..stays_whole() }, None, None, None).unwrap();
    assert_eq!((planned.scope, planned.turns_cut, planned.files.files.len()), (Scope::Files, 0, 1));
    assert_eq!(planned.choices, Choices::FilesOnly { reason: REASON.into(), retold: false });
    assert_eq!(
        planned.note,
        "The conversation stays whole. The files go back to how they stood at that reply: 1 restored. \
         The slate goes back too."
    );
}

#[test]
fn where_the_conversation_stays_whole_it_is_cut_on_request_and_a_retelling_is_called_one() {
    for (scope, retold) in [(Scope::Conversation, false), (Scope::Both, true)] {
        let mut facts = stays_whole();
        facts.cutting.retold = retold;
        let planned = check(&facts, Some(scope), None, None).unwrap();
        assert_eq!((planned.scope, planned.turns_cut, planned.note.contains("retold")), (scope, 2, retold));
    }
}

#[test]
fn where_the_conversation_stays_whole_a_shared_folder_refuses() {
    let facts = Facts { others_since: vec![named("Other")], ..stays_whole() };
    let refusal = check(&facts, None, None, None).unwrap_err();
    assert_eq!(
        refusal.data,
        ErrorData { code: ErrorCode::SharedFolder, threads: facts.others_since, paths: Vec::new() }
    );
    assert!(refusal.message.contains("“Other”"));
}

#[test]
fn the_first_refusal_that_applies_wins() {
    let other = || vec![named("Other")];
    let mut facts = Facts {
        working: true,
        working_below: other(),
        turns_after: 0,
        checkpoint: None,
        others_since: other(),
        others_busy: other(),
        ..stays_whole()
    };
    let mends: [fn(&mut Facts); 6] = [
        |facts| facts.working = false,
        |facts| facts.working_below.clear(),
        |facts| facts.turns_after = 1,
        |facts| facts.checkpoint = stays_whole().checkpoint,
        |facts| facts.others_since.clear(),
        |facts| facts.others_busy.clear(),
    ];
    let code =
        |facts: &Facts, preview_id| check(facts, None, preview_id, Some("a is read-only")).unwrap_err().data.code;
    let mut codes = Vec::new();
    for mend in mends {
        codes.push(code(&facts, Some("stale")));
        mend(&mut facts);
    }
    codes.extend([code(&facts, Some("stale")), code(&facts, None)]);

    use ErrorCode::*;
    let order = [
        ThreadWorking,
        SubThreadsWorking,
        LatestReply,
        NoCheckpoint,
        SharedFolder,
        FolderBusy,
        StalePreview,
        RestoreBlocked,
    ];
    assert_eq!(codes, order);
}

#[test]
fn background_work_is_listed_only_if_the_rewind_ends_it() {
    for (ends_background_work, scope, listed) in
        [(false, Scope::Conversation, 0), (true, Scope::Conversation, 1), (false, Scope::Both, 1)]
    {
        let facts = Facts {
            cutting: Cutting { ends_background_work, ..Cutting::default() },
            background_work: vec!["server".into()],
            ..stays_whole()
        };
        assert_eq!(check(&facts, Some(scope), None, None).unwrap().files.ends.len(), listed);
    }
}
