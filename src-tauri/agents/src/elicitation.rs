//! An MCP server's question to the user, whichever agent passes it on: a form, a page to open, or a plain yes or no.

use serde_json::{Map, Value, json};

use crate::json::{each, string};
use crate::{Answer, Choice, Format, Item, Question, text};

/// The choice that an optional field gets, since every question needs an answer.
const BLANK: &str = "Leave blank";

#[derive(Clone, Debug)]
pub struct Elicitation {
    server: String,
    message: String,
    url: Option<String>,
    fields: Vec<Field>,
}

#[derive(Clone, Debug)]
struct Field {
    name: String,
    schema: Value,
    is_required: bool,
}

impl Elicitation {
    /// `schema` is MCP's `requestedSchema`, and null if there is a `url` instead.
    pub fn new(server: &str, message: &str, schema: &Value, url: Option<&str>) -> Self {
        let field = |(name, field): (&String, &Value)| Field {
            name: name.clone(),
            schema: field.clone(),
            is_required: each(&schema["required"]).any(|required| required == name),
        };
        Self {
            server: if server.is_empty() { "An MCP server".into() } else { text::one_line(server) },
            message: message.into(),
            url: url.map(String::from),
            fields: schema["properties"].as_object().into_iter().flatten().map(field).collect(),
        }
    }

    /// Puts the fields in the server's own order, which JSON does not keep.
    pub fn in_order(mut self, names: &[String]) -> Self {
        self.fields.sort_by_key(|field| names.iter().position(|name| *name == field.name));
        self
    }

    /// Pending questions, or an approval if there is nothing to fill in.
    pub fn item(&self) -> Item {
        let Self { server, message, url, fields } = self;
        let mut questions: Vec<_> = fields.iter().map(Field::question).collect();
        if let Some(first) = questions.first_mut() {
            first.text = format!("{server} asks: {message}\n\n{}", first.text);
            return Item::questions(questions);
        }
        let (title, detail) = match url {
            Some(url) => {
                (format!("{server} asks you to open a page in your browser. Go on?"), format!("{message}\n{url}"))
            }
            None => (format!("{server} asks to go on. Allow it?"), message.clone()),
        };
        Item::approval(title, detail, Format::Text, None)
    }

    /// MCP's result, with `action` and perhaps `content`. `None` cancels, as when the turn is stopped.
    pub fn result(&self, answer: Option<&Answer>) -> Value {
        match answer {
            None => json!({"action": "cancel"}),
            Some(Answer::Deny(_)) => json!({"action": "decline"}),
            Some(answer) if answer.allows() && self.url.is_some() => json!({"action": "accept"}),
            Some(Answer::Allow | Answer::AllowAlways | Answer::AllowInProject) => {
                json!({"action": "accept", "content": {}})
            }
            Some(Answer::Chosen(chosen)) => {
                let entry = |(field, given): (&Field, &Vec<String>)| Some((field.name.clone(), field.value(given)?));
                json!({"action": "accept", "content": self.fields.iter().zip(chosen).filter_map(entry).collect::<Map<_, _>>()})
            }
        }
    }
}

impl Field {
    fn question(&self) -> Question {
        let mut text = self.schema["title"].as_str().unwrap_or(&self.name).to_owned();
        if let Some(description) = self.schema["description"].as_str() {
            text = format!("{text}: {description}");
        }
        let mut labels: Vec<_> = self.offered().into_iter().map(|(label, _)| label).collect();
        let takes_text = labels.is_empty();
        if !self.is_required {
            labels.push(BLANK.into());
        }
        let choices = labels.into_iter().map(|label| Choice { label, description: String::new() }).collect();
        Question { text, choices, multiple: self.is_list(), takes_text }
    }

    /// `None` leaves the field out. What is typed for a number and is none goes as it is, for the server to refuse.
    fn value(&self, given: &[String]) -> Option<Value> {
        let (offered, kind) = (self.offered(), string(&self.entry()["type"]));
        let value = |answer: &String| match offered.iter().find(|(label, _)| label == answer) {
            Some((_, value)) => Some(value.clone()),
            None if answer == BLANK && !self.is_required => None,
            None => {
                let number = answer.trim().parse().ok().filter(|_| matches!(kind, "number" | "integer"));
                Some(number.map_or_else(|| json!(answer), Value::Number))
            }
        };
        let picked: Vec<Value> = given.iter().filter_map(value).collect();
        let first = picked.first()?.clone();
        Some(if self.is_list() { picked.into() } else { first })
    }

    /// The label and the value of each choice. An answer names only the label, so no two may share one.
    fn offered(&self) -> Vec<(String, Value)> {
        let entry = self.entry();
        if entry["type"] == "boolean" {
            return vec![("Yes".into(), true.into()), ("No".into(), false.into())];
        }
        let titled = each(&entry["oneOf"]).chain(each(&entry["anyOf"])).map(|one| (&one["title"], &one["const"]));
        let named = each(&entry["enum"]).enumerate().map(|(index, value)| (&entry["enumNames"][index], value));
        let all: Vec<_> = titled.chain(named).filter(|(_, value)| !value.is_null()).collect();
        let choice = |&(title, value): &(&Value, &Value)| {
            let label = match title.as_str() {
                None => text::plain(value),
                Some(label) if all.iter().filter(|(other, _)| *other == title).count() == 1 => label.into(),
                Some(label) => format!("{label} ({})", text::plain(value)),
            };
            (label, value.clone())
        };
        all.iter().map(choice).collect()
    }

    fn is_list(&self) -> bool {
        self.schema["type"] == "array"
    }

    /// The schema of one answer.
    fn entry(&self) -> &Value {
        self.schema.get("items").unwrap_or(&self.schema)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn content(properties: Value, required: Value, given: &[&[&str]]) -> Value {
        let form = Elicitation::new("shop", "", &json!({"properties": properties, "required": required}), None);
        let chosen = given.iter().map(|labels| labels.iter().map(|&label| label.into()).collect()).collect();
        form.result(Some(&Answer::Chosen(chosen)))["content"].take()
    }

    #[test]
    fn each_answer_goes_back_in_its_fields_type() {
        let twins = json!([{"const": "x", "title": "Same"}, {"const": "y", "title": "Same"}]);
        let properties = json!({
            "a": {"type": "integer"}, "b": {"type": "number"}, "c": {"type": "string"}, "d": {"type": "boolean"},
            "e": {"type": "array", "items": {"enum": ["p", "q"], "enumNames": ["P", "Q"]}}, "f": {"oneOf": twins},
        });
        let given: [&[&str]; 6] = [&[" 3"], &["many"], &["7"], &["No"], &["Q", "P"], &["Same (y)"]];
        let typed = json!({"a": 3, "b": "many", "c": "7", "d": false, "e": ["q", "p"], "f": "y"});
        assert_eq!(content(properties, json!([]), &given), typed);
    }

    #[test]
    fn only_an_optional_field_is_left_out() {
        let properties = json!({"a": {"type": "string"}, "b": {"type": "string"}});
        assert_eq!(content(properties, json!(["a"]), &[&[BLANK], &[BLANK]]), json!({"a": BLANK}));
    }

    #[test]
    fn a_page_is_shown_whole_and_agreed_to_without_content() {
        let page = Elicitation::new("shop", "Sign in", &Value::Null, Some("https://shop.example/in"));
        assert!(matches!(page.item(), Item::Approval { detail, .. } if detail == "Sign in\nhttps://shop.example/in"));
        let results = [Some(&Answer::Allow), Some(&Answer::Deny(None)), None].map(|answer| page.result(answer));
        assert_eq!(results, ["accept", "decline", "cancel"].map(|action| json!({"action": action})));
    }
}
