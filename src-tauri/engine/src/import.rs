//! Brings a conversation that was held in a terminal in as a thread.

use std::path::Path;
use std::sync::Arc;

use respool_agents::Options;

use crate::api::*;
use crate::ids::TurnId;
use crate::threads::{Founding, check_access, title_from};
use crate::{Engine, Result, db};

const NO_CHECKPOINT: &str = "it ran outside Respool";

impl Engine {
    pub(crate) fn list_sessions(&self, SessionListParams { agent, folder }: SessionListParams) -> Result<SessionList> {
        let folder = self.resolve_folder(&folder)?;
        Ok(SessionList { sessions: self.runtime.block_on(agent.sessions(&self.programs, Path::new(&folder)))? })
    }

    pub(crate) fn import_session(self: &Arc<Self>, params: SessionImportParams) -> Result<Thread> {
        let SessionImportParams { agent, folder, session_id, access } = params;
        let options = Options { access: check_access(agent, access.unwrap_or_default())?, ..Options::default() };
        let folder = self.resolve_folder(&folder)?;
        let imported = self.runtime.block_on(agent.import(&self.programs, Path::new(&folder), &session_id))?;
        let founding = Founding { title: title_from(&imported.title), options, ..Founding::new(folder, agent) };
        self.found_thread_with(
            founding,
            |_, _| Ok(()),
            |db, id, ()| {
                for turn in &imported.turns {
                    let turn_id = TurnId::random();
                    db::turns::insert_past(db, &db::threads::get(db, id)?, &turn_id, turn, NO_CHECKPOINT)?;
                    db::threads::set_tip(db, id, Some(&turn_id))?;
                }
                Ok(db::threads::set_position(db, id, Some(&imported.position))?)
            },
        )
    }
}
