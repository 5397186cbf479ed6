//! Reading a file for the viewer, and finding the files that a text names.

use super::*;

#[test]
fn a_file_is_read_as_it_is_now_and_again_only_once_it_has_changed() {
    let mut lab = repository();
    lab.sh("printf '\\xff\\xfeh\\0i\\0' >wide; printf '\\0\\1' >binary; head -c 4000001 /dev/zero >large; mkfifo pipe");
    let thread = lab.thread();
    let file = |path: &str, known: &Value| json!({"threadId": thread, "path": path, "known": known});
    let first = lab.call("file/read", file("a", &Value::Null));
    assert_eq!(first["content"]["text"], "1\n");
    assert_eq!(lab.call("file/read", file("a", &first["version"]))["content"], Value::Null);
    lab.sh("echo 2 >new; touch -r a new; mv new a");
    assert_eq!(lab.call("file/read", file("a", &first["version"]))["content"]["text"], "2\n");

    let mut read = |path| lab.call("file/read", file(path, &Value::Null))["content"].take();
    assert_eq!(read("wide")["text"], "hi");
    assert_eq!(
        ["binary", "large", "gone", "a/b"].map(|path| read(path)["type"].take()),
        ["binary", "tooLarge", "absent", "absent"]
    );
    for path in ["pipe", "."] {
        assert_says(lab.refusal("file/read", file(path, &Value::Null)).message, &["pick a file"]);
    }
}

#[test]
fn a_name_is_a_file_if_it_is_there_or_ends_just_one_path() {
    let mut lab = repository();
    let thread = lab.thread();
    lab.turn(&thread, "mkdir lib test; touch lib/{índex,same}.js test/same.js ../outside");
    let (absolute, outside) = (lab.folder.join("lib/same.js"), lab.root.join("outside"));
    let names = json!(["./a", "índex.js", "same.js", "dex.js", absolute, "../outside", "lib", "", "a\u{0}"]);
    let found = lab.call("file/resolve", json!({"threadId": thread, "paths": names}));
    assert_eq!(found["paths"], json!(["a", "lib/índex.js", null, null, "lib/same.js", outside, null, null, null]));
}
