//! What a restore must make of the folder.

use std::collections::{BTreeMap, BTreeSet};

use super::world::{Edit, File, PATHS, PLACES, Path, World};

/// Paths that restores have moved, each with what it held before the first of them. The folder holds `None`.
pub type Moved = BTreeMap<Path, Option<File>>;

pub struct Expected {
    /// The present, as it is saved first.
    pub before: World,
    pub after: World,
    /// A pick for each file that collides.
    pub picks: BTreeMap<Path, &'static str>,
    /// How ignore rules bore on it.
    pub outcomes: BTreeSet<&'static str>,
}

impl World {
    pub fn unchanged(&self) -> Expected {
        Expected { before: self.clone(), after: self.clone(), picks: BTreeMap::new(), outcomes: BTreeSet::new() }
    }

    /// `returning` is what restores have moved since `then`, if that is a saved state.
    pub fn go_to(&self, then: &Self, paths: &[Path], returning: &Moved) -> Expected {
        let mut expected = self.unchanged();
        let Expected { before, after, outcomes, .. } = &mut expected;
        before.saved_anyway = returning.keys().copied().collect();
        for &path in paths {
            let differs = self.get(path) != then.get(path);
            if let Some(&first) = returning.get(path) {
                after.set(path, if then.skips(path) { first } else { then.get(path) });
                if after.get(path) != self.get(path) {
                    outcomes.extend(self.skips(path).then_some("returned although ignored now"));
                    outcomes.extend(then.skips(path).then_some("returned although skipped then"));
                }
            } else if before.skips(path) {
                outcomes.extend(differs.then_some("left alone as skipped now"));
            } else if then.skips(path) {
                outcomes.extend(differs.then_some("left alone as skipped then"));
            } else {
                after.set(path, then.get(path));
            }
        }
        let spared = expected.spare_ignored();
        // Edits count as gone back even where the file is left alone, but for one that a partial restore spares.
        let goes_back = |edit: &Edit| paths.contains(&edit.path) && (paths == PATHS || !spared.contains(&edit.path));
        let edits = &mut expected.after.edits;
        edits.retain(|edit| !goes_back(edit));
        edits.extend(then.edits.iter().copied().filter(goes_back));
        edits.sort_by_key(|edit| (edit.time, edit.path));
        expected
    }

    /// As no restore would make it: whatever the ignore rules then say.
    pub fn without(&self, edits: &[Edit]) -> Self {
        if edits.is_empty() {
            return self.clone();
        }
        let saved_anyway = PATHS
            .into_iter()
            .filter(|path| {
                !self.skips(path) && (self.get(path).is_some() || edits.iter().any(|edit| edit.path == *path))
            })
            .collect();
        Self { saved_anyway, ..self.clone() }.reverse(edits, || true).after
    }

    /// Reverses edits, given oldest first. `takes` chooses the pick for a file that collides.
    pub fn reverse(&self, edits: &[Edit], mut takes: impl FnMut() -> bool) -> Expected {
        let (mut expected, mut kept) = (self.unchanged(), Vec::new());
        let Expected { after, picks, outcomes, .. } = &mut expected;
        for path in PATHS {
            let edits: Vec<_> = edits.iter().filter(|edit| edit.path == path).collect();
            let Some((oldest, newest)) = edits.first().zip(edits.last()) else { continue };
            let cancel_out = oldest.from == newest.to && edits.windows(2).all(|pair| pair[0].to == pair[1].from);
            match edits.iter().try_rfold(self.get(path), |now, edit| merge(edit.to, now, edit.from)) {
                _ if self.skips(path) => {
                    outcomes.insert("not merged as skipped now");
                    kept.push(path);
                }
                Some(merged) => after.set(path, merged),
                None if cancel_out => {}
                None if takes() => {
                    picks.insert(path, "take");
                    after.set(path, oldest.from);
                }
                None => {
                    picks.insert(path, "keep");
                    kept.push(path);
                }
            }
        }
        kept.extend(expected.spare_ignored());
        expected.after.edits.retain(|edit| !edits.contains(edit) || kept.contains(&edit.path));
        expected.after.edits.iter_mut().filter(|edit| edits.contains(edit)).for_each(|edit| edit.kept = true);
        expected
    }
}

impl Expected {
    /// No file is removed that the rules ignore afterwards, unless it is being returned. Gives those that stay.
    fn spare_ignored(&mut self) -> Vec<Path> {
        let Self { before, after, outcomes, .. } = self;
        let mut spared = after.differing(before);
        spared.retain(|path| after.get(path).is_none() && after.ignores(path) && !before.saved_anyway.contains(path));
        for path in &spared {
            after.set(path, before.get(path));
            outcomes.insert("not removed as the restored rules ignore it");
        }
        spared
    }
}

/// Makes the change from `base` to `wanted` in `now`. `None` if it collides.
fn merge(base: Option<File>, now: Option<File>, wanted: Option<File>) -> Option<Option<File>> {
    fn three_way<T: PartialEq>(base: T, now: T, wanted: T) -> Option<T> {
        if now == base || now == wanted { Some(wanted) } else { (wanted == base).then_some(now) }
    }
    three_way(base, now, wanted).or_else(|| {
        let (base, mut now, wanted) = (base?, now?, wanted?);
        for place in 0..PLACES {
            now.places[place] = three_way(base.places[place], now.places[place], wanted.places[place])?;
        }
        now.executable = three_way(base.executable, now.executable, wanted.executable)?;
        Some(Some(now))
    })
}
