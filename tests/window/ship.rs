//! From a change to a pull request.
