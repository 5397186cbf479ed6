//! The rules for agents whose conversation stays whole, and the order of the refusals.

use respool_agents::Cutting;

use super::note::SlateChange;
use super::plan;
use super::promise::{Mode, seal};
use super::rewind::{Point, decide, describe};
use crate::model::*;

const REASON: &str = "this agent cannot cut its conversation";

fn named(title: &str) -> NamedThread {
    NamedThread { id: ThreadId::random(), title: title.into() }
}

#[derive(Clone)]
struct Case {
    facts: plan::Facts,
    point: Point,
}

fn stays_whole() -> Case {
    let (working_below, others_since, others_busy, committing) = Default::default();
    Case {
        facts: plan::Facts {
            thread: named("Own"),
            working: false,
            working_below,
            others_since,
            others_busy,
            committing,
        },
        point: Point {
            others_changed_nothing: false,
            turns_after: 2,
            checkpoint: "1".repeat(40).parse().ok(),
            checkpoint_problem: None,
            cutting: Cutting { stays_whole: Some(REASON.into()), ..Cutting::default() },
            background_work: Vec::new(),
            slate: SlateChange::None,
            prompt: None,
            memory: Vec::new(),
        },
    }
}

fn with(change: impl FnOnce(&mut Case)) -> Case {
    let mut case = stays_whole();
    change(&mut case);
    case
}

fn check(
    Case { facts, point }: &Case,
    scope: Option<Scope>,
    preview_id: Option<&str>,
    blocked: Option<&str>,
) -> Result<Plan> {
    let request = serde_json::from_value(serde_json::json!({"threadId": "t", "turnId": "u", "scope": scope})).unwrap();
    let (scope, permit) = decide(facts, point, &request)?;
    let file = FileChange {
        path: "a".into(),
        action: ChangeKind::Modified,
        added: 1,
        removed: 1,
        counted: true,
        outside_turns: false,
    };
    let files = FilePlan { files: permit.map(|_| file).into_iter().collect(), ..FilePlan::default() };
    Ok(describe(facts, point, &request, scope, seal(files, blocked.map(Into::into), "", preview_id, Mode::Apply)?))
}

#[test]
fn where_the_conversation_stays_whole_the_dialog_asks_nothing_and_says_why() {
    let planned = check(&with(|case| case.point.slate = SlateChange::GoesBack), None, None, None).unwrap();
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
        let planned = check(&with(|case| case.point.cutting.retold = retold), Some(scope), None, None).unwrap();
        assert_eq!((planned.scope, planned.turns_cut, planned.note.contains("retold")), (scope, 2, retold));
    }
}

#[test]
fn where_the_conversation_stays_whole_a_shared_folder_refuses() {
    let case = with(|case| case.facts.others_since = vec![named("Other")]);
    let refusal = check(&case, None, None, None).unwrap_err();
    assert_eq!(
        refusal.data,
        ErrorData { code: ErrorCode::SharedFolder, threads: case.facts.others_since, paths: Vec::new() }
    );
    assert!(refusal.message.contains("“Other”"));
}

#[test]
fn the_first_refusal_that_applies_wins() {
    let other = || vec![named("Other")];
    let mut case = with(|Case { facts, point }| {
        (facts.working, facts.working_below, facts.others_since, facts.others_busy) = (true, other(), other(), other());
        (point.turns_after, point.checkpoint) = (0, None);
    });
    let mends: [fn(&mut Case); 6] = [
        |case| case.facts.working = false,
        |case| case.facts.working_below.clear(),
        |case| case.point.turns_after = 1,
        |case| case.point.checkpoint = stays_whole().point.checkpoint,
        |case| case.facts.others_since.clear(),
        |case| case.facts.others_busy.clear(),
    ];
    let code = |case: &Case, preview_id| check(case, None, preview_id, Some("a is read-only")).unwrap_err().data.code;
    let mut codes = Vec::new();
    for mend in mends {
        codes.push(code(&case, Some("stale")));
        mend(&mut case);
    }
    codes.extend([code(&case, Some("stale")), code(&case, None)]);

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
        let case = with(|case| {
            case.point.cutting = Cutting { ends_background_work, ..Cutting::default() };
            case.point.background_work = vec!["server".into()];
        });
        assert_eq!(check(&case, Some(scope), None, None).unwrap().files.ends.len(), listed);
    }
}
