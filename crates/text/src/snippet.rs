//! Messages with marked source lines, in the style of rustc.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::source::Location;
use crate::words::printable;

/// Marks that lie further apart than this many lines get an excerpt each, so that the renderer
/// never scans the text between them.
const NEARBY_LINES: usize = 200;

/// A marked span.
pub struct Marker<'a> {
    /// What is marked.
    pub location: &'a Location,
    /// What is said of it, which may be nothing.
    pub text: &'a str,
    /// Whether it is what the message is about, and not only context.
    pub primary: bool,
}

/// How a message is headed.
pub struct Style<'a> {
    /// Such as error or warning.
    pub level: Level<'a>,
    /// The name in brackets after the level.
    pub kind: Option<&'a str>,
    /// What to point at where there is no source.
    pub origin: Option<&'a str>,
    /// Whether to write the escape codes of a terminal.
    pub colour: bool,
}

/// A message with an excerpt for each group of `markers`, and then its `notes`.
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
    // The renderer passes the text of a note through, and names come from the user.
    let textless = markers.iter().filter(|marker| !marker.location.has_text());
    let notes = textless
        .enumerate()
        .filter_map(|(index, marker)| as_note(marker, index == 0 && marker.primary))
        .chain(notes)
        .map(|(level, text)| level.message(printable(&text).into_owned()));
    let group = Group::with_title(title)
        .elements(style.origin.map(|origin| Origin::path(printable(origin))))
        .elements(markers.first().and_then(as_origin))
        .elements(clusters(markers).iter().map(|cluster| excerpt(cluster)))
        .elements(notes);
    let renderer = if style.colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[group])
}

/// Where the first marker is, if no excerpt will say so.
fn as_origin<'a>(marker: &Marker<'a>) -> Option<Origin<'a>> {
    let location = marker.location;
    let (line, column) = location.line_and_column();
    let origin = Origin::path(printable(location.file()));
    (!location.has_text()).then(|| origin.line(line).char_column(column))
}

/// What is said of a marker that has no text to mark, unless the origin has said it all.
fn as_note<'a>(marker: &Marker<'_>, is_origin: bool) -> Option<(Level<'a>, String)> {
    let note = match marker.text {
        "" if is_origin => return None,
        "" => marker.location.to_string(),
        text => format!("{}: {text}", marker.location),
    };
    Some((Level::NOTE.no_name(), note))
}

/// Groups the markers that are near enough to share an excerpt.
fn clusters<'a>(markers: &'a [Marker<'a>]) -> Vec<Vec<&'a Marker<'a>>> {
    let mut clusters: Vec<Vec<&Marker<'_>>> = Vec::new();
    for marker in markers.iter().filter(|marker| marker.location.has_text()) {
        let is_near = |other: &Marker<'_>| {
            other.location.file() == marker.location.file()
                && other.location.line().abs_diff(marker.location.line()) <= NEARBY_LINES
        };
        match clusters.iter_mut().find(|cluster| is_near(cluster[0])) {
            Some(cluster) => cluster.push(marker),
            None => clusters.push(vec![marker]),
        }
    }
    clusters
}

/// The lines from the first marker of a cluster to its last, with their marks.
fn excerpt<'a>(cluster: &[&'a Marker<'a>]) -> Snippet<'a, Annotation<'a>> {
    let source = &cluster[0].location.source;
    let mut covered = cluster[0].location.span;
    for marker in cluster {
        covered.start = covered.start.min(marker.location.span.start);
        covered.end = covered.end.max(marker.location.span.end);
    }
    let first = source.line_of(covered.start);
    let last = source.line_of(covered.end.max(covered.start));
    let start = source.line(first).unwrap_or_default().start as usize;
    let end = source.line(last).unwrap_or_default().end as usize;
    let within = |offset: u32| (offset as usize).clamp(start, end) - start;

    let mut snippet = Snippet::source(&source.text()[start..end])
        .line_start(first)
        .path(source.name());
    for marker in cluster {
        let kind = if marker.primary {
            AnnotationKind::Primary
        } else {
            AnnotationKind::Context
        };
        let span = marker.location.span;
        let label = Some(marker.text).filter(|text| !text.is_empty());
        snippet = snippet.annotation(kind.span(within(span.start)..within(span.end)).label(label));
    }
    snippet
}
