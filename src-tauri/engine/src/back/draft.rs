//! Has a copy of the conversation write a commit's message, or a pull request's title and text.

use respool_agents::{AgentKind, clip};

use super::Back;
use crate::db;
use crate::folders::Git;
use crate::model::*;
use crate::repository::remotes::Remotes;
use crate::turns::JobKind;

const DIFF_BYTES: usize = 30_000;
const MOST_PATHS: usize = 200;
const FORM: &str = "Use no tool. Reply with nothing but the text: a title of one line, then a blank line, then the body. \
                    Put no quotes or code fence around it.";

impl Back {
    pub fn draft(&self, DraftParams { thread_id, paths }: DraftParams) -> Result<Draft> {
        let thread = self.db.thread(&thread_id)?;
        if thread.agent == AgentKind::Shell {
            return Err(ApiError::invalid("Shell has no model to write with; write the text yourself"));
        }
        self.folders.check(&thread.folder)?;
        let job = self
            .jobs
            .begin(&thread.id, JobKind::Draft)
            .ok_or_else(|| failed("another is being written; let it end"))?;
        let git = Git::new(&thread.folder, &job.cancel);
        let shown =
            |arguments: &[&str]| git.run(arguments).answer().map(|text| clip(&text.unwrap_or_default(), DIFF_BYTES));
        let diff = ["--literal-pathspecs", "diff", "--no-color", "--no-ext-diff", "--stat", "--patch"];
        let log = ["log", "--no-color", "--no-show-signature", "--no-merges"];
        let request = match &paths {
            Some(paths) => {
                let paths: Vec<_> = paths.iter().take(MOST_PATHS).map(String::as_str).collect();
                format!(
                    "Write the message of a git commit of these files, and of no others. Say why, and be brief. {FORM}\n\n\
                     The files:\n{}\n\nThe latest subjects, whose style it is to follow:\n{}\n\nThe changes to the files that git knows:\n{}",
                    paths.join("\n"),
                    shown(&[&log[..], &["--max-count=10", "--format=%s"]].concat())?,
                    shown(&[&diff[..], &["HEAD", "--"], &paths].concat())?,
                )
            }
            None => {
                let base = Remotes::of(git)?.branching_point(thread.worktree.as_ref())?;
                format!(
                    "Write a pull request for this branch, in Markdown, for a reviewer who has not seen this conversation: what \
                     it changes, why, and how that was checked. Claim no check that was not made. {FORM}\n\nIts commits:\n{}\n\nIts changes:\n{}",
                    shown(&[&log[..], &["--reverse", "--format=- %B", &format!("{base}..HEAD")]].concat())?,
                    shown(&[&diff[..], &[&base, "HEAD"]].concat())?,
                )
            }
        };
        let turn = |id: Option<TurnId>| {
            id.map(|id| self.db.read(|db| db::turns::get(db, &thread, &id)).map(|turn| (id, turn))).transpose()
        };
        let mut last = turn(thread.tip.clone())?;
        if thread.has_running_turn() {
            last = turn(last.and_then(|(_, running)| running.parent))?;
        }
        let (last, turn) = last.unzip();
        let reply =
            self.ask_a_copy(&thread, last.as_ref(), turn.and_then(|turn| turn.anchor), request, &job.cancel, failed)?;
        let reply = unfenced(reply.trim());
        let (title, body) = reply.split_once('\n').unwrap_or((reply, ""));
        Ok(Draft { title: title.trim_start_matches("# ").trim().into(), body: body.trim().into() })
    }
}

/// Models add one all the same.
fn unfenced(reply: &str) -> &str {
    let inside =
        reply.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")).and_then(|rest| rest.split_once('\n'));
    inside.map_or(reply, |(_, text)| text.trim())
}

fn failed(why: &str) -> ApiError {
    ApiError::new(ErrorCode::AgentUnavailable, format!("nothing was written: {why}"))
}
