//! `respool-host` by itself. With the window and over `ssh`, it is tested in the workspace's `tests`.

use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_respool-host");

#[test]
fn it_gives_the_version_that_a_window_looks_for() {
    let said = Command::new(PROGRAM).arg("--version").output().unwrap().stdout;
    assert_eq!(String::from_utf8(said).unwrap().trim(), concat!("respool-host ", env!("CARGO_PKG_VERSION")));
}

#[cfg(target_os = "linux")]
#[test]
fn it_links_nothing_that_a_bare_server_lacks() {
    let linked = String::from_utf8(Command::new("ldd").arg(PROGRAM).output().unwrap().stdout).unwrap();
    let basic = ["linux-vdso", "ld-linux", "libc.so", "libm.so", "libgcc_s.so", "libz.so"];
    assert!(linked.contains("libc.so"), "{linked}");
    assert!(linked.lines().all(|line| basic.iter().any(|name| line.contains(name))), "{linked}");
}
