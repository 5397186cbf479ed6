//! Brings a conversation that was held in a terminal in as a thread.

use std::path::Path;

use respool_agents::Options;

use super::{Threads, check_access};
use crate::db::{self, NewThread};
use crate::model::*;

const NO_CHECKPOINT: &str = "it ran outside Respool";

impl Threads {
    pub fn list_sessions(
        &self,
        SessionListParams { agent, folder }: SessionListParams,
        cancel: &Cancel,
    ) -> Result<SessionList> {
        let folder = self.folders.resolve(&folder)?;
        let stored = self.db.read(|db| db::turns::places(db, agent))?;
        Ok(SessionList {
            sessions: self.agents.wait(cancel, agent.sessions(&self.agents.programs, Path::new(&folder), &stored))?,
        })
    }

    pub fn import_session(&self, params: SessionImportParams, cancel: &Cancel) -> Result<Thread> {
        let SessionImportParams { agent, folder, session_id, access, shorten } = params;
        let options = Options { access: check_access(agent, access.unwrap_or_default())?, ..Options::default() };
        let folder = self.folders.resolve(&folder)?;
        let imported =
            self.agents.wait(cancel, agent.import(&self.agents.programs, Path::new(&folder), &session_id))?;
        let thread = NewThread { title: title_from(&imported.title), options, ..NewThread::new(folder, agent) };
        let made = self.create_with(
            thread,
            cancel,
            |_, _| Ok(()),
            |tx, id, ()| {
                for turn in &imported.turns {
                    let turn_id = TurnId::random();
                    db::turns::insert_past(tx, &db::threads::get(tx, id)?, &turn_id, turn, NO_CHECKPOINT)?;
                    db::threads::set_tip(tx, id, Some(&turn_id))?;
                }
                Ok(db::threads::set_position(tx, id, Some(&imported.position))?)
            },
        )?;
        self.read_latest(made.id, shorten)
    }
}
