//! The calls that read, write and work in a thread's slate.

mod blocks;
mod command;

use std::sync::Arc;

use serde_json::Value;

pub use self::blocks::hides_text;
use crate::api::*;
use crate::ids::ThreadId;
use crate::turns::NewPrompt;
use crate::{Engine, Result, db, images};

impl Engine {
    pub(crate) fn read_slate(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Slate> {
        // Asked first, so that a command which is not listed has its output in the blocks.
        let running = self.commands.running_in(&thread_id);
        let db = self.db.read();
        Ok(Slate { blocks: db::slates::blocks(&db, db::threads::get(&db, &thread_id)?.slate)?, running })
    }

    pub(crate) fn write_slate(&self, SlateWriteParams { thread_id, blocks: new }: SlateWriteParams) -> Result<Slate> {
        blocks::check(&new)?;
        self.change_slate(thread_id, |slate| {
            let old = std::mem::replace(slate, new.clone());
            blocks::keep_values(&old, slate);
            Ok(())
        })
    }

    pub(crate) fn patch_slate(
        &self,
        SlatePatchParams { thread_id, blocks, remove }: SlatePatchParams,
    ) -> Result<Slate> {
        let (changes, remove) = (blocks.unwrap_or_default(), remove.unwrap_or_default());
        self.change_slate(thread_id, |slate| blocks::patch(slate, &changes, &remove))
    }

    pub(crate) fn enter_in_slate(
        &self,
        SlateInputParams { thread_id, id, item, value }: SlateInputParams,
    ) -> Result<Slate> {
        self.change_slate(thread_id, |slate| {
            let place = blocks::position(slate, &id)?;
            blocks::enter(&mut slate[place], item.as_deref(), &value)
        })
    }

    pub(crate) fn press_button(
        self: &Arc<Self>,
        SlatePressParams { thread_id, id, approve }: SlatePressParams,
    ) -> Result<Pressed> {
        let slate = self.read_slate(ThreadParams { thread_id: thread_id.clone() })?.blocks;
        let Block::Button { label, action, .. } = &slate[blocks::position(&slate, &id)?] else {
            return Err(ApiError::invalid(format!("the block {id:?} is no button; read the slate again")));
        };
        match action {
            ButtonAction::Compose { text } => Ok(Pressed::Compose { text: text.clone() }),
            ButtonAction::Message { text } => {
                // Not the button's text first, which could then pass for a slash command.
                let mut text = format!("I pressed “{label}” on the slate.\n\n{text}");
                let values = blocks::values(&slate);
                if !values.is_empty() {
                    text += &format!("\n\nThe slate's values: {}", Value::from(values));
                }
                Ok(Pressed::Sent { turn_id: self.send(&thread_id, &NewPrompt::new(text, Starter::Slate))? })
            }
            ButtonAction::Command { command, .. } => {
                if approve.as_ref() == Some(command) {
                    self.db.write(|db| Ok(db::slates::approve(db, &thread_id, command)?))?;
                } else if approve.is_some() || !db::slates::is_approved(&self.db.read(), &thread_id, command)? {
                    return Ok(Pressed::NeedsApproval { command: command.clone() });
                }
                self.start_command(thread_id, id, action.clone()).map(|()| Pressed::Running)
            }
        }
    }

    pub(crate) fn read_slate_image(&self, BlockParams { thread_id, id }: BlockParams) -> Result<ImageContent> {
        let folder = db::threads::get(&self.db.read(), &thread_id)?.folder;
        let slate = self.read_slate(ThreadParams { thread_id })?.blocks;
        match &slate[blocks::position(&slate, &id)?] {
            Block::Image { path, .. } => images::from_folder(folder.as_ref(), path),
            _ => Err(ApiError::invalid(format!("the block {id:?} is no image; read the slate again"))),
        }
    }

    fn change_slate(&self, thread_id: ThreadId, change: impl Fn(&mut Vec<Block>) -> Result<()>) -> Result<Slate> {
        let blocks = self.db.write(|db| {
            let thread = db::threads::get(db, &thread_id)?;
            let mut slate = db::slates::blocks(db, thread.slate)?;
            change(&mut slate)?;
            blocks::check(&slate)?;
            db::slates::replace(db, &thread, &slate)?;
            Ok(slate)
        })?;
        let running = self.commands.running_in(&thread_id);
        self.notify(Notification::SlateChanged { thread_id });
        Ok(Slate { blocks, running })
    }
}
