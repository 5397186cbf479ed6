//! What the program changes by itself, or finds broken: its mode, its model and the user's MCP servers.

use serde_json::{Value, json};

use super::Turn;
use crate::claude::wire::{Fallback, Init, Response};
use crate::claude::{NAME, access};
use crate::json::{each, string};
use crate::{Access, Event, ToolServer};

impl Turn {
    pub(super) fn read_init(&mut self, init: Init) {
        self.follow_mode(init.permission_mode.as_deref());
        self.session
            .memory
            .iter()
            .for_each(|folder| self.transcript.reporter.send(Event::MemoryFolder(folder.clone())));
        let is_news =
            |server: &Value| has_failed(server) && !self.session.failed_servers.contains(string(&server["name"]));
        if each(&init.mcp_servers).any(is_news) {
            self.asked_about_servers = Some(self.session.cli.request(json!({"subtype": "mcp_status"})));
        }
    }

    pub(super) fn read_servers(&mut self, response: &Response) {
        if self.asked_about_servers.take_if(|id| *id == response.request_id).is_none() {
            return;
        }
        for server in each(&response.response["mcpServers"]).filter(|server| has_failed(server)) {
            if self.session.failed_servers.insert(string(&server["name"]).into()) {
                self.transcript.reporter.server_failed(string(&server["name"]), string(&server["error"]));
            }
        }
    }

    pub(super) fn follow_mode(&mut self, mode: Option<&str>) {
        let options = &mut self.session.applied.options;
        let Some(access) = mode.and_then(|mode| access::changed(options.access, mode)) else { return };
        options.follow(access);
        self.has_stale_rules = true;
        self.transcript.reporter.send(Event::Access(access));
        self.transcript.reporter.notice(&match access {
            Access::Plan => format!("{NAME} went into plan mode."),
            _ => format!("{NAME} changed its mode by itself, and this thread's access went with it."),
        });
    }

    /// `lasts` says that later turns get the other model too.
    pub(super) fn follow_model(&mut self, fallback: Fallback, lasts: bool) {
        let Fallback { original_model, fallback_model, content, scope, retracted_message_uuids } = fallback;
        self.transcript.retract(&retracted_message_uuids);
        let lasts = lasts && scope.as_deref() != Some("local") && !fallback_model.is_empty();
        let span = if lasts { "from here on" } else { "in this turn" };
        let notice = format!("{fallback_model} answers in place of {original_model} {span}. {content}");
        self.transcript.reporter.notice(notice.trim_end());
        self.session.applied.follow_model(lasts.then(|| fallback_model.clone()));
        if lasts {
            self.transcript.reporter.send(Event::Model(fallback_model));
        }
    }
}

/// Of Respool's own server, the user is told otherwise.
fn has_failed(server: &Value) -> bool {
    server["status"] == "failed" && server["name"] != ToolServer::NAME
}
