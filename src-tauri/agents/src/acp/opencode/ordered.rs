//! JSON that keeps the order of its keys, which decides between OpenCode's rules.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Ordered {
    Object(Object),
    Other(Value),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object(pub Vec<(String, Ordered)>);

impl Object {
    /// Puts the key last, even if it was there.
    pub fn with(mut self, key: &str, value: impl Into<Ordered>) -> Self {
        self.0.retain(|(other, _)| other != key);
        self.0.push((key.into(), value.into()));
        self
    }

    /// Lays `other` over this, at every depth.
    pub fn merge(&mut self, other: Self) {
        for (key, value) in other.0 {
            match (self.0.iter_mut().find(|(own, _)| *own == key), value) {
                (Some((_, Ordered::Object(own))), Ordered::Object(value)) => own.merge(value),
                (Some((_, own)), value) => *own = value,
                (None, value) => self.0.push((key, value)),
            }
        }
    }
}

impl From<Object> for Ordered {
    fn from(object: Object) -> Self {
        Self::Object(object)
    }
}

impl From<&str> for Ordered {
    fn from(text: &str) -> Self {
        Self::Other(text.into())
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
