//! The calls that read, write and work in a thread's slate.

mod blocks;
mod command;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

pub use self::blocks::check_params_size;
use crate::db::queue::NewPrompt;
use crate::db::{self, Db};
use crate::folders::Folders;
use crate::model::*;
use crate::turns::{Agents, Jobs, Turns};

pub struct Slates {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub agents: Arc<Agents>,
    pub jobs: Arc<Jobs>,
    pub turns: Arc<Turns>,
    pub events: Events,
}

impl Slates {
    pub fn read(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Slate> {
        // Asked first, so that a command which is not listed has its output in the blocks.
        let running = self.jobs.commands(&thread_id);
        let blocks =
            self.db.read(|db| Result::<_>::Ok(db::slates::blocks(db, db::threads::get(db, &thread_id)?.slate)?))?;
        Ok(self.as_shown(&thread_id, blocks, running))
    }

    pub fn write(&self, SlateWriteParams { thread_id, blocks: new }: SlateWriteParams) -> Result<Slate> {
        blocks::check(&new)?;
        self.change(thread_id, |slate| {
            let old = std::mem::replace(slate, new.clone());
            blocks::keep_values(&old, slate);
            Ok(())
        })
    }

    pub fn patch(&self, SlatePatchParams { thread_id, blocks, remove }: SlatePatchParams) -> Result<Slate> {
        let (changes, remove) = (blocks.unwrap_or_default(), remove.unwrap_or_default());
        self.change(thread_id, |slate| blocks::patch(slate, &changes, &remove))
    }

    pub fn enter(&self, SlateInputParams { thread_id, id, item, value }: SlateInputParams) -> Result<Slate> {
        self.change(thread_id, |slate| {
            let place = blocks::position(slate, &id)?;
            blocks::enter(&mut slate[place], item.as_deref(), &value)
        })
    }

    pub fn press(
        self: &Arc<Self>,
        SlatePressParams { thread_id, id, approve, if_held }: SlatePressParams,
    ) -> Result<Pressed> {
        let slate = self.read(ThreadParams { thread_id: thread_id.clone() })?.blocks;
        let Block::Button { label, action, .. } = &slate[blocks::position(&slate, &id)?] else {
            return Err(ApiError::invalid(format!("the block {id:?} is no button; read the slate again")));
        };
        match action {
            ButtonAction::Compose { text } => Ok(Pressed::Compose { text: text.clone() }),
            ButtonAction::Message { text } => {
                // Not the button's text first, which could then pass for a slash command.
                let mut prompt = format!("I pressed “{label}” on the slate.\n\n{text}");
                let values = blocks::values(&slate);
                if !values.is_empty() {
                    prompt += &format!("\n\nThe slate's values: {}", Value::from(values.clone()));
                }
                let message = Some(Message::Slate { label: label.clone(), text: text.clone(), values });
                Ok(Pressed::Sent {
                    turn_id: self.turns.send(
                        &thread_id,
                        &NewPrompt {
                            message,
                            if_held: if_held.unwrap_or_default(),
                            ..NewPrompt::new(prompt, Starter::Slate)
                        },
                    )?,
                })
            }
            ButtonAction::Command { command, .. } => {
                if approve.as_ref() == Some(command) {
                    self.db.write(|tx| Ok(db::slates::approve(tx, &thread_id, command)?))?;
                } else if approve.is_some() || !self.db.read(|db| db::slates::is_approved(db, &thread_id, command))? {
                    return Ok(Pressed::NeedsApproval { command: command.clone() });
                }
                self.start_command(thread_id, id, action.clone()).map(|()| Pressed::Running)
            }
        }
    }

    pub fn image(&self, BlockParams { thread_id, id }: BlockParams) -> Result<ImageContent> {
        let folder = self.db.thread(&thread_id)?.folder;
        let slate = self.read(ThreadParams { thread_id })?.blocks;
        match &slate[blocks::position(&slate, &id)?] {
            Block::Image { path, .. } => read_image(folder.as_ref(), path),
            _ => Err(ApiError::invalid(format!("the block {id:?} is no image; read the slate again"))),
        }
    }

    fn change(&self, thread_id: ThreadId, change: impl Fn(&mut Vec<Block>) -> Result<()>) -> Result<Slate> {
        let blocks = self.db.write(|tx| {
            let thread = db::threads::get(tx, &thread_id)?;
            let mut slate = db::slates::blocks(tx, thread.slate)?;
            change(&mut slate)?;
            blocks::check(&slate)?;
            db::slates::replace(tx, &thread, &slate)?;
            tx.send(Notification::SlateChanged { thread_id: thread.id });
            Ok(slate)
        })?;
        Ok(self.as_shown(&thread_id, blocks, self.jobs.commands(&thread_id)))
    }
}

/// Reads `path`, which must lead to a file inside `folder`.
fn read_image(folder: &Path, path: &str) -> Result<ImageContent> {
    let refuse = |why: &str| ApiError::new(ErrorCode::NotFound, format!("{path} {why}"));
    let unread = |error| refuse(&format!("cannot be read ({error}); check its path"));
    let file = dunce::canonicalize(folder.join(path)).map_err(unread)?;
    let metadata = file.metadata().map_err(unread)?;
    if !file.starts_with(folder) || !metadata.is_file() {
        return Err(refuse("is no file inside the thread's folder; copy it there"));
    }
    if metadata.len() > images::MAX_IMAGE_MB as u64 * 1_000_000 {
        return Err(refuse(&format!("is over {} MB; scale it down", images::MAX_IMAGE_MB)));
    }
    images::shown(path, fs::read(file).map_err(unread)?)
        .map_err(|_| refuse("is not a PNG, JPEG, GIF, WebP or SVG; save it as one of those"))
}
