//! `ownlog graph`.

use ownlog::{Error, Graph, GraphOptions, Loader, Result, Severity};

use crate::console::{Console, finish_writes_on_signals};
use crate::single::find_body;
use crate::{Status, arguments};

pub fn run(arguments: &arguments::Graph, console: &mut Console) -> Result<Status> {
    let extension = arguments.output.as_ref().map(|path| {
        (
            path,
            path.extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase(),
        )
    });
    let render: fn(&Graph) -> String = match extension
        .as_ref()
        .map(|(path, extension)| (path, extension.as_str()))
    {
        None | Some((_, "dot" | "gv")) => Graph::to_dot,
        Some((_, "svg")) => Graph::to_svg,
        Some((_, "html" | "htm")) => Graph::to_html,
        Some((path, _)) => {
            return Err(Error::new(
                "the extension chooses the format: use `.dot`, `.svg` or `.html`",
            )
            .in_file(path));
        }
    };
    let rules = arguments.rules.load(console)?;
    let has_errors =
        |body: &ownlog::Body| Ok(rules.analyse(body.clone())?.count_marked(Severity::Error)? > 0);
    let (title, body) = find_body(&arguments.single, Loader::new(&rules), console, has_errors)?;
    let options = GraphOptions {
        title,
        around: arguments.around.clone(),
    };
    let text = render(
        &rules
            .analyse(body)?
            .graph(&options)
            .map_err(|error| error.in_body(&options.title))?,
    );
    match &arguments.output {
        Some(path) => finish_writes_on_signals().and_then(|()| ownlog::write_file(path, [text]))?,
        None => console.print(text),
    }
    Ok(Status::Clean)
}
