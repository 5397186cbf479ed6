//! How values that SQLite has no type for are stored.

use respool_checkpoints::CheckpointId;
use rusqlite::Row;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;

use super::Sql;

/// Stored as JSON text.
pub struct Json<T>(pub T);

/// A variant of an enum, stored by its name in the API.
pub struct Word<T>(pub T);

/// Stored in hexadecimal.
pub struct Hex(pub CheckpointId);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, assign: Assign) -> Sql<()> {
        assign.assign_transient_text(to_json(&self.0)?)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self, assign: Assign) -> Sql<()> {
        assign.assign_transient_text(to_json(&self.0)?.trim_matches('"'))
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        T::deserialize(StrDeserializer::<serde_json::Error>::new(value.as_str()?))
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

impl ToSql for Hex {
    fn to_sql(&self, assign: Assign) -> Sql<()> {
        assign.assign_transient_text(self.0.to_string())
    }
}

impl FromSql for Hex {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Self).map_err(FromSqlError::other)
    }
}

fn to_json(value: &impl Serialize) -> Sql<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

pub fn word<T: DeserializeOwned>(row: &Row, column: &str) -> Sql<T> {
    row.get(column).map(|Word(value)| value)
}

pub fn json<T: DeserializeOwned>(row: &Row, column: &str) -> Sql<Option<T>> {
    row.get(column).map(|value: Option<Json<T>>| value.map(|Json(value)| value))
}

pub fn checkpoint(row: &Row, column: &str) -> Sql<Option<CheckpointId>> {
    row.get(column).map(|value: Option<Hex>| value.map(|Hex(id)| id))
}
