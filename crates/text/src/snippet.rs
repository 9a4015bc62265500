//! Messages with marked source lines, in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use itertools::Itertools;

use crate::source::Location;
use crate::words::printable;

/// Marks that lie further apart than this many lines get an excerpt each, so that the renderer
/// never scans the text between them.
const NEARBY_LINES: usize = 200;

/// A marked span.
pub struct Marker<'a> {
    pub location: &'a Location,
    pub text: &'a str,
    pub primary: bool,
}

/// How a message is headed.
pub struct Style<'a> {
    pub level: Level<'a>,
    pub kind: Option<&'a str>,
    /// What to point at where there is no source.
    pub origin: Option<&'a str>,
    pub colour: bool,
}

pub fn render<'a>(
    style: Style<'a>,
    title: &'a str,
    markers: &'a [Marker<'a>],
    notes: Vec<(Level<'a>, String)>,
) -> String {
    let mut title = style.level.primary_title(title);
    if let Some(kind) = style.kind {
        title = title.id(kind);
    }
    let mut clusters: Vec<Vec<&Marker<'_>>> = Vec::new();
    for marker in markers {
        let near = |other: &Marker<'_>| {
            other.location.file() == marker.location.file()
                && other.location.line().abs_diff(marker.location.line()) <= NEARBY_LINES
        };
        match clusters.iter_mut().find(|cluster| near(cluster[0])) {
            Some(cluster) => cluster.push(marker),
            None => clusters.push(vec![marker]),
        }
    }
    let excerpts = clusters.iter().map(|cluster| {
        let source = &cluster[0].location.source;
        let offsets = cluster
            .iter()
            .flat_map(|marker| [marker.location.span.start, marker.location.span.end]);
        let (first, last) = offsets
            .map(|offset| source.line_of(offset))
            .minmax()
            .into_option()
            .unwrap_or((1, 1));
        let start = source.line(first).unwrap_or_default().start as usize;
        let end = source.line(last).unwrap_or_default().end as usize;
        let annotations = cluster.iter().map(|marker| {
            let kind = if marker.primary {
                AnnotationKind::Primary
            } else {
                AnnotationKind::Context
            };
            let within = |offset: u32| (offset as usize).clamp(start, end) - start;
            let span = marker.location.span;
            kind.span(within(span.start)..within(span.end))
                .label((!marker.text.is_empty()).then_some(marker.text))
        });
        Snippet::source(&source.text()[start..end])
            .line_start(first)
            .path(source.name())
            .annotations(annotations)
    });
    // The renderer passes the text of a note through, and names come from the user.
    let notes = notes
        .into_iter()
        .map(|(level, text)| level.message(printable(&text).into_owned()));
    let group = Group::with_title(title)
        .elements(style.origin.map(|origin| Origin::path(printable(origin))))
        .elements(excerpts)
        .elements(notes);
    let renderer = if style.colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[group])
}
