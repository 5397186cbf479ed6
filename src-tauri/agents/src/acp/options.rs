//! A session's settings, as the agent lists them.

use serde_json::Value;

use crate::Model;
use crate::json::{list, string};

pub const MODEL: &str = "model";
pub const EFFORT: &str = "thought_level";
pub const MODE: &str = "mode";
/// The effort that leaves the choice to the model.
pub const NO_EFFORT: &str = "default";

#[derive(Default)]
pub struct ConfigOptions(Vec<Value>);

/// A setting with a list to pick from.
pub struct Select<'a>(&'a Value);

impl ConfigOptions {
    /// Takes the list from a result or an update, if it has one.
    pub fn update(&mut self, message: &Value) {
        if let Some(options) = message["configOptions"].as_array() {
            self.0.clone_from(options);
        }
    }

    pub fn get(&self, category: &str) -> Option<Select<'_>> {
        let find = |field: &str| self.0.iter().find(|option| option[field] == category);
        find("category").or_else(|| find("id")).map(Select)
    }

    /// The agent lists the efforts of its present model only, so those stand for every model's.
    pub fn models(&self) -> Vec<Model> {
        let Some(models) = self.get(MODEL) else { return Vec::new() };
        let efforts = self.get(EFFORT).map(|efforts| efforts.choices()).unwrap_or_default();
        let efforts: Vec<String> =
            efforts.iter().filter(|(id, _)| *id != NO_EFFORT).map(|(id, _)| (*id).into()).collect();
        let model = |(id, name): (&str, &str)| Model {
            id: id.into(),
            name: name.into(),
            is_default: id == models.current(),
            efforts: efforts.clone(),
        };
        models.choices().into_iter().map(model).collect()
    }
}

impl<'a> Select<'a> {
    pub fn id(&self) -> &'a str {
        string(&self.0["id"])
    }

    pub fn current(&self) -> &'a str {
        string(&self.0["currentValue"])
    }

    pub fn offers(&self, value: &str) -> bool {
        self.choices().iter().any(|(offered, _)| *offered == value)
    }

    /// Each value with its name, out of any groups.
    fn choices(&self) -> Vec<(&'a str, &'a str)> {
        let ungrouped =
            |entry: &'a Value| entry["options"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
        let choice = |choice: &'a Value| {
            let value = choice["value"].as_str()?;
            Some((value, choice["name"].as_str().unwrap_or(value)))
        };
        list(&self.0["options"]).iter().flat_map(ungrouped).filter_map(choice).collect()
    }
}
