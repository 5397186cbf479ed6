//! The calls that read and write a thread's slate.

use std::collections::HashSet;

use crate::api::{ApiError, Block, Notification, Slate, SlateWriteParams, ThreadParams};
use crate::{Engine, Result, db};

const MAX_BLOCKS: usize = 300;
const MAX_KIB: usize = 256;

impl Engine {
    pub(crate) fn read_slate(&self, params: ThreadParams) -> Result<Slate> {
        let db = self.db.read();
        Ok(Slate { blocks: db::slates::blocks(&db, db::threads::get(&db, &params.thread_id)?.slate)? })
    }

    pub(crate) fn write_slate(&self, SlateWriteParams { thread_id, blocks }: SlateWriteParams) -> Result<Slate> {
        check(&blocks)?;
        self.db.write(|db| {
            let thread = db::threads::get(db, &thread_id)?;
            let slate = db::slates::insert(db, &thread.id, &blocks)?;
            Ok(db::threads::set_slate(db, &thread.id, Some(slate))?)
        })?;
        self.notify(Notification::SlateChanged { thread_id });
        Ok(Slate { blocks })
    }
}

fn check(blocks: &[Block]) -> Result<()> {
    if blocks.len() > MAX_BLOCKS {
        return Err(ApiError::invalid(format!("a slate holds at most {MAX_BLOCKS} blocks; remove or merge some")));
    }
    if serde_json::to_vec(blocks).map_err(ApiError::bug)?.len() > MAX_KIB * 1024 {
        return Err(ApiError::invalid(format!("a slate holds at most {MAX_KIB} KiB; shorten it")));
    }
    let mut ids = HashSet::new();
    match blocks.iter().map(|Block::Markdown { id, .. }| id).find(|id| id.is_empty() || !ids.insert(*id)) {
        Some(id) => {
            Err(ApiError::invalid(format!("the block id {id:?} is empty or used twice; give each block its own")))
        }
        None => Ok(()),
    }
}
