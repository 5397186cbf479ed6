//! Folders on which checkpoint tools lose data. Each case is rewound to its first reply, and then undone.

use super::*;

#[derive(Default)]
struct Case {
    /// Runs before the thread opens, in a repository with `a` and `b` committed.
    setup: &'static str,
    /// Where the thread opens, from the project's top.
    folder: &'static str,
    turn: &'static str,
    /// What must hold after the rewind. Without it: every path, byte and mode is as at the reply.
    check: &'static str,
    /// What the plan must name as left alone.
    skipped: &'static [&'static str],
    env: &'static [(&'static str, &'static str)],
}

fn check(case: Case) {
    let mut lab = repository();
    lab.sh(case.setup);
    for (name, path) in case.env {
        let path = lab.folder.join(path);
        lab.env.insert(name.to_string(), path.into());
    }
    let own_data = lab.env["RESPOOL_HOME"].clone();
    let files = |lab: &Lab| {
        lab.files().into_iter().filter(|(path, _)| !lab.folder.join(path).starts_with(&own_data)).collect::<Vec<_>>()
    };
    let git = lab.git_files();
    let thread = lab.thread_in(lab.folder.join(case.folder));
    let kept = lab.turn(&thread, "true");
    assert_eq!(lab.git_files(), git, "a checkpoint changed a .git");
    let at_reply = files(&lab);
    lab.turn(&thread, case.turn);
    let (before_rewind, git) = (files(&lab), lab.git_files());

    let plan = lab.rewind(&thread, &kept, "both");
    assert_eq!(each(&plan["skipped"], "path"), json!(case.skipped));
    if case.check.is_empty() {
        assert_eq!(files(&lab), at_reply);
    } else {
        lab.sh(case.check);
    }
    lab.undo(&thread);
    assert_eq!(files(&lab), before_rewind, "the undo is not exact");
    assert_eq!(lab.git_files(), git, "a restore changed a .git");
}

macro_rules! cases {
    ($($name:ident { $($field:ident: $value:expr),* $(,)? })*) => {$(
        #[test]
        fn $name() {
            check(Case { $($field: $value,)* ..Case::default() });
        }
    )*};
}

// Git's filters and index.
cases! {
    line_endings_under_every_conversion {
        setup: r"git config core.autocrlf true; git config core.safecrlf true; echo '* text=auto' >.gitattributes
                 printf 'x\r\ny\n' >a; printf 'x\n' >b",
        turn: r"printf 'x\r\nz\r\n' >a; printf 'x\r\n' >b",
    }
    ident_and_encodings {
        setup: r"printf 'a ident\nb working-tree-encoding=UTF-16\n' >.gitattributes; echo '$Id: old $' >a; printf 'x\0y\0' >b
                 printf '\xef\xbb\xbfbom\n' >c",
        turn: "echo 2 | tee a b c",
    }
    filters_are_never_run {
        setup: "git config filter.crypt.clean 'touch ../ran; false'; git config filter.crypt.smudge 'touch ../ran; false'
                git config filter.crypt.required true; git config core.fsmonitor 'touch ../ran'; echo '* filter=crypt' >.gitattributes",
        turn: "echo 2 >a",
        check: "grep -qx 1 a; test ! -e ../ran",
    }
    a_file_in_git_lfs {
        setup: "git lfs install --local; git lfs track '*.db'; head -c 9000 /dev/urandom >x.db; git add .; git commit -qm lfs",
        turn: "head -c 9000 /dev/urandom >x.db",
    }
    local_edits_that_git_is_told_to_overlook {
        setup: "git update-index --assume-unchanged a; git update-index --skip-worktree b; echo mine | tee a b",
        turn: "echo agent | tee a b",
    }
    a_sparse_index_and_a_file_outside_the_cone {
        setup: "mkdir in out; echo 1 | tee in/x.log out/y; git add .; git commit -qm more; git sparse-checkout set --sparse-index in
                mkdir -p out; echo stray >out/z; echo '*.log' >.gitignore",
        turn: "echo 2 | tee in/x.log out/z",
    }
    a_split_index_of_version_four {
        setup: "git update-index --index-version 4 --split-index; echo a >.gitignore",
        turn: "echo 2 >a",
    }
    a_repository_of_sha_256 {
        setup: "rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm start; echo a >.gitignore",
        turn: "echo 2 >a",
    }
    a_repository_that_git_cannot_read {
        setup: "git config core.repositoryformatversion 1; git config extensions.fromTheFuture true",
        turn: "echo 2 >a",
        skipped: &[".git"],
    }
    mid_merge_with_the_index_locked {
        setup: "git checkout -qb side; echo side >a; git commit -qam side; git checkout -q main; echo main >a; git commit -qam main
                git merge side || true; touch .git/index.lock",
        turn: "echo resolved >a",
    }
    a_partial_shallow_clone {
        setup: "git config uploadpack.allowFilter true; git clone -q --depth 1 --filter=blob:none --no-checkout file://$PWD clone
                echo mine >clone/a",
        folder: "clone",
        turn: "echo 2 | tee a b",
    }
    checkpoints_need_nothing_of_the_projects_repository {
        setup: "for n in $(seq 60); do seq $n 900 >alike-$n; done; git add .; git commit -qm deltas; git gc -q",
        turn: "echo 2 >a; rm -rf b alike-* .git",
    }
    a_repository_whose_pack_is_damaged {
        setup: "for n in $(seq 60); do head -c 2000 /dev/urandom >file-$n; done; git add .; git commit -qm more; git gc -q
                pack=$(echo .git/objects/pack/*.pack); chmod u+w $pack
                dd if=/dev/zero of=$pack bs=1000 seek=30 count=30 conv=notrunc status=none",
        turn: "rm file-*",
    }
    an_inherited_git_environment {
        setup: "git init -q other; echo b >.gitignore",
        env: &[("GIT_DIR", "other/.git"), ("GIT_INDEX_FILE", "nowhere")],
        turn: "echo 2 | tee a b",
    }
    a_broken_git_configuration {
        setup: "echo '[broken' >~/.gitconfig",
        turn: "echo 2 >a",
        skipped: &[".git"],
    }
}

// Any folder.
cases! {
    no_git_at_all {
        setup: "rm -rf .git; echo '*.log' >.gitignore",
        turn: "echo 2 >a; echo n >c; echo l >run.log",
        check: "grep -qx 1 a; test \"$(ls -A | xargs)\" = '.gitignore a b run.log'",
    }
    no_commit_yet {
        setup: "rm -rf .git; git init -q",
        turn: "echo 2 >a",
    }
    one_package_of_a_monorepo {
        setup: "mkdir -p p/q; echo 1 | tee p/q/x p/q/kept.log; git add .; echo '*.log' >.gitignore; echo /q/out >p/.gitignore",
        folder: "p/q",
        turn: "echo 2 | tee x kept.log run.log out ../../a",
        check: "grep -qx 1 p/q/x; grep -qx 1 p/q/kept.log; grep -qx 2 a; test -f p/q/run.log -a -f p/q/out",
    }
    a_folder_that_the_repository_around_it_ignores {
        setup: "echo '*' >.gitignore; mkdir own; echo 1 >own/x",
        folder: "own",
        turn: "echo 2 >x",
    }
    a_linked_worktree {
        setup: "git worktree add -q tree; printf 'a\\nnoise\\n' >.git/info/exclude",
        folder: "tree",
        turn: "echo 2 | tee a noise",
        check: "grep -qx 1 tree/a; test -f tree/noise",
    }
    nested_repositories_with_and_without_commits {
        setup: "git clone -q . full; git init -q bare; echo 1 >bare/f; echo a >full/.gitignore; echo own >full/.git/info/exclude",
        turn: "echo 2 | tee full/a full/own bare/f",
        check: "grep -qx 1 full/a; grep -qx 1 bare/f; test -f full/own",
    }
    a_repository_made_in_the_turn_keeps_only_its_git {
        turn: "git clone -q . made",
        check: "test \"$(ls -A made)\" = .git",
    }
    a_submodule_answers_to_its_own_rules {
        setup: "git clone -q . ../lib; git submodule -q add ../lib m; git commit -qm m; git config submodule.recurse true
                echo '*.gen' >.gitignore; echo mine | tee m/b m/x.gen",
        turn: "echo 2 | tee m/a m/b m/x.gen",
    }
    respools_own_data_inside_the_folder {
        env: &[("RESPOOL_HOME", "state")],
        turn: "echo 2 >a",
        skipped: &["state"],
    }
}

// Ignored and skipped paths.
cases! {
    ignored_files_are_left_alone {
        setup: "printf '.env\\r\\nbuild/\\r\\n' >.gitignore; echo key >.env",
        turn: "echo 2 >a; echo new >.env; mkdir -p new/build; echo o | tee new/build/o new/source",
        check: "grep -qx 1 a; grep -qx new .env; test -f new/build/o -a ! -e new/source",
    }
    global_and_repository_rules_count {
        setup: "mkdir -p ~/.config/git; echo '*.swp' >~/.config/git/ignore; echo notes >.git/info/exclude",
        turn: "echo 2 | tee a x.swp notes",
        check: "grep -qx 1 a; test -f x.swp -a -f notes",
    }
    a_rule_set_in_the_configuration_meanwhile_counts {
        turn: "echo '*.bak' >~/rules; git config --global core.excludesFile '~/rules'; echo 2 | tee a x.bak",
        check: "grep -qx 1 a; test -f x.bak",
    }
    the_turn_un_ignores_a_secret {
        setup: "echo .env >.gitignore; echo key >.env",
        turn: ": >.gitignore",
    }
    the_turn_adds_a_rule_and_a_secret {
        turn: "echo .env >.gitignore; echo key >.env",
        check: "grep -qx key .env; test ! -e .gitignore",
    }
    a_captured_file_is_ignored_and_then_edited {
        setup: "echo 1 >local",
        turn: "echo local >.gitignore; echo nowhere else >local",
        check: "grep -qx 'nowhere else' local",
        skipped: &["local"],
    }
    tracked_although_ignored {
        setup: "printf '*.lock\\nvendor/\\n' >.gitignore; mkdir -p vendor/lib; echo 1 | tee x.lock vendor/lib/y; git add -f .",
        turn: "echo 2 | tee x.lock vendor/lib/y vendor/lib/untracked",
        check: "grep -qx 1 x.lock; grep -qx 1 vendor/lib/y; test -f vendor/lib/untracked",
    }
    too_large_unreadable_and_special_paths_are_named_and_kept {
        setup: "echo s >locked; mkdir closed; echo s >closed/x; chmod 000 locked closed; mkfifo pipe; truncate -s 60M shrinks",
        turn: "echo 2 >a; truncate -s 60M big; rm b; mkfifo b; echo small >shrinks",
        check: "grep -qx 1 a; test -s big -a -p b -a -p pipe -a -e locked; grep -qx small shrinks",
        skipped: &["b", "big", "closed", "locked", "pipe", "shrinks"],
    }
    folders_that_a_turn_makes_unreadable_are_named_and_kept {
        setup: "mkdir closed unlisted; echo 1 | tee closed/x unlisted/x",
        turn: "echo 2 | tee a unlisted/x; chmod 000 closed; chmod 311 unlisted",
        check: "grep -qx 1 a; grep -qx 2 unlisted/x; test $(stat -c %a closed) = 0",
        skipped: &["closed", "unlisted"],
    }
}

// Bytes, names, types and modes.
cases! {
    binary_empty_and_large_files {
        setup: "head -c 300000 /dev/urandom >small; head -c 9000000 /dev/urandom >large; : >empty",
        turn: "head -c 9 /dev/urandom | tee -a small large empty >/dev/null; : >a",
    }
    same_size_with_the_time_put_back {
        setup: "touch -t 202001010000 a",
        turn: "cp -p a ../stamp; echo 2 >a; touch -r ../stamp a",
    }
    untouched_files_keep_their_inode_and_time {
        setup: "touch -t 202001010000 b; stat -c '%i %Y' b >../was",
        turn: "echo 2 >a",
        check: "grep -qx 1 a; stat -c '%i %Y' b | cmp - ../was",
    }
    odd_names {
        setup: r#"mkdir 'git~1' .GIT in.x; for f in 文.txt 'é t é' $'caf\xe9' $'new\nline' -rf '*' 'a\b' here git~1/x .GIT/x in.x/here \
                  $(printf 'n%.0s' $(seq 255)); do echo 1 >"./$f"; chmod 640 "./$f"; done"#,
        turn: r#"find . -path ./.git -prune -o -type f -exec sh -c 'echo 2 >"$1"; chmod 644 "$1"' sh {} \;"#,
    }
    files_folders_and_links_trade_places {
        setup: "mkdir d e empty kept; echo 1 | tee d/x e/x c; ln -s a link; ln -s nowhere dangling",
        turn: "rm -r a b c d e empty link dangling; mkdir a link; echo n | tee a/n link/n d dangling; ln -s a b; ln -s a e; mkdir -p c/c/c",
    }
    nothing_is_written_through_a_link {
        setup: "mkdir d ../outside; echo 1 >d/x; echo theirs | tee ../outside/x ../outside/a; ln b ../outside/b",
        turn: "rm -r a d; ln -s ../outside d; ln -s ../outside/a a; echo theirs >b",
        check: "test ! -L d -a ! -L a; test \"$(cat d/x a b ../outside/* | xargs)\" = '1 1 1 theirs theirs theirs'",
    }
    every_mode_goes_back {
        setup: "git config core.fileMode false; echo 1 | tee key run shared fixed; mkdir private group
                chmod 600 key; chmod 4755 run; chmod 664 shared; chmod 444 fixed; chmod 700 private; chmod 3775 group",
        turn: "rm -rf key private fixed; chmod 644 run shared; chmod 00755 group; chmod 750 .; echo 2 >fixed; chmod 400 fixed; chmod +x a",
    }
    read_only_folders_that_going_back_opens_closes_makes_or_removes {
        setup: "mkdir was-open was-closed gone; echo 1 | tee was-open/x was-closed/x gone/x; chmod 555 was-closed gone",
        turn: "chmod 755 was-closed gone; rm -r gone; mkdir -p new/deep; echo 2 | tee was-open/x was-closed/x new/deep/x
               chmod -R a-w was-open new",
    }
}

#[test]
fn a_path_longer_than_the_system_takes_at_once() {
    let mut lab = empty_lab();
    let down = "n=$(printf 'n%.0s' $(seq 200)); for _ in $(seq 25); do mkdir -p $n; cd $n; done";
    lab.sh(&format!("{down}; echo 1 >x"));
    let (thread, first) = two_turns(&mut lab, &format!("{down}; echo 2 >x"));
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.sh(&format!("{down}; echo *; echo $(<x)")), "x\n1");
}

#[test]
fn plain_git_can_check_the_store_and_read_a_checkpoint() {
    let mut lab = repository();
    lab.sh("mkdir -p d/empty d.x; echo 1 | tee d/x d.x/y d-z; ln -s a link; head -c 5000000 /dev/urandom >large");
    two_turns(&mut lab, "true");
    lab.quit();
    lab.sh("export GIT_DIR=$(echo ../data/checkpoints/*); git fsck --strict; mkdir ../out
            git archive $(git for-each-ref --format='%(refname)'):files | tar -x -C ../out
            diff -r -x .git -x empty . ../out");
}
