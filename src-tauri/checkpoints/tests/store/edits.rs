//! Random edits over a few names, so that they often land on each other.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use fastrand::Rng;

const NAMES: [&str; 7] = ["a", "b", "a.log", "build", "C.LOG", "é x", "a-b"];
const PATTERNS: [&str; 22] = [
    "a",
    "/a",
    "a/",
    "*.log",
    "!a.log",
    "build/",
    "!build/",
    "/build/*",
    "!/build/a",
    "**/b",
    "a/**",
    "a/**/b",
    "*",
    "!*/",
    "!b",
    "[ab]",
    "?",
    "é*",
    "é\\ x ",
    "# b",
    "*.{log,x}",
    "a[",
];

pub struct Editor {
    pub random: Rng,
    root: PathBuf,
    /// Whether to write ignore files too.
    ignores: bool,
}

impl Editor {
    pub fn new(root: &Path, seed: u64, ignores: bool) -> Self {
        Self { random: Rng::with_seed(seed), root: root.to_owned(), ignores }
    }

    pub fn edit(&mut self, count: usize) {
        let mut done = 0;
        while done < count {
            done += usize::from(self.try_one().is_ok());
        }
    }

    pub fn rules(&mut self) -> String {
        (0..self.random.usize(1..4)).map(|_| format!("{}\n", self.random.choice(PATTERNS).unwrap())).collect()
    }

    fn try_one(&mut self) -> io::Result<()> {
        let (path, other) = (self.path()?, self.path()?);
        match self.random.u8(..if self.ignores { 16 } else { 14 }) {
            0..=3 => fs::write(&path, self.bytes()),
            4 | 5 => fs::create_dir(&path),
            6 => remove(&path),
            7 => fs::rename(&path, &other),
            8 => symlink(self.random.choice(["nowhere", "../elsewhere", "/"]).unwrap(), &path),
            9 => {
                let modes = if path.is_dir() { [0o755, 0o700, 0o775, 0o2750] } else { [0o644, 0o600, 0o755, 0o664] };
                fs::set_permissions(&path, Permissions::from_mode(self.random.choice(modes).unwrap()))
            }
            10 => {
                let was_folder = path.is_dir();
                remove(&path)?;
                if was_folder == self.random.bool() { fs::write(&path, self.bytes()) } else { fs::create_dir(&path) }
            }
            11 if path.is_dir() && other.is_dir() && !path.starts_with(&other) && !other.starts_with(&path) => {
                let aside = self.root.join("aside");
                fs::rename(&path, &aside).and(fs::rename(&other, &path)).and(fs::rename(&aside, &other))
            }
            12 => {
                let (modified, mut bytes) = (fs::metadata(&path)?.modified()?, fs::read(&path)?);
                self.random.fill(&mut bytes);
                fs::write(&path, bytes)?;
                fs::File::open(&path)?.set_modified(modified)
            }
            13 => fs::remove_file(&path).and_then(|()| symlink("relinked", &path)),
            14 | 15 => fs::write(path.with_file_name(".gitignore"), self.rules()),
            _ => Err(io::ErrorKind::Other.into()),
        }
    }

    /// A path whose folders exist. It ends in a symlink only once that has been removed, so no edit leaves the root.
    fn path(&mut self) -> io::Result<PathBuf> {
        let mut path = self.root.clone();
        loop {
            path.push(self.random.choice(NAMES).unwrap());
            if path.is_symlink() {
                return if self.random.u8(..4) == 0 { fs::remove_file(&path).map(|()| path) } else { self.path() };
            }
            if !path.is_dir() || self.random.u8(..4) == 0 {
                return Ok(path);
            }
        }
    }

    fn bytes(&mut self) -> Vec<u8> {
        let mut bytes = vec![0; self.random.choice([0, 1, 1, 40, 70_000]).unwrap()];
        self.random.fill(&mut bytes);
        bytes
    }
}

fn remove(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}
