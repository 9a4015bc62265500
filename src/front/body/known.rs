//! What is known of a whole body by the time that its statements are added.

use super::calls::Callees;
use super::flows::Flows;
use super::holders::Holders;
use crate::facts::Nesting;

#[derive(Default)]
pub struct Known {
    pub nesting: Nesting,
    pub flows: Flows,
    pub holders: Holders,
    pub callees: Callees,
}
