//! The three forms in which questions come: a tool that waits, a message that does not, and an MCP server's form.

use serde_json::{Map, Value, json};

use crate::json::{each, string};
use crate::{ApprovalState, Choice, Item, Question};

/// The choice that an optional field gets, since every question needs an answer.
const BLANK: &str = "Leave blank";

pub fn item(questions: Vec<Question>) -> Item {
    Item::Questions { questions, answers: Vec::new(), state: ApprovalState::Pending }
}

pub fn of_tool(params: &Value) -> Vec<Question> {
    let option = |option: &Value| Choice {
        label: string(&option["label"]).into(),
        description: string(&option["description"]).into(),
    };
    each(&params["questions"]).map(|asked| open(&asked["question"], each(&asked["options"]).map(option))).collect()
}

pub fn tool_answers(params: &Value, chosen: &[Vec<String>]) -> Map<String, Value> {
    let answer = |(asked, given): (&Value, _)| (string(&asked["id"]).into(), json!({"answers": given}));
    each(&params["questions"]).zip(chosen).map(answer).collect()
}

pub fn of_message(message: &Value) -> Vec<Question> {
    let question = |asked: &Value| open(&asked["title"], each(&asked["options"]).map(string).map(choice));
    each(&message["questions"]).map(question).collect()
}

/// Such questions are answered by a message.
pub fn message_answers(questions: &[Question], chosen: &[Vec<String>]) -> String {
    let answer = |(asked, given): (&Question, &Vec<String>)| format!("> {}\n{}", asked.text, given.join(", "));
    questions.iter().zip(chosen).map(answer).collect::<Vec<_>>().join("\n\n")
}

/// Empty if there is only something to agree to, and `None` if the form is of a sort that cannot be shown.
pub fn of_form(params: &Value) -> Option<Vec<Question>> {
    if params["mode"] != "form" {
        return (params["mode"] == "url").then(Vec::new);
    }
    let question = |(name, field): (&String, &Value)| {
        let mut text = field["title"].as_str().unwrap_or(name).to_owned();
        if let Some(description) = field["description"].as_str() {
            text = format!("{text}: {description}");
        }
        let mut choices: Vec<_> = values(field).iter().map(|(label, _)| choice(label)).collect();
        let takes_text = choices.is_empty();
        if !each(&params["requestedSchema"]["required"]).any(|required| required == name) {
            choices.push(choice(BLANK));
        }
        Question { text, choices, multiple: field["type"] == "array", takes_text }
    };
    let mut questions: Vec<_> = form_fields(params).map(question).collect();
    if let Some(first) = questions.first_mut() {
        first.text =
            format!("{} asks: {}\n\n{}", string(&params["serverName"]), string(&params["message"]), first.text);
    }
    Some(questions)
}

/// What is typed for a number and is none goes as it is, for the server to refuse in its own string.
pub fn form_content(params: &Value, chosen: &[Vec<String>]) -> Map<String, Value> {
    let entry = |((name, field), given): ((&String, &Value), &Vec<String>)| {
        let (known, is_number) = (values(field), field["type"] == "number" || field["type"] == "integer");
        let value = |answer: &String| match known.iter().find(|(label, _)| label == answer) {
            Some((_, value)) => Some(value.clone()),
            None if answer == BLANK => None,
            None => Some(answer.trim().parse().ok().filter(|_| is_number).map_or_else(|| json!(answer), Value::Number)),
        };
        let picked: Vec<Value> = given.iter().filter_map(value).collect();
        let first = picked.first()?.clone();
        Some((name.clone(), if field["type"] == "array" { picked.into() } else { first }))
    };
    form_fields(params).zip(chosen).filter_map(entry).collect()
}

fn form_fields(params: &Value) -> impl Iterator<Item = (&String, &Value)> {
    params["requestedSchema"]["properties"].as_object().into_iter().flatten()
}

/// The label and the value of each choice that a field offers.
fn values(field: &Value) -> Vec<(&str, Value)> {
    if field["type"] == "boolean" {
        return vec![("Yes", true.into()), ("No", false.into())];
    }
    let list = field.get("items").unwrap_or(field);
    let titled =
        each(&list["oneOf"]).chain(each(&list["anyOf"])).map(|one| (string(&one["title"]), one["const"].clone()));
    let named = each(&list["enum"])
        .enumerate()
        .map(|(index, value)| (list["enumNames"][index].as_str().unwrap_or(string(value)), value.clone()));
    titled.chain(named).collect()
}

fn open(text: &Value, choices: impl Iterator<Item = Choice>) -> Question {
    Question { text: string(text).into(), choices: choices.collect(), multiple: false, takes_text: true }
}

fn choice(label: &str) -> Choice {
    Choice { label: label.into(), description: String::new() }
}
