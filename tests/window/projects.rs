//! A project's commands, and making and setting up a worktree.
