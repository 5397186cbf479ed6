use serde_json::json;

use crate::lab;
use crate::window::Window;

/// No slash and no single quote, so that it can be a file's name and go in a script.
const MARKUP: &str = "<img id=planted src=x onerror=\"document.title=1\">";

#[test]
fn markup_in_any_text_stays_text() {
    let mut lab = lab();
    let folder = lab.folder.join(MARKUP);
    std::fs::create_dir(&folder).unwrap();
    let thread = lab.thread_with(json!({"title": MARKUP, "folder": folder}));
    lab.turn(&thread, &format!("echo '{MARKUP}' '**not bold**'"));
    lab.turn(&thread, &format!("touch '{MARKUP}'"));
    let text =
        format!("{MARKUP}\n\n[a link](https://example.invalid/page) ![a picture](https://example.invalid/a.png)");
    lab.call("slate/write", json!({"threadId": thread, "blocks": [{"id": "n", "type": "markdown", "text": text}]}));
    let window = Window::open(&mut lab);

    for place in ["nav h2", "nav li", "h1", "h1 + p", "aside"] {
        window.expect_text(place, MARKUP);
    }
    window.expect_text("article", &format!("touch '{MARKUP}'"));
    window.expect_text("article", &format!("{MARKUP} **not bold**"));
    window.expect_text("aside", "a link (example.invalid)");
    window.preview_files();
    window.expect_text("[role=dialog] li code", MARKUP);

    assert!(window.page.select("#planted, main a, main img").unwrap().is_empty());
    assert_eq!(window.page.run("return document.title").unwrap(), "Respool");
}
