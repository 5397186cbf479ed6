//! Opaque ids, a type for each kind so that one cannot stand in for another.

use std::fmt;

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
        pub struct $name(String);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }

        impl ToSql for $name {
            fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(assign)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                String::column_result(value).map(Self)
            }
        }
    )*};
}

ids!(ThreadId, TurnId, RequestId, ImageId, StateId, GrantId, TerminalId);

/// A row of the ledger.
pub type EntryId = i64;

impl ThreadId {
    /// The thread that an agent's processes are marked with.
    pub(crate) fn of_key(key: &str) -> Self {
        Self(key.into())
    }
}

impl StateId {
    pub(crate) fn of(ledger_entry: EntryId) -> Self {
        Self(ledger_entry.to_string())
    }
}

macro_rules! random {
    ($($name:ident),*) => {$(
        impl $name {
            pub(crate) fn random() -> Self {
                Self(uuid::Uuid::new_v4().to_string())
            }
        }
    )*};
}

random!(ThreadId, TurnId, RequestId, ImageId, GrantId, TerminalId);

/// A thread that a refusal or a warning names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct NamedThread {
    pub id: ThreadId,
    pub title: String,
}
