//! A first `respool.toml`, from the files that say how a project installs and runs.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

/// The file, the program that runs scripts, and the command that installs. The first that is there counts.
const NODE: [(&str, &str, &str); 6] = [
    ("pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"),
    ("yarn.lock", "yarn", "yarn install --frozen-lockfile"),
    ("bun.lock", "bun", "bun install --frozen-lockfile"),
    ("bun.lockb", "bun", "bun install --frozen-lockfile"),
    ("package-lock.json", "npm", "npm ci"),
    ("package.json", "npm", "npm install"),
];
/// The file, the command that installs, and the one that tests.
const OTHERS: [(&str, &str, Option<&str>); 7] = [
    ("uv.lock", "uv sync", None),
    ("poetry.lock", "poetry install", None),
    ("Pipfile.lock", "pipenv sync", None),
    ("Cargo.lock", "cargo fetch", Some("cargo test")),
    ("go.sum", "go mod download", Some("go test ./...")),
    ("Gemfile.lock", "bundle install", None),
    ("composer.lock", "composer install", None),
];
const SCRIPTS: [&str; 5] = ["dev", "start", "test", "build", "lint"];

pub fn text(folder: &Path) -> String {
    let (mut setup, mut run) = (Vec::new(), Vec::new());
    if let Some((_, runner, install)) = NODE.into_iter().find(|(file, ..)| folder.join(file).is_file()) {
        setup.push(install);
        let package =
            Some(folder.join("package.json")).filter(|file| file.is_file()).and_then(|file| fs::read(file).ok());
        let package: Value = package
            .and_then(|bytes| serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).ok())
            .unwrap_or_default();
        let scripts = SCRIPTS.into_iter().filter(|name| package["scripts"][name].is_string());
        run.extend(scripts.map(|name| (name, format!("{runner} run {name}"))));
    }
    for (_, install, test) in OTHERS.into_iter().filter(|(file, ..)| folder.join(file).is_file()) {
        setup.push(install);
        run.extend(test.filter(|_| run.iter().all(|(name, _)| *name != "test")).map(|test| ("test", test.into())));
    }
    let mut text = String::from("# Runs in each new worktree, before its first turn.\n");
    text += &if setup.is_empty() {
        "# setup = \"make deps\"\n".into()
    } else {
        format!("setup = {:?}\n", setup.join(" && "))
    };
    text += "\n# Each becomes a Run button. A worktree has ten ports of its own, from $RESPOOL_PORT on.\n[run]\n";
    if run.is_empty() {
        text += "# serve = \"python3 -m http.server ${RESPOOL_PORT:-8000}\"\n";
    }
    for (name, command) in run {
        let _ = writeln!(text, "{name} = {command:?}");
    }
    text
}
