//! The review pane.
