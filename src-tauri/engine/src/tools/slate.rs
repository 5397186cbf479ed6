//! The tools on the caller's own slate.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Call, Tool};
use crate::model::{Block, Result, Slate, SlatePatchParams, SlateWriteParams, ThreadParams};
use crate::slate::check_params_size;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {}

impl Tool for Read {
    const NAME: &str = "slate_read";
    const ABOUT: &str = "Reads this thread's slate, the small live panel beside the transcript, as JSON. The blocks \
        hold what the user has ticked, typed and picked, and the output of the commands that they ran from it. The \
        user can change values or rewind the slate at any time, so read it before you rely on them.";

    fn run(self, call: &Call) -> Result<String> {
        Ok(json!({"blocks": call.tools.slates.read(ThreadParams { thread_id: call.thread.id.clone() })?.blocks})
            .to_string())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Write {
    /// The whole slate, top to bottom. An empty list clears it.
    blocks: Vec<Block>,
}

impl Tool for Write {
    const NAME: &str = "slate_write";
    const ABOUT: &str = r#"Replaces this thread's slate, a small live panel beside the transcript that you build and the user works in. Use it for what should stay in view: a checklist, progress, results, or a form with a button. It is narrow, and holds at most 300 blocks and 256 KiB. A block that keeps its id and gives no value keeps what the user entered. You are not told when the user enters something: read the slate, or add a button that sends you a message. Example: {"blocks":[{"id":"intro","type":"markdown","text":"Pick a target."},{"id":"env","type":"choice","label":"Target","options":["staging","production"]},{"id":"go","type":"button","label":"Deploy","action":{"type":"message","text":"Deploy to the chosen target."}}]}"#;

    fn check_size(bytes: usize) -> Result<()> {
        check_params_size(bytes)
    }

    fn run(self, call: &Call) -> Result<String> {
        call.tools.slates.write(SlateWriteParams { thread_id: call.thread.id.clone(), blocks: self.blocks }).map(shown)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    /// Each has an `id` and only the fields to change, with null to clear one. A whole block with a new id is added last.
    #[serde(default)]
    blocks: Vec<Map<String, Value>>,
    /// The ids of blocks to remove.
    #[serde(default)]
    remove: Vec<String>,
}

impl Tool for Patch {
    const NAME: &str = "slate_patch";
    const ABOUT: &str = r#"Changes some blocks of this thread's slate by id, and leaves the rest. Blocks are as for slate_write. Example: {"blocks":[{"id":"tests","value":80}],"remove":["hint"]}"#;

    fn check_size(bytes: usize) -> Result<()> {
        check_params_size(bytes)
    }

    fn run(self, call: &Call) -> Result<String> {
        let (blocks, remove) = (Some(self.blocks), Some(self.remove));
        call.tools.slates.patch(SlatePatchParams { thread_id: call.thread.id.clone(), blocks, remove }).map(shown)
    }
}

fn shown(slate: Slate) -> String {
    format!("The slate now shows the blocks {}.", Value::from_iter(slate.blocks.iter().map(Block::id)))
}
