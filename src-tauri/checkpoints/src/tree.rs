//! Reads git's tree objects.

use bstr::ByteSlice;

use crate::id::{Kind, ObjectId};

pub const TREE_MODE: &str = "40000";

/// The objects that a tree names, and their kinds.
pub fn children(tree: &[u8]) -> Option<impl Iterator<Item = (Kind, ObjectId)>> {
    let kind = |mode| if mode == TREE_MODE { Kind::Tree } else { Kind::Blob };
    Some(parse_tree(tree)?.into_iter().map(move |(mode, _, id)| (kind(mode), id)))
}

/// Each entry's mode, name and id.
pub fn parse_tree(mut tree: &[u8]) -> Option<Vec<(&str, &[u8], ObjectId)>> {
    let mut entries = Vec::new();
    while !tree.is_empty() {
        let (record, rest) = tree.split_once_str("\0")?;
        let (mode, name) = parse_record(record)?;
        let (id, rest) = rest.split_first_chunk()?;
        entries.push((mode, name, ObjectId(*id)));
        tree = rest;
    }
    Some(entries)
}

/// Splits `<tag> <name>`.
pub fn parse_record(record: &[u8]) -> Option<(&str, &[u8])> {
    let (tag, name) = record.split_once_str(" ")?;
    Some((std::str::from_utf8(tag).ok()?, name))
}
