//! Fails when `docs/api.md` and the API disagree.

use std::collections::BTreeSet;

use serde_json::json;
use serde_json::value::to_raw_value;
use ts_rs::{Config, TS};

use super::calls;
use crate::model::*;

const MANUAL: &str = include_str!("../../../../docs/api.md");

/// What stands between every other pair of `mark`s.
fn quoted(text: &str, mark: char) -> impl Iterator<Item = &str> {
    text.split(mark).skip(1).step_by(2)
}

/// The row of each call and notification in the manual's tables.
fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    let names = |row| quoted(str::split(row, '|').nth(1).unwrap_or_default(), '`').map(move |name| (name, row));
    MANUAL.lines().flat_map(names).filter(|(name, _)| name.contains('/'))
}

#[test]
fn the_manual_lists_every_call_with_its_parameters_and_every_notification() {
    let notifications = Notification::inline(&Config::new());
    let mut real: BTreeSet<_> = quoted(&notifications, '"').filter(|name| name.contains('/')).collect();
    let mut check = |name: &'static str, unknown_field: ApiError| {
        let (_, row) = rows().find(|(listed, _)| *listed == name).unwrap_or_else(|| panic!("{name} is not listed"));
        // The refusal of an unknown parameter names the known ones.
        let known: Vec<_> = quoted(&unknown_field.message, '`').skip(1).collect();
        let takes_a_thread = !row.contains(r"\*") || row.contains("`threadId?`");
        assert_eq!(known.contains(&"threadId"), takes_a_thread, "the star of {name} is wrong");
        for parameter in known.iter().filter(|&&parameter| parameter != "threadId") {
            let is_listed = quoted(row, '`').any(|word| word.trim_end_matches('?') == *parameter);
            assert!(is_listed, "{name} is listed without `{parameter}`");
        }
        real.insert(name);
    };
    macro_rules! check_each {
        ($($effect:ident $name:literal $owner:ident.$handler:ident($params:ident $(, $cancel:ident)?) -> $result:ident $(, if $fits:ident)?;)*) => {$(
            check($name, decode::<$params>(&to_raw_value(&json!({"unknown": 0})).unwrap()).err().unwrap());
        )*};
    }
    calls!(check_each);
    assert_eq!(rows().map(|(name, _)| name).collect::<BTreeSet<_>>(), real);
}
