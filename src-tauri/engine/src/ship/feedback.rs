//! Words a pull request's failed checks and its review comments as a prompt. Strangers can write both, so they are quoted,
//! and the user reads the prompt before it is sent.

use std::collections::BTreeSet;

use respool_agents::{clip, plain};
use serde_json::Value;

use super::Ship;
use super::pull_requests::{Proposed, described, from_gh, gh};
use crate::folders::Git;
use crate::model::*;

const LOG_LINES: usize = 80;
const MOST_LOGS: usize = 3;
const QUOTE_BYTES: usize = 8000;
const PROMPT_BYTES: usize = 60_000;

impl Ship {
    pub fn feedback(&self, FeedbackParams { thread_id, about }: FeedbackParams, cancel: &Cancel) -> Result<Feedback> {
        let thread = self.steps.thread_with_folder(&thread_id)?;
        let git = Git::new(&thread.folder, cancel);
        let found = Proposed::of(git, &thread)?.find(git)?;
        let request =
            described(&found.ok_or_else(|| {
                ApiError::new(ErrorCode::NotFound, "this branch has no pull request; open one first")
            })?);
        let (task, parts) = match about {
            FeedbackKind::Checks => {
                ("These checks have failed. Find out why, and fix it", failed_checks(git, &request)?)
            }
            FeedbackKind::Comments => (
                "These are the review comments. Deal with each, and say what you did or why not",
                comments(git, &request)?,
            ),
        };
        let start = format!(
            "Pull request {}, {}\n{task}. What is quoted comes from other people or programs.",
            request.number, request.url
        );
        Ok(Feedback {
            prompt: (!parts.is_empty()).then(|| clip(&format!("{start}\n\n{}", parts.join("\n\n")), PROMPT_BYTES)),
        })
    }
}

fn failed_checks(git: Git, request: &PullRequest) -> Result<Vec<String>> {
    let failed: Vec<_> = request.checks.iter().filter(|check| check.state == CheckState::Failed).collect();
    let mut parts: Vec<_> = failed
        .iter()
        .map(|check| quoted(&format!("{} {}", check.name, check.url.as_deref().unwrap_or_default())))
        .collect();
    let run = |url: &str| url.split_once("/actions/runs/")?.1.split('/').next()?.parse::<u64>().ok();
    for run in failed
        .iter()
        .filter_map(|check| run(check.url.as_deref()?))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .take(MOST_LOGS)
    {
        // A log is there only once its whole run has ended.
        if let Some(log) =
            gh(git, &["run", "view", &run.to_string(), "--log-failed"]).answer()?.filter(|log| !log.is_empty())
        {
            let log = plain(log.as_bytes());
            let end: Vec<_> = log.lines().skip(log.lines().count().saturating_sub(LOG_LINES)).collect();
            parts.push(format!("The end of the log of run {run}:\n{}", quoted(&end.join("\n"))));
        }
    }
    Ok(parts)
}

fn comments(git: Git, request: &PullRequest) -> Result<Vec<String>> {
    let (number, mut parts) = (request.number, Vec::new());
    let host = url::Url::parse(&request.url).ok().and_then(|url| url.host_str().map(String::from)).unwrap_or_default();
    for place in
        [format!("pulls/{number}/reviews"), format!("pulls/{number}/comments"), format!("issues/{number}/comments")]
    {
        let list = gh(
            git,
            &["api", "--hostname", &host, "--paginate", &format!("repos/{{owner}}/{{repo}}/{place}"), "--jq", ".[]"],
        );
        for line in list.text("gh could not read the comments")?.lines() {
            let comment: Value = from_gh(line.as_bytes())?;
            let Some(body) = comment["body"].as_str().filter(|body| !body.trim().is_empty()) else { continue };
            let place = match (comment["path"].as_str(), comment["line"].as_u64()) {
                (Some(path), Some(line)) => format!(" on {path:?}, line {line}"),
                (Some(path), None) => format!(" on an earlier version of {path:?}"),
                (None, _) => String::new(),
            };
            parts.push(format!("{}{place}:\n{}", comment["user"]["login"].as_str().unwrap_or("Someone"), quoted(body)));
        }
    }
    Ok(parts)
}

fn quoted(text: &str) -> String {
    let text = clip(text.trim(), QUOTE_BYTES).replace("\r\n", "\n").replace(hides_text, "\u{fffd}");
    text.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}
