//! The Swift front end. Only the ignored tests need a Swift toolchain.

mod commands;
mod excuses;
mod generate;
mod live;
mod recorded;
mod support;
