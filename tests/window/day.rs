//! A day of work, from a new worktree to a rewind under a running server.
