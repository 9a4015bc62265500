//! The Swift front end. Only the ignored tests need a Swift toolchain.

mod excuses;
mod generate;
mod live;
mod support;
