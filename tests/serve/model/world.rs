//! The model of a folder. It keeps no ledger: a checkpoint is a copy of it, with the edits that it then held.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

pub const PATHS: [Path; 6] = [IGNORE_FILE, "a", "b", "d/x", "d/y", "é ü"];
pub const IGNORE_FILE: Path = ".gitignore";
pub const FOLDER: Path = "d";
pub const PLACES: usize = 3;
/// What each place of the ignore file ignores while it holds 1.
const RULES: [Path; PLACES] = ["a", "d/x", FOLDER];

pub type Path = &'static str;
pub type Files = BTreeMap<Path, File>;

/// Its places lie between lines that never change, so edits collide only in the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct File {
    pub places: [u32; PLACES],
    pub executable: bool,
}

#[derive(Clone, Debug, Default)]
pub struct World {
    pub files: Files,
    /// Whether the folder is there, even if empty. The model does not predict that, but is told.
    pub has_folder: bool,
    /// In a saved state, what was saved whether ignored or not.
    pub saved_anyway: BTreeSet<Path>,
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
    /// It was to be reversed, but the file stayed: by a pick, or as ignored.
    pub kept: bool,
}

impl File {
    pub fn text(&self, path: Path) -> String {
        let line = |place: usize| match (path, self.places[place]) {
            (IGNORE_FILE, 0) => format!("# /{}", RULES[place]),
            (IGNORE_FILE, _) => format!("/{}", RULES[place]),
            (_, value) => value.to_string(),
        };
        (0..PLACES).map(|place| format!("place {place}\r\n{}\r\n", line(place))).collect()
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

    pub fn look_for_folder(&mut self, project: &std::path::Path) {
        self.has_folder = project.join(FOLDER).exists();
    }

    pub fn ignores(&self, path: Path) -> bool {
        let places = self.get(IGNORE_FILE).map_or([0; PLACES], |file| file.places);
        RULES.into_iter().zip(places).any(|(rule, value)| value == 1 && path.starts_with(rule))
    }

    /// Whether a checkpoint skips the path. Of an ignored file that is not there it knows that much, unless the file
    /// would be in an ignored folder that it has no reason to enter.
    pub fn skips(&self, path: Path) -> bool {
        let enters = !self.ignores(FOLDER) || self.saved_anyway.iter().any(|saved| saved.starts_with(FOLDER));
        let is_out_of_sight = path.starts_with(FOLDER) && self.has_folder && !enters;
        is_out_of_sight || (self.ignores(path) && self.get(path).is_some() && !self.saved_anyway.contains(path))
    }

    /// With only the files that a checkpoint holds.
    pub fn checkpointed(&self) -> Self {
        let mut held = self.clone();
        held.files.retain(|path, _| !self.skips(path));
        held
    }

    /// Edits up to three files, ignored or not, and often a rule too. Returns the script that does the same.
    pub fn edit(&mut self, random: &mut Rng) -> String {
        let mut script = String::new();
        let paths: BTreeSet<_> = (0..random.usize(1..=3)).map(|_| PATHS[random.usize(..PATHS.len())]).collect();
        for path in paths {
            let mut file = self.get(path);
            match (&mut file, random.u8(..8)) {
                (None, _) => {
                    let value = |()| if path == IGNORE_FILE { random.u32(..3) / 2 } else { random.u32(..) };
                    file = Some(File { places: [(); PLACES].map(value), executable: false });
                }
                (Some(_), 0) => file = None,
                (Some(file), 1) => file.executable ^= true,
                (Some(file), _) if path == IGNORE_FILE => file.places[random.usize(..PLACES)] ^= 1,
                (Some(file), _) => file.places[random.usize(..PLACES)] = random.u32(..),
            }
            script += &self.write(path, file);
        }
        if random.u8(..3) == 0 {
            script += &self.change_rule(random);
        }
        script
    }

    /// Often the file goes as it becomes ignored, and is written as it ceases to be.
    pub fn change_rule(&mut self, random: &mut Rng) -> String {
        let mut rules = self.get(IGNORE_FILE).unwrap_or(File { places: [0; PLACES], executable: false });
        let place = random.usize(..PLACES);
        rules.places[place] ^= 1;
        let mut script = self.write(IGNORE_FILE, Some(rules));
        if random.bool() {
            for path in PATHS.into_iter().filter(|path| path.starts_with(RULES[place])) {
                let file = File { places: [(); PLACES].map(|()| random.u32(..)), executable: false };
                script += &self.write(path, (rules.places[place] == 0).then_some(file));
            }
        }
        script
    }

    fn write(&mut self, path: Path, file: Option<File>) -> String {
        self.set(path, file);
        match file {
            None => format!("rm -f '{path}'; rmdir d 2>/dev/null || true; "),
            Some(file) => format!(
                "mkdir -p \"$(dirname '{path}')\"; printf {:?} >'{path}'; chmod {} '{path}'; ",
                file.text(path),
                if file.executable { 755 } else { 644 }
            ),
        }
    }

    pub fn differing(&self, other: &Self) -> Vec<Path> {
        PATHS.into_iter().filter(|path| self.get(path) != other.get(path)).collect()
    }

    /// What differs as far as checkpoints of the two can tell.
    pub fn visibly_differing(&self, other: &Self) -> Vec<Path> {
        self.differing(other).into_iter().filter(|path| !self.skips(path) && !other.skips(path)).collect()
    }
}
