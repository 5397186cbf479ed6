//! The model of a folder. It keeps no ledger: a checkpoint is a copy of it, with the edits that it then held.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

pub const PATHS: [&str; 5] = ["a", "b", "d/x", "d/y", "é ü"];
const PLACES: usize = 3;

pub type Path = &'static str;
pub type Files = BTreeMap<Path, File>;

/// Its places lie between lines that never change, so edits collide only in the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct File {
    places: [u32; PLACES],
    pub executable: bool,
}

#[derive(Clone, Debug, Default)]
pub struct World {
    pub files: Files,
    /// The threads' edits that are in effect, oldest first.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit {
    pub thread: usize,
    pub time: u32,
    pub path: Path,
    pub from: Option<File>,
    pub to: Option<File>,
    /// It collided, and the user kept the file.
    pub kept: bool,
}

impl File {
    pub fn text(&self) -> String {
        self.places.iter().enumerate().map(|(place, value)| format!("place {place}\r\n{value}\r\n")).collect()
    }
}

impl World {
    pub fn get(&self, path: Path) -> Option<File> {
        self.files.get(path).copied()
    }

    pub fn set(&mut self, path: Path, file: Option<File>) {
        self.files.remove(path);
        self.files.extend(file.map(|file| (path, file)));
    }

    /// Edits up to three files, and returns the script that does the same.
    pub fn edit(&mut self, random: &mut Rng) -> String {
        let mut script = String::new();
        for path in (0..random.usize(1..=3)).map(|_| PATHS[random.usize(..PATHS.len())]).collect::<BTreeSet<_>>() {
            let mut file = self.get(path);
            match (&mut file, random.u8(..8)) {
                (None, _) => file = Some(File { places: [(); PLACES].map(|()| random.u32(..)), executable: false }),
                (Some(_), 0) => file = None,
                (Some(file), 1) => file.executable ^= true,
                (Some(file), _) => file.places[random.usize(..PLACES)] = random.u32(..),
            }
            self.set(path, file);
            script += &match file {
                None => format!("rm '{path}'; rmdir d 2>/dev/null || true; "),
                Some(file) => format!(
                    "mkdir -p \"$(dirname '{path}')\"; printf {:?} >'{path}'; chmod {} '{path}'; ",
                    file.text(),
                    if file.executable { 755 } else { 644 }
                ),
            };
        }
        script
    }

    pub fn differing(&self, other: &Self) -> Vec<Path> {
        PATHS.into_iter().filter(|path| self.get(path) != other.get(path)).collect()
    }

    pub fn go_to(&mut self, then: &Self, paths: &[Path]) {
        paths.iter().for_each(|path| self.set(path, then.get(path)));
        self.edits.retain(|edit| !paths.contains(&edit.path));
        self.edits.extend(then.edits.iter().filter(|edit| paths.contains(&edit.path)));
        self.edits.sort_by_key(|edit| (edit.time, edit.path));
    }

    /// Reverses edits, given oldest first. Returns a pick for each file that collides, which `takes` chooses.
    pub fn reverse(&mut self, edits: &[Edit], mut takes: impl FnMut() -> bool) -> BTreeMap<Path, &'static str> {
        let mut picks = BTreeMap::new();
        for path in PATHS {
            let edits: Vec<_> = edits.iter().filter(|edit| edit.path == path).collect();
            let Some((oldest, newest)) = edits.first().zip(edits.last()) else { continue };
            let cancel_out = oldest.from == newest.to && edits.windows(2).all(|pair| pair[0].to == pair[1].from);
            match edits.iter().try_rfold(self.get(path), |now, edit| merge(edit.to, now, edit.from)) {
                Some(merged) => self.set(path, merged),
                None if cancel_out => {}
                None if takes() => {
                    picks.insert(path, "take");
                    self.set(path, oldest.from);
                }
                None => {
                    picks.insert(path, "keep");
                    self.edits.iter_mut().filter(|edit| edits.contains(&&**edit)).for_each(|edit| edit.kept = true);
                    continue;
                }
            }
            self.edits.retain(|edit| !edits.contains(&edit));
        }
        picks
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
