//! Completes file names from the latest checkpoint, which already knows every file that git does not ignore.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use super::TimeMachine;
use crate::folders::Failure;
use crate::model::{ApiError, Cancel, FileMatches, FileSearchParams, Result};

const MOST_MATCHES: usize = 50;
const MAX_QUERY_CHARS: usize = 500;

impl TimeMachine {
    pub fn search_files(&self, params: FileSearchParams, cancel: &Cancel) -> Result<FileMatches> {
        if params.query.chars().count() > MAX_QUERY_CHARS {
            return Err(ApiError::invalid(format!("the query is over {MAX_QUERY_CHARS} characters; shorten it")));
        }
        let thread = self.db.thread(&params.thread_id)?;
        let store = self.folders.store(&thread.folder)?;
        let mut files = store.last_files().filter(|_| params.refresh != Some(true));
        if files.is_none() {
            self.folders.preview(&thread.folder, cancel).map_err(Failure::unavailable)?;
            files = store.last_files();
        }
        let pattern = Pattern::new(&params.query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
        // The worst is on top, where it can be dropped.
        let mut best = BinaryHeap::new();
        files.inspect(|files| {
            files.each(&mut |path| {
                if let Some(score) = pattern.score(Utf32Str::new(path, &mut buffer), &mut matcher) {
                    best.push((Reverse(score), path.len(), path.to_owned()));
                    if best.len() > MOST_MATCHES {
                        best.pop();
                    }
                }
            });
        });
        Ok(FileMatches { paths: best.into_sorted_vec().into_iter().map(|(_, _, path)| path).collect() })
    }
}
