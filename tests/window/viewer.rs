//! The file viewer, and the links that lead to it.
