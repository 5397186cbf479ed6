//! A stand-in for GitHub on loopback, with just what the real `gh` asks for one repository's pull requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::Scratch;

/// The one name that `gh` reaches without TLS.
const HOST: &str = "github.localhost";

#[derive(Clone, Default)]
pub struct GitHub(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The input of each `createPullRequest`.
    created: Vec<Value>,
    checks: Vec<Value>,
    comments: Vec<Value>,
}

impl GitHub {
    /// Gives `origin` an address there, while pushes still go where they went. Call it before Respool starts.
    pub fn start(scratch: &mut Scratch) -> Self {
        let (listener, github) = (TcpListener::bind("127.0.0.1:0").unwrap(), Self::default());
        let proxy = format!("http://{}", listener.local_addr().unwrap());
        for (name, value) in
            [("GH_HOST", HOST), ("GH_TOKEN", "made-up"), ("GH_ENTERPRISE_TOKEN", "made-up"), ("HTTP_PROXY", &proxy)]
        {
            scratch.env.insert(name.into(), value.into());
        }
        scratch.sh(&format!("git config remote.origin.pushurl $(git remote get-url origin); git config remote.origin.url http://{HOST}/shop/cart.git"));
        let serving = github.clone();
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| serving.serve(&stream)));
        github
    }

    pub fn created(&self) -> Vec<Value> {
        self.0.lock().unwrap().created.clone()
    }

    /// `conclusion` is GitHub's word, such as `FAILURE`, and empty while it runs.
    pub fn add_check(&self, name: &str, conclusion: &str) {
        let (status, url) =
            (if conclusion.is_empty() { "IN_PROGRESS" } else { "COMPLETED" }, format!("http://{HOST}/checks/{name}"));
        let check = json!({"__typename": "CheckRun", "name": name, "status": status, "conclusion": conclusion, "detailsUrl": url});
        self.0.lock().unwrap().checks.push(check);
    }

    pub fn add_comment(&self, path: &str, line: u32, body: &str) {
        self.0
            .lock()
            .unwrap()
            .comments
            .push(json!({"path": path, "line": line, "body": body, "user": {"login": "reviewer"}}));
    }

    fn serve(&self, mut stream: &TcpStream) {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body).unwrap();
        let answer = self
            .answer(head.first().map_or("", String::as_str), &serde_json::from_slice(&body).unwrap_or_default())
            .to_string();
        let _ = write!(
            stream,
            "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{answer}",
            answer.len()
        );
    }

    fn answer(&self, request: &str, body: &Value) -> Value {
        let (state, query) = (&mut *self.0.lock().unwrap(), body["query"].as_str().unwrap_or_default());
        let url = |number: usize| format!("http://{HOST}/shop/cart/pull/{number}");
        if !request.contains("/graphql") {
            return if request.contains("/pulls/1/comments") { json!(state.comments) } else { json!([]) };
        }
        if query.contains("createPullRequest") {
            state.created.push(body["variables"]["input"].clone());
            return json!({"data": {"createPullRequest": {"pullRequest": {"id": "P", "url": url(state.created.len())}}}});
        }
        if query.contains("pullRequests(") {
            let rollup = json!({"nodes": [{"commit": {"statusCheckRollup": {"contexts": {"nodes": state.checks}}}}]});
            let node = |(index, input): (usize, &Value)| {
                json!({
                    "number": index + 1, "url": url(index + 1), "state": "OPEN", "title": input["title"], "isDraft": input["draft"],
                    "headRefName": input["headRefName"], "baseRefName": input["baseRefName"],
                    "headRepositoryOwner": {"login": "shop"}, "statusCheckRollup": rollup,
                })
            };
            let variables = &body["variables"];
            let is_asked =
                |node: &Value| [&variables["headBranch"], &variables["headRefName"]].contains(&&node["headRefName"]);
            let nodes: Vec<_> = state.created.iter().enumerate().map(node).filter(is_asked).collect();
            return json!({"data": {"repository": {"pullRequests": {"nodes": nodes, "totalCount": nodes.len()}}}});
        }
        let repository = json!({"id": "R", "name": "cart", "owner": {"login": "shop"}, "viewerPermission": "WRITE", "defaultBranchRef": {"name": "main"}});
        json!({"data": {"repository": repository, "repo_000": repository, "viewer": {"login": "shop"}}})
    }
}
