use serde_json::json;

use crate::lab;
use crate::window::{DOWN, END, ENTER, HOME, Window};

const PANE: &str = "section[aria-label=Changes]";
const CURSOR: &str = "[role=row][aria-selected=true]";

#[test]
fn a_turns_card_opens_its_diff_with_every_kind_of_file() {
    let mut lab = lab();
    lab.sh("seq 40 | sed 's/.*/let value& = price;/' > a.rs; echo x > crlf.txt; touch run.sh; ln -s a.rs link");
    let thread = lab.thread_with(json!({"title": "Notes"}));
    let icon = concat!(env!("CARGO_MANIFEST_DIR"), "/icons/128x128.png");
    let edits = "sed -i 20s/price/cost/ a.rs; printf 'x\\r\\n' > crlf.txt; chmod 755 run.sh; ln -sf run.sh link";
    lab.turn(&thread, &format!("{edits}; head -c 2000 /dev/zero > data.bin; cp '{icon}' icon.png"));
    let window = Window::open(&mut lab);

    window.expect_text("article button", "6 files");
    window.open_changes_of(1);
    window.expect_text("[data-kind=removed] mark", "price");
    window.expect_text("[data-kind=added] mark", "cost");
    window.expect_text("[data-kind=added] .hljs-keyword", "let");
    window.expect_text(PANE, "16 unchanged lines");
    window.expect_state("grid", "Changed lines", ":focus");
    window.press(&format!("{HOME}{DOWN}{ENTER}"));
    window.expect_text(CURSOR, "let value1 =");

    for shown in ["Line endings LF → CRLF", "Binary, 2 kB", "128 × 128", "A link to run.sh", "→ 755"] {
        window.press("]");
        window.expect_text(&format!("[role=rowgroup]:has({CURSOR})"), shown);
    }
}

#[test]
fn of_fifty_thousand_lines_only_those_in_view_are_drawn() {
    let mut lab = lab();
    lab.sh("seq 25000 | sed 's/.*/const n& = \"old\";/' > big.js");
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "sed -i s/old/new/ big.js");
    let window = Window::open(&mut lab);

    window.open_changes_of(1);
    window.expect_text(CURSOR, "const n1 = \"old\"");
    window.press(&END.to_string());
    window.expect_text(CURSOR, "const n25000 = \"new\"");
    window.expect_text(&format!("{CURSOR} mark"), "new");
    assert!(window.page.select("[role=row]").unwrap().len() < 200);
}
