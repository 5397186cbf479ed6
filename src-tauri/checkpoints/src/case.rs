//! Names that a disk treats as the same, such as `README` and `readme` on macOS and Windows.
//!
//! This only lets a preview be right. Whatever it misses, nothing is lost, since a restore never renames onto a file.

use std::collections::HashMap;

use bstr::{BString, ByteSlice};
use unicode_normalization::UnicodeNormalization;

use crate::format::Listing;

/// Pairs each name that only `target` has with the name in `present` that it would reach on the disk.
///
/// Whether case counts can differ from one folder to the next, so the disk is asked whether a name `is_taken`.
pub fn twins<'a>(
    present: &'a Listing,
    target: &'a Listing,
    is_taken: impl Fn(&[u8]) -> bool,
) -> Vec<(&'a BString, &'a BString)> {
    let new = target.keys().filter(|&name| !present.contains_key(name));
    let mut by_folded: HashMap<BString, Vec<&BString>> = HashMap::new();
    new.for_each(|name| by_folded.entry(fold(name)).or_default().push(name));
    if by_folded.is_empty() {
        return Vec::new();
    }
    let alike = present.keys().filter_map(|twin| Some((twin, by_folded.get(&fold(twin))?)));
    let pairs = alike.flat_map(|(twin, names)| names.iter().map(move |&name| (name, twin)));
    pairs.filter(|(name, _)| is_taken(name)).collect()
}

/// Equal for names that differ only in case, or in how an accent is encoded.
fn fold(name: &[u8]) -> BString {
    match name.to_str() {
        Ok(text) if !text.is_ascii() => {
            text.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect::<String>().into()
        }
        _ => name.to_ascii_lowercase().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn names_fold_by_case_and_by_the_form_of_their_accents() {
        for (one, other) in [("README", "readme"), ("Café", "CAFE\u{301}"), ("ΟΔΟΣ", "οδος"), ("Straße", "STRASSE")]
        {
            assert_eq!(fold(one.as_bytes()), fold(other.as_bytes()));
        }
        assert_ne!(fold("café".as_bytes()), fold(b"cafe"));
        assert_eq!(fold(b"A\xff"), fold(b"a\xff"));
    }
}
