//! The terminal drawer.
