//! For the commands that work on one body: finds the one that is meant.

use itertools::Itertools;
use ownlog::{Body, Error, Loader, Result, counted};

use crate::arguments::Single;
use crate::batch::Job;
use crate::console::Console;

/// The bodies that a message names.
const NAMED_BODIES: usize = 8;

/// The only body at the path, or the one that `PATH::name` names, or else the first that is `wanted`.
/// It comes with its label.
pub fn find_body(
    arguments: &Single,
    loader: Loader<'_>,
    console: &mut Console,
    wanted: impl Fn(&Body) -> Result<bool> + Sync,
) -> Result<(String, Body)> {
    let loader = arguments.reading.apply(loader);
    let path = arguments.path.as_path();
    let inputs: Vec<_> = loader.discover(path).into_iter().collect::<Result<_>>()?;
    let (mut labels, mut found) = (Vec::new(), Vec::new());
    for input in &inputs {
        let judged = loader.each_body(input, |body, bodies| {
            let label = Job::new(input, &body, bodies).label;
            let is_meant = input.only.is_some()
                || (bodies == 1 && inputs.len() == 1)
                || wanted(&body).map_err(|error| error.in_body(&label))?;
            Ok((label, is_meant.then_some(body)))
        });
        for result in judged? {
            let (label, body) = result??;
            match body {
                Some(body) => found.push((label, found.is_empty().then_some(body))),
                None => labels.push(label),
            }
        }
    }
    let list = |labels: Vec<&String>| {
        format!(
            "{}{}",
            labels.iter().take(NAMED_BODIES).format(", "),
            if labels.len() > NAMED_BODIES {
                ", …"
            } else {
                ""
            }
        )
    };
    if found.len() > 1 {
        console.remark(&format!(
            "note: this is about {}; it applies as well to {}",
            found[0].0,
            list(found[1..].iter().map(|(label, _)| label).collect())
        ));
    }
    let Some((label, Some(body))) = found.into_iter().next() else {
        let error = Error::new(format!(
            "none of the {} here fits",
            counted(labels.len(), "body")
        ))
        .in_file(path);
        return Err(error.help(format!(
            "name one of them: {}",
            list(labels.iter().collect())
        )));
    };
    body.warnings
        .iter()
        .for_each(|warning| console.warn(warning));
    Ok((label, body))
}
