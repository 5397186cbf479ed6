//! Asks the agent something in a copy of a thread's conversation, so that the thread's own is not changed.

use respool_agents::{Access, Anchor, Briefing, Item, Options, Outcome, Prompt, Setup, TurnInput};

use super::Back;
use crate::db::ThreadRow;
use crate::model::{ApiError, Cancel, Result, ThreadId, TurnId};
use crate::turns::brief;

impl Back {
    /// `anchor` is that of `last`, the newest turn that the writer is to know. Returns its reply.
    pub(super) fn ask_a_copy(
        &self,
        thread: &ThreadRow,
        last: Option<&TurnId>,
        anchor: Option<Anchor>,
        request: String,
        cancel: &Cancel,
        failed: fn(&str) -> ApiError,
    ) -> Result<String> {
        // An agent that cannot be made to ask before it edits works in an empty folder.
        let can_ask = thread.agent.facts().access_modes.contains(&Access::Ask);
        let empty = tempfile::tempdir().map_err(|error| failed(&error.to_string()))?;
        let setup = self.agents.setup(&ThreadId::random(), &thread.folder);
        let writer = thread.agent.create(if can_ask { setup } else { Setup { folder: empty.path().into(), ..setup } });
        let position = self
            .agents
            .cut(&*writer, anchor.as_ref(), cancel)
            .map_err(|error| if cancel.is_cancelled() { failed("it was stopped") } else { error });
        let input = TurnInput {
            prompt: Some(Prompt { text: request, images: Vec::new() }),
            options: Options { access: if can_ask { Access::Ask } else { Access::Edit }, ..thread.options.clone() },
            position: position.inspect_err(|_| self.agents.runtime.block_on(writer.close()))?,
            anchor,
            todos: Vec::new(),
            grants: Vec::new(),
            briefing: Briefing {
                moved: Default::default(),
                ..brief(&self.db, &self.folders, &self.agents, thread, last, None)?
            },
        };
        let (outcome, items) = self.agents.run_alone(&*writer, input, cancel, |_| {});
        let reply =
            items.into_iter().rev().find_map(|item| if let Item::Reply { text } = item { Some(text) } else { None });
        match outcome {
            Outcome::Completed => reply.ok_or_else(|| failed("the agent gave no reply; try again")),
            Outcome::Stopped => Err(failed("it was stopped")),
            Outcome::Failed(why) | Outcome::Limited(why) => Err(failed(&why)),
        }
    }
}
