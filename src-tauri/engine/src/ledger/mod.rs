//! Each folder's record of who changed it and when, with the checkpoints before and after, and the clock that orders it.

mod clock;
pub mod entries;
pub mod inherit;
mod record;
pub mod retention;
#[cfg(test)]
mod tests;

pub use self::clock::{Clock, ages_can_be_trusted};
pub use self::record::*;
