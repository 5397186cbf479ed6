//! Programs that see mounts of their own.

/// The start of a shell command line. It runs the script `mount` in a new mount namespace, and then the rest of the line,
/// which has the right to mount too.
pub fn after_mounting(mount: &str) -> String {
    // The user is not mapped to root. A program that took itself for root would make root's files under the wrong
    // owner, as Codex does with /tmp/codex-daemon-0, and would then fail for the real root.
    let rights = if rustix::process::geteuid().is_root() { "" } else { "--map-current-user --keep-caps" };
    let script = format!("{mount} && exec \"$@\"").replace('\'', r"'\''");
    format!("unshare --mount {rights} sh -c '{script}' sh")
}
