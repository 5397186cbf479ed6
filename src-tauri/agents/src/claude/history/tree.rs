//! The rows of a stored conversation form a tree, since a rewind in the terminal leaves a dead branch.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;
use std::path::Path;

use super::row::{self, Link};

#[derive(Default)]
pub struct Tree {
    nodes: HashMap<String, Node>,
    /// The end of the live branch.
    pub tip: Option<String>,
}

struct Node {
    parent: Option<String>,
    /// The row before it, in case the parent was lost.
    before: Option<String>,
    /// The response of the model's that it is a part of.
    response: Option<String>,
}

impl Tree {
    pub fn read(file: &Path) -> io::Result<Self> {
        let Self { mut nodes, mut tip } = Self::default();
        for link in row::read::<Link>(&File::open(file)?) {
            let link = link?;
            if let Some(id) = link.uuid.filter(|id| !link.is_sidechain && !nodes.contains_key(id)) {
                let (parent, response) =
                    (link.parent_uuid.or(link.logical_parent_uuid), link.message.and_then(|message| message.id));
                nodes.insert(id.clone(), Node { parent, before: tip.replace(id), response });
            } else if link.kind == "last-prompt" && link.explicit {
                tip = link.leaf_uuid.filter(|leaf| nodes.contains_key(leaf));
            }
        }
        Ok(Self { nodes, tip })
    }

    pub fn has(&self, row: &str) -> bool {
        self.nodes.contains_key(row)
    }

    /// `last` and the rows that lead to it.
    pub fn branch(&self, mut last: Option<String>) -> HashSet<String> {
        let mut rows = HashSet::new();
        while let Some(id) = last.take().filter(|id| !rows.contains(id)) {
            if let Some(Node { parent: Some(parent), before, .. }) = self.nodes.get(&id) {
                last = if self.has(parent) { Some(parent.clone()) } else { before.clone() };
            }
            rows.insert(id);
        }
        rows
    }

    /// The rows that hang off `branch` and belong to a response on it, as calls that were made side by side do.
    pub fn beside(&self, branch: &HashSet<String>) -> HashSet<String> {
        let responses: HashSet<_> = branch.iter().filter_map(|id| self.nodes.get(id)?.response.as_ref()).collect();
        let belongs = |node: &Node| node.response.as_ref().is_some_and(|response| responses.contains(response));
        self.nodes
            .iter()
            .filter(|(id, node)| belongs(node) && !branch.contains(*id))
            .map(|(id, _)| id.clone())
            .collect()
    }
}
