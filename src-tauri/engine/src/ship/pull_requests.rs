//! A branch's pull request, through the user's `gh` or else the forge's own page.

use respool_agents::environment;
use serde_json::Value;

use super::forge::{Forge, Proposal};
use super::{NO_REPOSITORY, Ship, own_branch};
use crate::db::ThreadRow;
use crate::folders::git::unwritten;
use crate::folders::{Git, GitCommand};
use crate::model::*;
use crate::repository::Repository;
use crate::repository::remotes::{Far, Remotes, unpushed};

const FIELDS: &str = "number,title,url,state,isDraft,reviewDecision,statusCheckRollup,headRepositoryOwner";
const MOST_LISTED_COMMITS: &str = "--max-count=50";

/// A branch, where it is pushed, and what it would be merged into.
pub struct Proposed {
    own: Far,
    base: Option<Far>,
    /// That of the branch.
    forge: Option<Forge>,
}

impl Proposed {
    pub fn of(git: Git, thread: &ThreadRow) -> Result<Self> {
        let (_, remotes) = (Repository::of(git, NO_REPOSITORY)?, Remotes::of(git)?);
        let own = remotes.destination(&own_branch(git)?)?.ok_or_else(|| remotes.missing())?;
        Ok(Self { base: remotes.base(thread.worktree.as_ref())?, forge: Forge::of(git, &own.remote)?, own })
    }

    /// The branch that the request is against, and its forge.
    fn target(&self, git: Git) -> Result<(&Far, Forge)> {
        let base = self.base.as_ref().filter(|base| **base != self.own).ok_or_else(|| {
            let message = format!("{} has no other branch to be merged into; make a new branch for the work", self.own);
            ApiError::new(ErrorCode::GitFailed, message)
        })?;
        Ok((base, Forge::required(git, &base.remote)?))
    }

    fn may_use_gh(&self, git: Git) -> bool {
        self.forge.as_ref().is_some_and(|forge| !forge.is_no_github())
            && which::which_in("gh", environment::variable("PATH"), git.folder).is_ok()
    }

    /// The branch's newest, as `gh` gives it. Other people's branches can have the same name.
    pub fn find(&self, git: Git) -> Result<Option<Value>> {
        let list =
            gh(git, &["pr", "list", "--state", "all", "--limit", "30", "--json", FIELDS, "--head", &self.own.branch]);
        let all: Vec<Value> = from_gh(&list.bytes("gh could not read the pull requests")?)?;
        let owner = self.forge.as_ref().map_or("", Forge::owner);
        let is_own = |request: &Value| {
            request["headRepositoryOwner"]["login"].as_str().is_some_and(|login| login.eq_ignore_ascii_case(owner))
        };
        Ok(all
            .into_iter()
            .filter(is_own)
            .max_by_key(|request| (request["state"] == "OPEN", request["number"].as_u64())))
    }
}

impl Ship {
    pub fn read_pull_request(
        &self,
        ThreadParams { thread_id }: ThreadParams,
        cancel: &Cancel,
    ) -> Result<PullRequestState> {
        let thread = self.steps.thread_with_folder(&thread_id)?;
        let git = Git::new(&thread.folder, cancel);
        let proposed = Proposed::of(git, &thread)?;
        let (title, body) = first_text(git, &thread, proposed.base.as_ref())?;
        let found = proposed.may_use_gh(git).then(|| proposed.find(git));
        Ok(PullRequestState {
            has_gh: matches!(found, Some(Ok(_))),
            problem: found.as_ref().and_then(|found| Some(found.as_ref().err()?.message.clone())),
            obstacle: proposed.target(git).err().map(|error| error.message),
            pull_request: found.and_then(|found| found.ok()?).as_ref().map(described),
            title,
            body,
        })
    }

    /// The branch must be pushed, so that the request has what the user has seen.
    pub fn create_pull_request(&self, params: PullRequestParams) -> Result<OpenedPullRequest> {
        let (title, body) = (
            check_title(&params.title)
                .map_err(|_| ApiError::invalid("a pull request needs a title of one short line; write one"))?,
            params.body.unwrap_or_default(),
        );
        self.steps.run(&params.thread_id, StepKind::PullRequest, None, |step| {
            let (git, refuse) = (step.git(), |message: String| ApiError::new(ErrorCode::GitFailed, message));
            let proposed = Proposed::of(git, &step.thread)?;
            let own = &proposed.own;
            if !own.is_known(git)? || unpushed(git, own)? > 0 {
                return Err(refuse(format!("the branch {} has commits that are not pushed; push first", own.branch)));
            }
            let (base, forge) = proposed.target(git)?;
            let fork = proposed.forge.as_ref().filter(|_| base.remote != own.remote);
            if params.page == Some(true) || !proposed.may_use_gh(git) {
                let url =
                    forge.new_request(fork, &Proposal { base: &base.branch, branch: &own.branch, title, body: &body });
                return Ok(OpenedPullRequest { url, created: false });
            }
            let head =
                format!("--head={}{}", fork.map(|fork| format!("{}:", fork.owner())).unwrap_or_default(), own.branch);
            let mut create = gh(
                git,
                &[
                    "pr",
                    "create",
                    &format!("--title={title}"),
                    &format!("--base={}", base.branch),
                    &head,
                    "--body-file=-",
                ],
            );
            create.command.args((params.draft == Some(true)).then_some("--draft"));
            let scratch = self.folders.scratch().map_err(unwritten)?;
            let said = create.with_input(body.as_bytes(), scratch.path())?.text("gh made no pull request").map_err(
                |error| match error.data.code {
                    ErrorCode::Stopped => ApiError::new(
                        ErrorCode::Stopped,
                        "gh was stopped, and may or may not have made the pull request; look for it",
                    ),
                    _ => error,
                },
            )?;
            Ok(OpenedPullRequest { url: said.lines().next_back().unwrap_or_default().trim().into(), created: true })
        })
    }
}

pub fn gh<'a>(git: Git<'a>, arguments: &[&str]) -> GitCommand<'a> {
    let mut gh = git.run_other("gh", arguments);
    gh.command.envs([("GH_PROMPT_DISABLED", "1"), ("GH_NO_UPDATE_NOTIFIER", "1"), ("NO_COLOR", "1")]);
    gh.command.env_remove("GH_FORCE_TTY").env_remove("CLICOLOR_FORCE");
    gh
}

pub fn from_gh<T: serde::de::DeserializeOwned>(answer: &[u8]) -> Result<T> {
    serde_json::from_slice(answer).map_err(|error| {
        ApiError::new(ErrorCode::GitFailed, format!("gh's answer could not be read ({error}); update gh"))
    })
}

pub fn described(request: &Value) -> PullRequest {
    let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(String::from);
    // A check's run has a conclusion, and a commit's status a state.
    let check = |check: &Value| Check {
        name: text(&check["name"]).or(text(&check["context"])).unwrap_or_default(),
        state: match text(&check["conclusion"]).or(text(&check["state"])).as_deref() {
            None | Some("PENDING" | "EXPECTED") => CheckState::Pending,
            Some("SUCCESS") => CheckState::Passed,
            Some("SKIPPED" | "NEUTRAL" | "STALE") => CheckState::Skipped,
            Some(_) => CheckState::Failed,
        },
        url: text(&check["detailsUrl"]).or(text(&check["targetUrl"])),
    };
    PullRequest {
        number: request["number"].as_u64().unwrap_or_default(),
        title: text(&request["title"]).unwrap_or_default(),
        url: text(&request["url"]).unwrap_or_default(),
        state: match request["state"].as_str() {
            Some("MERGED") => PullRequestPhase::Merged,
            Some("CLOSED") => PullRequestPhase::Closed,
            _ if request["isDraft"] == true => PullRequestPhase::Draft,
            _ => PullRequestPhase::Open,
        },
        review: match request["reviewDecision"].as_str() {
            Some("APPROVED") => Some(ReviewDecision::Approved),
            Some("CHANGES_REQUESTED") => Some(ReviewDecision::ChangesRequested),
            Some("REVIEW_REQUIRED") => Some(ReviewDecision::Required),
            _ => None,
        },
        checks: request["statusCheckRollup"].as_array().into_iter().flatten().map(check).collect(),
    }
}

fn first_text(git: Git, thread: &ThreadRow, base: Option<&Far>) -> Result<(String, String)> {
    let log = |base: &Far| {
        git.run([
            "log",
            "-z",
            "--reverse",
            "--no-merges",
            "--no-show-signature",
            MOST_LISTED_COMMITS,
            "--format=%s%n%b",
            &format!("{}..", base.tracking()),
            "--",
        ])
        .answer()
    };
    let log = base.map(log).transpose()?.flatten().unwrap_or_default();
    Ok(match &log.split('\0').filter_map(|commit| commit.split_once('\n')).collect::<Vec<_>>()[..] {
        [(subject, body)] => ((*subject).into(), body.trim().into()),
        commits => (
            thread.title.clone(),
            commits.iter().map(|(subject, _)| format!("- {subject}")).collect::<Vec<_>>().join("\n"),
        ),
    })
}
