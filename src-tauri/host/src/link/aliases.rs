//! The names in `~/.ssh/config`, to offer. What they mean is for `ssh` to say.

use std::fs;
use std::path::{Path, PathBuf};

use super::SshName;

/// In the order of the files, each once. Patterns are left out.
pub fn aliases(home: &Path) -> Vec<String> {
    let mut names = Vec::new();
    collect(&home.join(".ssh/config"), home, &mut Vec::new(), &mut names);
    names
}

fn collect(file: &Path, home: &Path, read: &mut Vec<PathBuf>, names: &mut Vec<String>) {
    // A file may include itself, by any path.
    let Some(real) = fs::canonicalize(file).ok().filter(|real| real.is_file() && !read.contains(real)) else { return };
    read.push(real);
    for line in String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).lines() {
        let is_separator = |char: char| char == '=' || char.is_whitespace();
        let Some((keyword, rest)) = line.trim_start().split_once(is_separator) else { continue };
        for word in shlex::split(rest.trim_start_matches(is_separator)).unwrap_or_default() {
            if keyword.eq_ignore_ascii_case("include") {
                let (from, pattern) =
                    word.strip_prefix("~/").map_or((home.join(".ssh"), &*word), |rest| (home.into(), rest));
                let pattern = Path::new(&glob::Pattern::escape(&from.to_string_lossy())).join(pattern);
                for included in glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten() {
                    collect(&included, home, read, names);
                }
            } else if keyword.eq_ignore_ascii_case("host")
                && !word.contains(['*', '?', '!'])
                && SshName::new(&word).is_ok()
                && !names.contains(&word)
            {
                names.push(word);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_host_lines_and_included_files_however_they_are_written() {
        let home = tempfile::Builder::new().prefix("odd [home] ").tempdir().unwrap();
        fs::create_dir_all(home.path().join(".ssh/more")).unwrap();
        let write = |path: &str, text: &[u8]| fs::write(home.path().join(path), text).unwrap();
        write(
            ".ssh/config",
            b"# Host no\r\nHost build \"b\xc3\xbcro\" # old\r\n  HostName no\r\nInclude more/* ~/extra\n\thost = *.net !no -no build\n#\xff",
        );
        write(".ssh/more/a", b"HOST=one\nInclude config\n");
        write("extra", b"Host two");
        assert_eq!(aliases(home.path()), ["build", "büro", "one", "two"]);
        assert!(aliases(&home.path().join("nowhere")).is_empty());
    }
}
