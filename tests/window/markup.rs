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

#[test]
fn diagrams_and_formulas_are_drawn_under_the_pages_policy() {
    let mut lab = lab();
    let thread = lab.thread();
    let text = "```mermaid\nflowchart LR\nA[\"<img id=planted src=x>\"] --> B\n```\n\n\
        > [!TIP]\n> $\\frac{a}{b}$ costs $5 and $10";
    lab.call("slate/write", json!({"threadId": thread, "blocks": [{"id": "n", "type": "markdown", "text": text}]}));
    let window = Window::open(&mut lab);

    window.expect_script("return document.querySelector('aside img[alt^=Diagram]').naturalWidth > 0", json!(true));
    let is_stacked = "const [above, below] = document.querySelector('aside mfrac').children;
        return above.getBoundingClientRect().bottom <= below.getBoundingClientRect().top";
    window.expect_script(is_stacked, json!(true));
    window.expect_text("aside [role=note]", "costs $5 and $10");
    window.expect_none("#planted");
}
