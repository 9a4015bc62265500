//! `ownlog graph`.

use std::path::Path;

use ownlog::{Body, Error, Graph, GraphOptions, Loader, Result, Severity};

use crate::arguments;
use crate::console::{Console, finish_writes_on_signals};
use crate::search::protect;
use crate::single::{Candidates, Found};
use crate::status::Status;

pub fn run(arguments: &arguments::Graph, console: &mut Console) -> Result<Status> {
    let render = match &arguments.output {
        Some(path) => renderer(path)?,
        None => Graph::to_dot,
    };
    let rules = arguments.rules.load(console)?;
    let candidates = Candidates::new(&arguments.single, Loader::new(&rules), console)?;
    if let Some(path) = &arguments.output {
        protect(&candidates.inputs, &[&rules]).check_file(path)?;
    }
    let has_errors =
        |body: &Body| Ok(rules.analyse(body.clone())?.count_marked(Severity::Error)? > 0);
    let Found { label, body, .. } = candidates.find_body(console, has_errors)?;
    let options = GraphOptions {
        title: label,
        around: arguments.around.clone(),
    };
    let graph = rules
        .analyse(body)?
        .graph(&options)
        .map_err(|error| error.in_body(&options.title))?;
    let text = render(&graph);
    match &arguments.output {
        Some(path) => {
            finish_writes_on_signals()?;
            ownlog::write_file(path, [text])?;
        }
        None => console.print(text),
    }
    Ok(Status::Clean)
}

fn renderer(path: &Path) -> Result<fn(&Graph) -> String> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("dot" | "gv") => Ok(Graph::to_dot),
        Some("svg") => Ok(Graph::to_svg),
        Some("html" | "htm") => Ok(Graph::to_html),
        _ => {
            let cause = "the extension chooses the format: use `.dot`, `.svg` or `.html`";
            Err(Error::new(cause).in_file(path))
        }
    }
}
