//! The calls behind the Settings screen.

mod agents;

use std::sync::Arc;

use serde_json::json;

pub use self::agents::AgentSettings;
use crate::db::{self, Db};
use crate::folders::Folders;
use crate::ledger::retention;
use crate::model::*;
use crate::turns::Turns;

const MAX_SETTING: u64 = 100_000_000;

pub struct Preferences {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub turns: Arc<Turns>,
}

impl Preferences {
    pub fn read(&self, _: Empty) -> Result<SettingsView> {
        Ok(SettingsView { settings: self.db.settings()?, defaults: Settings::default() })
    }

    pub fn list_grants(&self, _: Empty) -> Result<GrantList> {
        Ok(GrantList { grants: self.db.read(db::grants::all)? })
    }

    /// It counts from each thread's next turn.
    pub fn remove_grant(&self, GrantParams { grant_id }: GrantParams) -> Result<Empty> {
        self.db.write(|tx| Ok(db::grants::remove(tx, &grant_id).map(|()| Empty {})?))
    }

    pub fn write(&self, changes: SettingsWriteParams) -> Result<SettingsView> {
        let mut given = json!(changes).as_object().cloned().unwrap_or_default();
        given.retain(|_, value| !value.is_null());
        if let Some((name, _)) =
            given.iter().find(|(_, value)| value.as_u64().is_some_and(|value| !(1..=MAX_SETTING).contains(&value)))
        {
            return Err(ApiError::invalid(format!(
                "`{name}` is out of range; give a whole number from 1 to {MAX_SETTING}"
            )));
        }
        for pattern in changes.worktree_copies.iter().flatten() {
            glob::Pattern::new(pattern)
                .map_err(|error| ApiError::invalid(format!("{pattern:?} is no pattern ({}); correct it", error.msg)))?;
        }
        let away = if changes.turns_kept.is_some() { self.folders.all_away()? } else { Vec::new() };
        self.db.write(|tx| {
            given.iter().try_for_each(|(name, value)| db::settings::set(tx, name, value))?;
            if let Some(count) = changes.turns_kept {
                for thread in db::threads::all(tx)?.into_iter().filter(|thread| !away.contains(&thread.folder)) {
                    tx.changed(&retention::keep_latest_turns(tx, &thread.id, thread.tip.as_ref(), count)?);
                }
            }
            tx.send(Event::SpaceWanted);
            Ok(())
        })?;
        self.turns.fill_slots()?;
        self.read(Empty {})
    }
}
