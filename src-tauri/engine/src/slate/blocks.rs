//! What makes a list of blocks a valid slate, and the ways in which one changes.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use crate::model::{ApiError, Block, ButtonAction, ErrorCode, Result, Scalar, hides_text};

const MAX_BLOCKS: usize = 300;
const MAX_KIB: usize = 256;
const MAX_TIMEOUT_SECONDS: u32 = 3600;

impl Block {
    pub(crate) fn id(&self) -> &str {
        match self {
            Self::Markdown { id, .. }
            | Self::Checklist { id, .. }
            | Self::Progress { id, .. }
            | Self::Figures { id, .. }
            | Self::Table { id, .. }
            | Self::Chart { id, .. }
            | Self::Image { id, .. }
            | Self::Choice { id, .. }
            | Self::Input { id, .. }
            | Self::Toggle { id, .. }
            | Self::Button { id, .. }
            | Self::Output { id, .. } => id,
        }
    }

    /// What is wrong with it, in words that follow its name.
    fn fault(&self, slate: &[Block]) -> Option<String> {
        let fault = match self {
            Self::Checklist { items, .. } if has_twins(items.iter().map(|item| &item.text)) => {
                "has two items with one text; give each its own text"
            }
            Self::Progress { value, max, .. }
                if value.as_f64() < Some(0.0) || max.as_ref().is_some_and(|max| max.as_f64() <= Some(0.0)) =>
            {
                "needs a `value` of at least 0 and a `max` above 0"
            }
            Self::Table { columns, rows, .. } if rows.iter().any(|row| row.len() != columns.len()) => {
                "has a row whose length is not that of `columns`; fill gaps with null"
            }
            Self::Chart { categories, series, .. } if series.iter().any(|one| one.values.len() != categories.len()) => {
                "has a series whose length is not that of `categories`; fill gaps with null"
            }
            Self::Choice { options, .. } if options.is_empty() || has_twins(options.iter()) => {
                "needs at least one option, and no two alike"
            }
            Self::Choice { options, value: Some(value), .. } if !options.contains(value) => {
                "has a `value` that is none of its `options`"
            }
            Self::Button { action: ButtonAction::Command { command, output, timeout_seconds }, .. } => {
                let is_output =
                    |id: &String| slate.iter().any(|block| matches!(block, Self::Output { .. }) && block.id() == id);
                if command.trim().is_empty() || command.contains(hides_text) {
                    "needs a command, with no character in it that hides or reorders text"
                } else if !output.iter().all(is_output) {
                    "names an `output` that is no output block; add that block, or leave `output` out"
                } else if timeout_seconds.is_some_and(|seconds| !(1..=MAX_TIMEOUT_SECONDS).contains(&seconds)) {
                    return Some(format!("needs a `timeoutSeconds` from 1 to {MAX_TIMEOUT_SECONDS}"));
                } else {
                    return None;
                }
            }
            _ => return None,
        };
        Some(fault.into())
    }
}

pub fn check(blocks: &[Block]) -> Result<()> {
    check_count(blocks)?;
    if serde_json::to_vec(blocks).map_err(ApiError::bug)?.len() > MAX_KIB * 1024 {
        return Err(too_large());
    }
    let mut ids = HashSet::new();
    for block in blocks {
        let id = block.id();
        if id.is_empty() || !ids.insert(id) {
            return Err(ApiError::invalid(format!(
                "the block id {id:?} is empty or used twice; give each block its own"
            )));
        }
        if let Some(fault) = block.fault(blocks) {
            return Err(ApiError::invalid(format!("the block {id:?} {fault}")));
        }
    }
    Ok(())
}

/// Refuses, before they are parsed, parameters that no spacing or escaping can have made of a slate that fits.
pub fn check_params_size(bytes: usize) -> Result<()> {
    if bytes > MAX_KIB * 1024 * 16 { Err(too_large()) } else { Ok(()) }
}

fn check_count(blocks: &[Block]) -> Result<()> {
    if blocks.len() > MAX_BLOCKS {
        return Err(ApiError::invalid(format!("a slate holds at most {MAX_BLOCKS} blocks; remove or merge some")));
    }
    Ok(())
}

fn too_large() -> ApiError {
    ApiError::invalid(format!("a slate holds at most {MAX_KIB} KiB; shorten it"))
}

pub fn position(blocks: &[Block], id: &str) -> Result<usize> {
    blocks.iter().position(|block| block.id() == id).ok_or_else(|| {
        ApiError::new(ErrorCode::NotFound, format!("the slate has no block with the id {id:?}; read it again"))
    })
}

/// Fills in the values that `new` leaves out, so that rewriting the slate loses nothing that the user entered.
pub fn keep_values(old: &[Block], new: &mut [Block]) {
    for block in new {
        match (old.iter().find(|old| old.id() == block.id()), block) {
            (Some(Block::Input { value: kept, .. }), Block::Input { value: value @ None, .. }) => {
                value.clone_from(kept)
            }
            (Some(Block::Toggle { value: kept, .. }), Block::Toggle { value: value @ None, .. }) => *value = *kept,
            (Some(Block::Choice { value: kept, .. }), Block::Choice { value: value @ None, options, .. }) => {
                *value = kept.clone().filter(|kept| options.contains(kept));
            }
            (Some(Block::Checklist { items: kept, .. }), Block::Checklist { items, .. }) => {
                for item in items.iter_mut().filter(|item| item.checked.is_none()) {
                    item.checked = kept.iter().find(|kept| kept.text == item.text).and_then(|kept| kept.checked);
                }
            }
            _ => {}
        }
    }
}

pub fn patch(blocks: &mut Vec<Block>, changes: &[Map<String, Value>], remove: &[String]) -> Result<()> {
    for id in remove {
        blocks.remove(position(blocks, id)?);
    }
    for change in changes {
        let id =
            change.get("id").and_then(Value::as_str).ok_or_else(|| ApiError::invalid("each block needs an `id`"))?;
        let place = position(blocks, id).ok();
        let old = place
            .map(|place| json!(blocks[place]))
            .filter(|old| change.get("type").is_none_or(|new| *new == old["type"]));
        let mut fields = old.and_then(|old| old.as_object().cloned()).unwrap_or_default();
        fields.extend(change.clone());
        fields.retain(|_, value| !value.is_null());
        let unfit = |error| ApiError::invalid(format!("the block {id:?} would not be whole: {error}"));
        let mut block: Block = serde_json::from_value(fields.into()).map_err(unfit)?;
        match place {
            Some(place) if matches!(block, Block::Checklist { .. }) => {
                keep_values(&blocks[place..=place], std::slice::from_mut(&mut block));
                blocks[place] = block;
            }
            Some(place) => blocks[place] = block,
            None => blocks.push(block),
        }
        // At once, since each change looks through all the blocks.
        check_count(blocks)?;
    }
    Ok(())
}

pub fn enter(block: &mut Block, item: Option<&str>, entered: &Scalar) -> Result<()> {
    match (block, item, entered) {
        (Block::Input { value, .. } | Block::Choice { value, .. }, None, Scalar::Text(text)) => {
            *value = Some(text.clone())
        }
        (Block::Toggle { value, .. }, None, Scalar::Flag(flag)) => *value = Some(*flag),
        (Block::Checklist { items, .. }, Some(text), Scalar::Flag(flag)) => {
            let gone = || ApiError::new(ErrorCode::NotFound, "that item is no longer on the checklist; read it again");
            items.iter_mut().find(|item| item.text == text).ok_or_else(gone)?.checked = Some(*flag);
        }
        _ => return Err(ApiError::invalid("that block takes no such value; read the slate again")),
    }
    Ok(())
}

/// What the user has ticked, typed and picked, by block.
pub fn values(blocks: &[Block]) -> Map<String, Value> {
    let value = |block: &Block| match block {
        Block::Input { value, .. } | Block::Choice { value, .. } => Some(json!(value)),
        Block::Toggle { value, .. } => Some(json!(value.unwrap_or_default())),
        Block::Checklist { items, .. } => {
            Some(items.iter().map(|item| (item.text.clone(), json!(item.checked.unwrap_or_default()))).collect())
        }
        _ => None,
    };
    blocks.iter().filter_map(|block| Some((block.id().to_owned(), value(block)?))).collect()
}

fn has_twins<'a>(mut texts: impl Iterator<Item = &'a String>) -> bool {
    let mut seen = HashSet::new();
    texts.any(|text| !seen.insert(text))
}
