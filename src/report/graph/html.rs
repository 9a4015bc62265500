//! A graph as one page that needs no other file. The user's text is only ever the content of an
//! element: the script sees nothing but numbers.

use std::collections::{BTreeMap, BTreeSet};

use ownlog_text::Source;

use super::picture::{Graph, Lights, RangeId};
use super::svg;
use super::text::{colour, escape};
use crate::diagnose::severity_word;

const STYLES: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// The lines shown on each side of a statement that is drawn.
const CONTEXT_LINES: usize = 6;
/// The characters shown of one line.
const LINE_CHARS: usize = 200;
/// The live ranges that get a button, beside those of findings.
const RANGES: usize = 300;

impl Graph {
    /// A page with the graph beside the source. Choosing a place or a finding lights up its live
    /// range, and the path from the consume to the use.
    pub fn to_html(&self) -> String {
        let title = escape(&self.title);
        let mut menu = String::new();
        for remark in &self.remarks {
            menu += &format!("<p>{}</p>\n", escape(remark));
        }
        menu += &finding_buttons(self);
        menu += &range_buttons(self);
        let picture = svg::draw(self, Vec::new());
        let source = source_pane(self);
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<style>
{STYLES}</style>
<nav>
<h1>{title}</h1>
{menu}</nav>
<main>
{picture}</main>
{source}<script>
{SCRIPT}</script>
</html>
"#
        )
    }
}

fn finding_buttons(graph: &Graph) -> String {
    if graph.findings.is_empty() {
        return "<h2>No findings</h2>\n".to_owned();
    }
    let mut out = String::from("<h2>Findings</h2>\n");
    for (id, finding) in graph.findings.iter_enumerated() {
        let lights = Lights {
            live: finding.ranges.clone(),
            on_path: BTreeSet::from([id]),
        };
        let content = format!(
            r#"<b style="color:{}">{}</b> {} <small>{}</small>"#,
            colour(finding.severity),
            severity_word(finding.severity),
            escape(&finding.message),
            escape(&finding.point)
        );
        out += &button("finding", &lights, &content);
    }
    out
}

fn range_buttons(graph: &Graph) -> String {
    if graph.ranges.is_empty() {
        return String::new();
    }
    let mut offered: BTreeSet<RangeId> = graph.ranges.indices().take(RANGES).collect();
    for finding in &graph.findings {
        offered.extend(&finding.ranges);
    }
    let mut out = String::from("<h2>Live ranges</h2>\n");
    for range in offered {
        let lights = Lights {
            live: BTreeSet::from([range]),
            on_path: BTreeSet::new(),
        };
        out += &button("place", &lights, &escape(&graph.ranges[range]));
    }
    out
}

fn button(class: &str, lights: &Lights, content: &str) -> String {
    let lights = lights.attributes();
    format!("<button class=\"{class}\" aria-pressed=\"false\" {lights}>{content}</button>\n")
}

/// The lines of one file that are shown, by their numbers.
struct Excerpt<'g> {
    source: &'g Source,
    lines: BTreeMap<usize, Lights>,
}

/// The lines around the statements that are drawn, each lit up with them.
fn source_pane(graph: &Graph) -> String {
    let mut files: BTreeMap<&str, Excerpt<'_>> = BTreeMap::new();
    for row in graph.nodes.iter().flat_map(|node| &node.rows) {
        let Some(location) = row.location.as_ref().filter(|it| it.has_text()) else {
            continue;
        };
        let excerpt = files.entry(location.file()).or_insert_with(|| Excerpt {
            source: &location.source,
            lines: BTreeMap::new(),
        });
        let line = location.line();
        let lights = excerpt.lines.entry(line).or_default();
        lights.live.extend(&row.lights.live);
        lights.on_path.extend(&row.lights.on_path);
        for context in line.saturating_sub(CONTEXT_LINES)..=line + CONTEXT_LINES {
            excerpt.lines.entry(context).or_default();
        }
    }
    if files.is_empty() {
        return String::new();
    }
    let mut out = String::from("<aside>\n");
    for (file, excerpt) in files {
        out += &format!("<h2>{}</h2>\n{}", escape(file), lines(&excerpt));
    }
    out + "</aside>\n"
}

fn lines(excerpt: &Excerpt<'_>) -> String {
    let mut out = String::new();
    let mut previous = 0;
    for (&number, lights) in &excerpt.lines {
        let Some(span) = excerpt.source.line(number) else {
            continue;
        };
        if number > previous + 1 {
            out += "<div><i>…</i></div>\n";
        }
        previous = number;
        let whole = &excerpt.source.text()[span.range()];
        let text: String = whole.chars().take(LINE_CHARS).collect();
        let text = escape(&text.replace('\t', "    "));
        out += &format!("<div {}><i>{number}</i>{text}</div>\n", lights.attributes());
    }
    out
}
