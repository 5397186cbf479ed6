//! Reading the JSON that agents print and store.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// `None` for whatever is not a `T`, so that the caller skips it.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    match serde_json::from_slice(bytes) {
        Ok(value) => Some(value),
        Err(error) if error.is_data() => None,
        Err(_) => serde_json::from_str(&without_surrogates(&String::from_utf8_lossy(bytes))).ok(),
    }
}

/// Empty for whatever is not a string, so that a field which another version lacks is no error.
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Empty for whatever is not a list.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn each(value: &Value) -> impl Iterator<Item = &Value> {
    list(value).iter()
}

/// JavaScript escapes half an emoji where it cut a string in two, which no Rust string can hold.
fn without_surrogates(json: &str) -> String {
    let mut mended = String::new();
    let mut rest = json;
    while let Some((before, after)) = rest.split_once('\\') {
        mended.push_str(before);
        let unit = after.strip_prefix('u').and_then(|hex| u16::from_str_radix(hex.get(..4)?, 16).ok());
        let (escape, length) = match unit {
            Some(0xd800..=0xdfff) => ("\u{fffd}", "ud800".len()),
            _ if after.starts_with('\\') => ("\\\\", 1),
            _ => ("\\", 0),
        };
        mended.push_str(escape);
        rest = &after[length..];
    }
    mended + rest
}
