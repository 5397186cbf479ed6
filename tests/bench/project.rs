//! A made-up repository: source-like files of about 4 kB, ten or so to a folder, and half as many again ignored.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use respool_test_support::Scratch;

const WORDS: [&str; 24] = [
    "account", "batch", "cursor", "draft", "entry", "filter", "group", "header", "item", "job", "key", "limit",
    "message", "name", "order", "page", "range", "record", "session", "table", "update", "user", "window", "zone",
];
const LARGEST_FILE: usize = 500_000;

/// As [`write`], and commits the files into packs, as a clone would have them.
pub fn commit(scratch: &Scratch, files: usize) -> Vec<PathBuf> {
    let paths = write(&scratch.folder, files);
    // Git's time to stream files into one pack grows with the square of their number.
    let add = "git -c core.bigFileThreshold=1 -c pack.compression=1 update-index --add --stdin";
    scratch.sh(&format!("git init -q; git ls-files -o --exclude-standard | split -l 50000 --filter '{add}'"));
    scratch.sh("git -c gc.auto=0 commit -qm start");
    paths
}

/// Returns the paths that are not ignored.
pub fn write(root: &Path, files: usize) -> Vec<PathBuf> {
    let mut random = Rng::with_seed(1);
    let mut text = String::new();
    while text.len() < 8 * LARGEST_FILE {
        let [a, b, c, d] = [(); 4].map(|()| random.choice(WORDS).unwrap());
        text += &format!("{}const {a}_{b} = {c}.{d}({});\n", "  ".repeat(random.usize(..5)), random.u32(..10_000));
    }
    write_tree(&root.join("node_modules"), files / 2, &text, &mut random);
    fs::write(root.join(".gitignore"), "node_modules/\n/target/\n*.log\n.env\n").unwrap();
    write_tree(root, files, &text, &mut random)
}

fn write_tree(root: &Path, files: usize, text: &str, random: &mut Rng) -> Vec<PathBuf> {
    let mut folders = vec![PathBuf::new()];
    for number in 0..files / 10 {
        let parent = Some(&folders[random.usize(..folders.len())]).filter(|parent| parent.iter().count() < 8);
        folders.push(parent.unwrap_or(&folders[0]).join(format!("{}{number}", random.choice(WORDS).unwrap())));
    }
    folders.iter().for_each(|folder| fs::create_dir_all(root.join(folder)).unwrap());
    let write_file = |number: usize| {
        let path =
            folders[number * folders.len() / files].join(format!("{}_{number}.ts", random.choice(WORDS).unwrap()));
        // Log-normal: most files are small, and a few are large.
        let normal = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        let size = ((7.6 + 1.2 * normal).exp() as usize).min(LARGEST_FILE);
        let start = random.usize(..text.len() - size);
        fs::write(root.join(&path), format!("// {number}\n{}\n", &text[start..start + size])).unwrap();
        path
    };
    (0..files).map(write_file).collect()
}
