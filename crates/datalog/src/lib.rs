//! A Datalog in Soufflé's syntax, evaluated on datafrog.
//!
//! [`language`] turns text into a checked program, and [`engine`] derives its relations from
//! [`data`]. The crate opens no file: its caller finds what a program includes, and fills its
//! inputs.
//!
//! ```
//! use std::sync::Arc;
//!
//! use ownlog_datalog::data::{Database, Schema};
//! use ownlog_datalog::engine::{Budget, Engine, Evaluation};
//! use ownlog_datalog::language::{Includes, Unit, compile};
//! use ownlog_text::{Error, Location, Result, Source};
//!
//! struct NoFiles;
//!
//! impl Includes for NoFiles {
//!     fn find(&self, _: &Unit, _: &str, at: Location) -> Result<Unit> {
//!         Err(Error::at(at, "there is nothing to include"))
//!     }
//! }
//!
//! let text = ".decl edge, path(from: symbol, to: symbol)
//!     .input edge
//!     path(x, y) :- edge(x, y).
//!     path(x, z) :- path(x, y), edge(y, z).";
//! let source = Source::new("path.dl", text);
//! let unit = Unit { source, identity: "path.dl".to_owned(), is_library: false };
//! let program = compile(unit, &NoFiles)?;
//! let edge = program.require("edge")?;
//! let path = program.require("path")?;
//!
//! // The caller gives each input a table, and fills it.
//! let mut schema = Schema::default();
//! let mut tables = index_vec::index_vec![None; program.relations.len()];
//! tables[edge] = Some(schema.add(program[edge].signature.clone()));
//! let mut facts = Database::new(&Arc::new(schema));
//! facts.insert("edge", &["a", "b"])?;
//! facts.insert("edge", &["b", "c"])?;
//!
//! let engine = Engine::new(program, tables);
//! let mut evaluation = Evaluation::new(&engine, facts, Budget::default());
//! let rows = evaluation.table(path)?;
//! let symbols = &evaluation.facts().symbols;
//! let names = rows.rows().map(|row| [symbols.name(row[0]), symbols.name(row[1])]);
//! assert!(names.eq([["a", "b"], ["a", "c"], ["b", "c"]]));
//! # Ok::<(), Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod data;
pub mod engine;
pub mod language;
pub mod limits;
