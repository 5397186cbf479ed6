//! Approvals and questions that wait for the user.

use respool_agents::{Answer, Item, ItemId, Question};
use tokio::sync::oneshot;

use super::{Command, Turns};
use crate::model::*;

impl Turns {
    /// Puts an approval in the thread's running turn, and waits for the answer unless `given_up` comes first.
    pub fn ask_user(&self, thread: &ThreadId, item: Item, given_up: impl Future<Output = ()>) -> Result<Answer> {
        let unasked =
            || ApiError::invalid("nothing was done, because the user has to approve this while your turn runs");
        let turn = self.running.lock().get(thread).map(|turn| turn.commands.clone()).ok_or_else(unasked)?;
        let (id, (answer, answered)) = (ItemId(RequestId::random().to_string()), oneshot::channel());
        turn.send(Command::Ask { id: id.clone(), item, answer }).map_err(|_| unasked())?;
        self.agents.runtime.block_on(async {
            tokio::select! {
                answer = answered => answer.map_err(|_| unasked()),
                () = given_up => turn.send(Command::Withdraw(id)).map_err(|_| unasked()).and(Err(unasked())),
            }
        })
    }

    pub fn answer_request(&self, params: RequestAnswerParams) -> Result<Empty> {
        let request = params.request_id.clone();
        let gone =
            format!("no request with the id {request} is open; it may have been answered, or its turn has ended");
        let gone = || ApiError::new(ErrorCode::NotFound, &gone);
        let mut requests = self.requests.lock();
        let answer = answer_to(&requests.get(&request).ok_or_else(gone)?.item, params)?;
        let sent = requests.remove(&request).and_then(|open| open.turn.send(Command::Answer { request, answer }).ok());
        sent.map(|()| Empty {}).ok_or_else(gone)
    }
}

fn answer_to(item: &Item, params: RequestAnswerParams) -> Result<Answer> {
    let RequestAnswerParams { allow, always, project, message, answers, .. } = params;
    let message = message.filter(|message| !message.trim().is_empty());
    match (item, allow, always == Some(true), message, answers) {
        (Item::Approval { for_project: Some(_), .. }, true, true, None, None) if project == Some(true) => {
            Ok(Answer::AllowInProject)
        }
        _ if project == Some(true) => Err(ApiError::invalid(
            "that answer does not fit the request; `project` goes with `allow` and `always`, for an approval that has `forProject`",
        )),
        (_, false, false, message, None) => Ok(Answer::Deny(message)),
        (Item::Approval { .. }, true, false, None, None) => Ok(Answer::Allow),
        (Item::Approval { always: Some(_), .. }, true, true, None, None) => Ok(Answer::AllowAlways),
        (Item::Questions { .. }, true, false, None, None) => Ok(Answer::Deny(None)),
        (Item::Questions { questions, .. }, true, false, None, Some(answers)) => {
            if questions.len() == answers.len()
                && questions.iter().zip(&answers).all(|(asked, given)| fits(asked, given))
            {
                return Ok(Answer::Chosen(answers));
            }
            Err(ApiError::invalid("the answers do not fit the questions; give each question a list of its labels"))
        }
        _ => Err(ApiError::invalid(
            "that answer does not fit the request; `always` allows an approval that offers it, `answers` answers \
             questions, and `message` goes with a denial",
        )),
    }
}

fn fits(question: &Question, given: &[String]) -> bool {
    let is_choice = |answer: &String| question.choices.iter().any(|choice| choice.label == *answer);
    (given.len() == 1 || (question.multiple && !given.is_empty()))
        && (question.takes_text || given.iter().all(is_choice))
}
