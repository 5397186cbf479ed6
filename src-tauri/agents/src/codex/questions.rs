//! The two forms in which the model's questions come: a tool that waits, and a message that does not.

use serde_json::{Map, Value, json};

use crate::json::{each, string};
use crate::{Choice, Question};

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

fn open(text: &Value, choices: impl Iterator<Item = Choice>) -> Question {
    Question { text: string(text).into(), choices: choices.collect(), multiple: false, takes_text: true }
}

fn choice(label: &str) -> Choice {
    Choice { label: label.into(), description: String::new() }
}
