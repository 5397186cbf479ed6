//! The calls behind the Settings screen.

use std::cmp::Reverse;
use std::sync::Arc;

use serde_json::json;

use crate::api::*;
use crate::folders::RESERVE_BYTES;
use crate::housekeeping::SAVED_STATE_DAYS;
use crate::{Engine, Result, db};

const MAX_SETTING: u64 = 100_000_000;

impl Engine {
    pub(crate) fn read_settings(&self, _: Empty) -> Result<SettingsView> {
        Ok(SettingsView { settings: db::settings::get(&self.db.read())?, defaults: Settings::default() })
    }

    pub(crate) fn write_settings(self: &Arc<Self>, changes: SettingsWriteParams) -> Result<SettingsView> {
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
        let changed = self.db.write(|db| {
            given.iter().try_for_each(|(name, value)| db::settings::set(db, name, value))?;
            let mut changed = Vec::new();
            if let Some(count) = changes.turns_kept {
                for thread in db::threads::all(db)? {
                    changed.extend(db::retention::keep_latest_turns(db, &thread.id, thread.tip.as_ref(), count)?);
                }
            }
            Ok(changed)
        })?;
        self.notify_changed(&changed);
        self.housekeeping.run_now();
        self.fill_slots()?;
        self.read_settings(Empty {})
    }

    pub(crate) fn read_storage(&self, _: Empty) -> Result<Storage> {
        let (settings, usage) = {
            let db = self.db.read();
            (db::settings::get(&db)?, db::retention::usage(&db)?)
        };
        let (mut projects, mut total_bytes) = (Vec::new(), 0);
        for db::retention::Usage { folder, used_at, turns, saved_states, .. } in usage {
            let bytes = self.store_bytes(&folder)?;
            total_bytes += bytes;
            if used_at.is_some() || saved_states > 0 {
                projects.push(ProjectStorage { folder, bytes, turns, saved_states });
            }
        }
        projects.sort_by_key(|project| Reverse(project.bytes));
        let nothing_left_to_release = !db::retention::can_release(&self.db.read())?;
        let warning = if !self.has_room() {
            Some(respool_checkpoints::Error::LowSpace.to_string())
        } else if total_bytes > settings.max_total_bytes() && nothing_left_to_release {
            Some(format!(
                "checkpoints are over their limit, because the newest one stays, and so do named ones, those of forks, \
                 and each state saved before a rewind for {SAVED_STATE_DAYS} days; raise the limit to keep earlier turns too"
            ))
        } else {
            None
        };
        Ok(Storage { data_directory: self.data.path.display().to_string(), total_bytes, projects, warning })
    }

    pub(crate) fn store_bytes(&self, folder: &str) -> Result<u64> {
        self.store(folder)?.bytes().map_err(|error| ApiError::new(ErrorCode::Internal, error.to_string()))
    }

    pub(crate) fn has_room(&self) -> bool {
        !respool_checkpoints::free_bytes(&self.data.path).is_ok_and(|free| free < RESERVE_BYTES)
    }
}

impl Settings {
    pub(crate) fn max_file_bytes(&self) -> u64 {
        u64::from(self.max_file_mb) * 1_000_000
    }

    pub(crate) fn max_total_bytes(&self) -> u64 {
        u64::from(self.max_total_mb) * 1_000_000
    }
}
