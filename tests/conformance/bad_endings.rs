//! A stopped, a failed and a crashed turn are each a place to cut at.
//!
//! What a crash leaves behind differs between the agents, so each agent's suite adds its own to this scenario.

use respool_test_support::Rig;

pub struct BadEndings {
    thread: String,
    stopped: String,
    failed: String,
}

impl BadEndings {
    /// Makes a thread whose first turn is stopped and whose second fails, and returns its id too.
    #[track_caller]
    pub fn begin(rig: &mut Rig) -> (String, Self) {
        let thread = rig.agent_thread("full");
        let stopped = rig.start(&thread, "stopped\nHANG");
        rig.await_text(&thread, "reply", "still going");
        rig.stop(&thread, &stopped);
        let failed = rig.start(&thread, "failed\nFAIL 400");
        rig.failure(&thread, &failed);
        (thread.clone(), Self { thread, stopped, failed })
    }

    /// `crashed` names the prompts after the failed one, up to that of `turn`.
    #[track_caller]
    pub fn assert_cut_at_crashed(&self, rig: &mut Rig, turn: &str, crashed: &[&str]) {
        self.assert_cut_keeps(rig, turn, &[&["stopped", "failed"], crashed].concat());
    }

    #[track_caller]
    pub fn assert_cuts_at_failed_and_stopped(self, rig: &mut Rig) {
        self.assert_cut_keeps(rig, &self.failed, &["stopped", "failed"]);
        self.assert_cut_keeps(rig, &self.stopped, &["stopped"]);
    }

    #[track_caller]
    fn assert_cut_keeps(&self, rig: &mut Rig, turn: &str, kept: &[&str]) {
        rig.rewind(&self.thread, turn, "conversation");
        assert_eq!(rig.history(&self.thread, "next"), [kept, &["next"]].concat());
    }
}
