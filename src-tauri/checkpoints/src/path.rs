//! Paths inside a folder: raw bytes with `/` between the names. The folder itself is the empty path.

use std::ops::Range;

use bstr::{BString, ByteSlice};

pub fn join(parent: &[u8], name: &[u8]) -> BString {
    if parent.is_empty() || name.is_empty() { [parent, name].concat() } else { [parent, b"/", name].concat() }.into()
}

/// Returns the parent and the name.
pub fn split(path: &[u8]) -> (&[u8], &[u8]) {
    path.rsplit_once_str("/").unwrap_or((b"", path))
}

/// From the parent up to the folder itself.
pub fn ancestors(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| split(path).0)).skip(1)
}

/// Every path inside the folder at `path` sorts within this range.
pub fn below(path: &[u8]) -> Range<BString> {
    [path, b"/"].concat().into()..[path, b"0"].concat().into()
}

/// Returns the first name and the rest.
pub fn split_first(path: &[u8]) -> (&[u8], &[u8]) {
    path.find_byte(b'/').map_or((path, b""), |slash| (&path[..slash], &path[slash + 1..]))
}
