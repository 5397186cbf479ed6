//! The `.cmd` files that npm installs on Windows in place of links.
//!
//! What such a file would start is started directly, because `cmd.exe` takes no argument with a line break in it,
//! limits a command to 8,191 characters, and cannot work in a network folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

/// The program to start, then any script to give it. That is `file` itself unless it is such a shim. This blocks.
pub fn unwrap(file: &Path, path: &OsStr) -> Vec<PathBuf> {
    let unwrapped = || {
        file.extension().filter(|extension| extension.eq_ignore_ascii_case("cmd"))?;
        let (text, folder) = (fs::read_to_string(file).ok()?, file.parent()?);
        let line = text.trim_end().lines().last()?.strip_suffix("%*")?.trim_end().strip_suffix('"')?;
        let (before, target) = line.split_once(r#""%dp0%\"#).filter(|(_, target)| !target.contains(['"', '%']))?;
        let target = folder.join(target.split('\\').collect::<PathBuf>());
        if before.is_empty() && target.extension()?.eq_ignore_ascii_case("exe") {
            return Some(vec![target]);
        }
        if !(before.trim_end().ends_with(r#""%_prog%""#) && text.contains(r#"SET "_prog=node""#)) {
            return None;
        }
        let beside = Some(folder.join("node.exe")).filter(|node| node.is_file());
        Some(vec![beside.or_else(|| which::which_in_global("node", Some(path)).ok()?.next())?, target])
    };
    unwrapped().unwrap_or_else(|| vec![file.into()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shim_that_adds_nothing_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("node.exe"), "").unwrap();
        let started = |text: &str| {
            fs::write(at("agent.cmd"), format!("@ECHO off\r\n{text}\r\n")).unwrap();
            unwrap(&at("agent.cmd"), "".as_ref())
        };
        let through = |program: &str, options: &str| {
            started(&format!("SET \"_prog={program}\"\r\nendLocal & \"%_prog%\" {options} \"%dp0%\\a b\\cli.js\" %*"))
        };
        assert_eq!(through("node", ""), [at("node.exe"), at("a b/cli.js")]);
        assert_eq!(started(r#""%dp0%\bin\agent.exe"   %*"#), [at("bin/agent.exe")]);
        for kept in [through("node", "--no-warnings"), through("bun", ""), started("agent.exe --flag %*")] {
            assert_eq!(kept, [at("agent.cmd")]);
        }
    }
}
