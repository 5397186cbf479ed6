//! The packages, made by `scripts/package` from the binary under test.

use std::fs;
use std::process::Command;

use respool_test_support::Lab;
use serde_json::json;

use crate::lab;
use crate::window::Window;

const SHIPPED: [&str; 6] = [
    "/usr/bin/respool",
    "/usr/bin/respool-host",
    "/usr/share/applications/Respool.desktop",
    "/usr/share/doc/respool/copyright",
    "/usr/share/icons/hicolor/128x128/apps/respool.png",
    "/usr/share/icons/hicolor/scalable/apps/respool.svg",
];

/// Leaves `respool.deb` and `respool.rpm` beside the project.
fn package(lab: &Lab) {
    // A copy, since the bundler writes into the binary, which other tests are running.
    lab.sh(&format!("mkdir -p ../target/debug; cp {:?} {:?} ../target/debug", lab.binary, lab.host_binary()));
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/package"));
    let output = script.arg("--debug").env("CARGO_TARGET_DIR", lab.root.join("target")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    lab.sh("cd ..; for kind in deb rpm; do mv target/debug/bundle/$kind/*.$kind respool.$kind; done; rm -r target");
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part} is missing from:\n{text}"));
}

#[test]
fn the_packages_are_whole_and_the_unpacked_deb_rewinds_in_its_window_also_without_respool_host() {
    let workshop = lab();
    package(&workshop);

    assert_has(&workshop.sh("rpm --query --list --package ../respool.rpm"), &SHIPPED);
    assert_has(
        &workshop.sh("rpm --query --list --verbose --package ../respool.rpm | grep respool-host"),
        &["-rwxr-xr-x"],
    );
    assert_has(
        &workshop.sh("rpm --query --requires --package ../respool.rpm"),
        &["git-core", "libc.so.6(GLIBC_2.", "libgtk-3.so.0()(64bit)", "libwebkit2gtk-4.1.so.0()(64bit)"],
    );
    assert_has(&workshop.sh("dpkg-deb --contents ../respool.deb | sed 's| usr/| /usr/|'"), &SHIPPED);
    assert_has(
        &workshop.sh("dpkg-deb --field ../respool.deb Package Depends"),
        &["Package: respool\n", "git", "libc6 (>= 2.", "libgtk-3-0", "libwebkit2gtk-4.1-0"],
    );

    workshop.sh("dpkg-deb --extract ../respool.deb .");
    assert_eq!(workshop.sh("desktop-file-validate usr/share/applications/*"), "");
    let entry = fs::read_to_string(workshop.folder.join("usr/share/applications/Respool.desktop")).unwrap();
    assert_has(&entry, &["\nExec=respool %f\n", "\nIcon=respool\n"]);

    let mut lab = Lab::new(workshop.folder.join("usr/bin/respool"));
    lab.thread_with(json!({"title": "Notes"}));
    let window = Window::open(&mut lab);
    window.send("echo one > a.txt");
    window.expect_turns(1);
    let after_first = lab.files();
    window.send("echo two > a.txt; touch b.txt");
    window.expect_turns(2);
    assert_ne!(lab.files(), after_first);
    let host = lab.attach().call("host/status", json!({})).unwrap()["processId"].take();
    assert_eq!(fs::read_link(format!("/proc/{host}/exe")).unwrap(), lab.host_binary());

    // As `cargo install` leaves it.
    drop(window);
    assert!(lab.host("stop").status().unwrap().success());
    fs::remove_file(lab.host_binary()).unwrap();
    let window = Window::open(&mut lab);
    window.expect_turns(2);
    window.preview_files();
    window.confirm("Rewind");
    window.expect_turns(1);
    assert_eq!(lab.files(), after_first);
}
