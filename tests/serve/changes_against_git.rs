//! Seeded random states of HEAD, the index and the folder. The list and a commit must be as plain git has them.
//!
//! `RESPOOL_GIT_SEEDS=500` tries more, and `17..18` just one.

use fastrand::Rng;

use super::changes::{commit, listed};
use super::*;

const SEEDS: &str = "30";
/// `d` is a file or a folder.
const PATHS: [&str; 9] = ["a", "b.txt", "c.bin", "d", "d/e", "f/g h", "ü*", "i.up", "junk"];
const ATTRIBUTES: [&str; 5] =
    ["", "* text=auto", "*.txt text eol=crlf", "*.bin binary\n*.up filter=upper", "a -diff\n*.txt ident"];
const SETTINGS: [&str; 5] = [
    "core.autocrlf input",
    "core.fileMode false",
    "core.splitIndex true",
    "status.showUntrackedFiles no",
    "diff.renames copies",
];
const HOOKS: [(&str, &str); 5] = [
    ("pre-commit", "git diff --cached --name-only --no-renames >../seen"),
    ("pre-commit", "echo made >lock; git add lock"),
    ("pre-commit", "echo refused; exit 1"),
    ("commit-msg", "echo Signed-off >>\"$1\""),
    ("post-commit", "echo after | tee .git/after version; git add version"),
];

/// What `git add -A` would commit, from an index that knows nothing but HEAD, and of the tracked files only those that
/// the real one has.
const LIST: &str = r#"
    export GIT_INDEX_FILE=$PWD/../oracle-index; rm -f ../oracle-index; git -c core.splitIndex=false read-tree HEAD
    env -u GIT_INDEX_FILE git ls-files -z -co --exclude-standard >../known; git ls-files -z >../old
    git -c core.splitIndex=false update-index -z --force-remove --stdin < <(comm -z -23 <(sort -z ../old) <(sort -zu ../known))
    while IFS= read -rd '' path; do
        if [ -L "$path" ] || [ -f "$path" ]; then git -c core.splitIndex=false update-index --add --replace -- "$path"
        else git -c core.splitIndex=false update-index --force-remove -- "$path"; fi
    done <../known
    git -c core.quotePath=false diff --cached --no-renames --numstat HEAD >../counts
    git -c core.quotePath=false diff --cached --no-renames --name-status HEAD | paste - ../counts"#;

/// Puts the other staged changes aside, commits, and stages those again. `../ticked` and `../aside` list the paths.
const CAREFULLY: &str = r#"
    git ls-files -z --stage >../entries; cp .git/index ../index; git ls-files -z -co --exclude-standard >../known
    git reset -q
    while IFS= read -rd '' path; do
        if grep -qzxF -- "$path" ../known && { [ -L "$path" ] || [ -f "$path" ]; }; then
            grep -z "	${path//\*/\\*}\$" ../entries | git update-index -z --index-info
            git update-index --add --replace -- "$path"
        else git update-index --force-remove -- "$path"; fi
    done <../ticked
    if ! git commit -q --cleanup=whitespace -m $'#1 `mend` it\n\nwith a body' >/dev/null 2>&1; then cp ../index .git/index; exit; fi
    while IFS= read -rd '' path; do
        git update-index --force-remove -- "$path"
        grep -z "	${path//\*/\\*}\$" ../entries | git update-index -z --index-info
    done <../aside"#;

const STANDING: &str = "git log --format='%T %B'; git ls-files --stage; git status --short -uall; cat ../seen .git/after 2>/dev/null || true";

#[test]
fn the_list_and_a_commit_are_as_plain_git_has_them() {
    let seeds = std::env::var("RESPOOL_GIT_SEEDS").unwrap_or(SEEDS.into());
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    let mut commits = 0;
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut random = Rng::with_seed(seed);
        let (script, (mut lab, by_hand)) = (state(&mut random), (empty_lab(), empty_lab()));
        println!("seed {seed}\n{script}");
        let hook = random.choice(HOOKS).filter(|_| random.u8(..3) > 0);
        for lab in [&lab, &by_hand] {
            lab.sh(&script);
            hook.inspect(|(name, script)| add_hook(lab, name, script));
        }
        let (thread, untouched) = (lab.thread(), lab.git_files());
        let (rows, expected) = (listed(&mut lab, &thread), by_git(&by_hand));
        assert_eq!(rows, expected.iter().map(|(_, row)| row.clone()).collect::<Vec<_>>());
        assert_eq!(lab.git_files(), untouched);

        // A file and the folder that takes its place can only go in together.
        let takes_d = random.bool();
        let is_ticked = |path: &&str| if path.starts_with('d') { takes_d } else { random.u8(..3) > 0 };
        let ticked: Vec<_> = expected.iter().map(|(path, _)| path.as_str()).filter(is_ticked).collect();
        if ticked.is_empty() {
            continue;
        }
        let staged = by_hand.sh("git diff --cached --no-renames --name-only -z");
        let aside: Vec<_> = staged.split('\0').filter(|path| !path.is_empty() && !ticked.contains(path)).collect();
        if takes_d && aside.iter().any(|path| path.starts_with('d')) {
            continue;
        }
        for (name, paths) in [("ticked", &ticked), ("aside", &aside)] {
            fs::write(by_hand.root.join(name), paths.iter().map(|path| format!("{path}\0")).collect::<String>())
                .unwrap();
        }
        println!("ticked {ticked:?}, with {hook:?}");
        by_hand.sh(CAREFULLY);
        let committed = lab.try_call("changes/commit", commit(&thread, &ticked));
        assert_eq!(lab.sh(STANDING), by_hand.sh(STANDING), "{committed:?}");
        assert_eq!(lab.files(), by_hand.files());
        if let Ok(committed) = committed {
            assert_eq!(
                committed["files"].to_string(),
                by_hand.sh("git diff --no-renames --name-only HEAD^ HEAD | wc -l")
            );
            commits += 1;
        }
    }
    assert!(commits > 0);
}

/// Each path with its row.
fn by_git(lab: &Lab) -> Vec<(String, String)> {
    let row = |line: &str| {
        let [kind, path, added, removed, _] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let action = [("A", "remove"), ("D", "bringBack")]
            .into_iter()
            .find(|(letter, _)| *letter == kind)
            .map_or("restore", |(_, action)| action);
        (path.to_owned(), format!("{path} {action} +{} -{}", added.replace('-', "0"), removed.replace('-', "0")))
    };
    lab.sh(LIST).lines().map(row).collect()
}

fn state(random: &mut Rng) -> String {
    let mut script = vec![
        "git init -q; git config filter.upper.clean 'tr a-z A-Z'; git config core.safecrlf false".to_owned(),
        format!("echo '{}' >.gitattributes; echo junk >.gitignore", random.choice(ATTRIBUTES).unwrap()),
    ];
    script.extend(SETTINGS.iter().filter(|_| random.u8(..4) == 0).map(|setting| format!("git config {setting}")));
    script.extend((0..8).map(|_| edit(random)));
    script.push("git add -A; git add -f junk 2>/dev/null || true; git commit -qm start".into());
    for _ in 0..random.usize(3..14) {
        let (path, other) = (random.choice(PATHS).unwrap(), random.choice(PATHS).unwrap());
        let git = |command: &str| format!("git --literal-pathspecs {command} >/dev/null 2>&1 || true");
        script.push(match random.u8(..14) {
            0..3 => format!("{}; {}", edit_of(path, random), git(&format!("add -f -- '{path}'"))),
            3 => git(&format!("rm -q --cached -- '{path}'")),
            4 => git(&format!("rm -qf -- '{path}'")),
            5 => git(&format!("mv -- '{path}' '{other}'")),
            6 => git(&format!("add -N -- '{path}'")),
            7 => git(&format!("restore --source=HEAD --worktree -- '{path}'")),
            _ => edit(random),
        });
    }
    script.join("\n")
}

fn edit(random: &mut Rng) -> String {
    edit_of(random.choice(PATHS).unwrap(), random)
}

fn edit_of(path: &str, random: &mut Rng) -> String {
    let above = path.split_once('/').map(|(above, _)| format!("[ -d {above} ] || rm -f {above}; mkdir -p {above}; "));
    let room = format!("{}rm -rf '{path}';", above.unwrap_or_default());
    let end = random.choice(["\\n", "\\n", "\\r\\n"]).unwrap();
    let text: String = (0..random.usize(..5))
        .map(|_| format!("{}{end}", random.choice(["one", "two", "TWO", "$Id$"]).unwrap()))
        .collect();
    match random.u8(..10) {
        0 => format!("{room} true"),
        1 => format!("{room} ln -s nowhere{} '{path}'", random.u8(..2)),
        2 => format!("{room} printf '\\0{text}' >'{path}'"),
        3 => format!("[ -L '{path}' ] || [ ! -f '{path}' ] || chmod +x '{path}'"),
        4 => format!("{room} printf '{text}last' >'{path}'"),
        _ => format!("{room} printf '{text}' >'{path}'"),
    }
}
