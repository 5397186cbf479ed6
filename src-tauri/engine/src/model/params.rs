//! Reading the parameters of a call or a tool.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

use super::{ApiError, Result};

/// The parameters of a call that takes none, and the result of a call that has none.
#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Empty {}

/// Reads straight from the text, since a tree of JSON values takes many times its memory.
pub fn decode<T: DeserializeOwned>(params: &RawValue) -> Result<T> {
    let invalid = |cause: &str| ApiError::invalid(format!("{cause}; correct the parameters"));
    let text = match params.get() {
        "null" => "{}",
        text if text.starts_with('{') => text,
        _ => return Err(invalid("`params` must be an object")),
    };
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        // The path says where. A column would count from the start of the parameters, and so mislead.
        let place = format!(" at line {} column {}", error.inner().line(), error.inner().column());
        invalid(&error.to_string().trim_end_matches(&place).replace("expected u32", "expected a whole number"))
    })
}
