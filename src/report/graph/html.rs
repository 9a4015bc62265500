//! A graph as one page that needs no other file. The user's text is only ever the content of an
//! element: the script sees nothing but numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use itertools::Itertools;

use super::svg::data;
use super::{Graph, escape, style};

/// The lines shown on each side of a statement that is drawn.
const CONTEXT_LINES: usize = 6;
/// The characters shown of one line, and the places that get a button.
const LINE_CHARS: usize = 200;
const PLACES: usize = 300;

impl Graph {
    /// A page with the graph beside the source. Choosing a place or a finding lights up its live range,
    /// and the path from the consume to the use.
    pub fn to_html(&self) -> String {
        let mut menu: String = self
            .remarks
            .iter()
            .map(|remark| format!("<p>{}</p>\n", escape(remark)))
            .collect();
        menu += if self.findings.is_empty() {
            "<h2>No findings</h2>\n"
        } else {
            "<h2>Findings</h2>\n"
        };
        for (index, finding) in self.findings.iter().enumerate() {
            let ((word, colour), data) = (
                style(finding.severity),
                data(&finding.places, &BTreeSet::from([index])),
            );
            let _ = writeln!(
                menu,
                r#"<button class="finding" aria-pressed="false" {data}><b style="color:{colour}">{word}</b> {} <small>{}</small></button>"#,
                escape(&finding.message),
                escape(&finding.point)
            );
        }
        menu += if self.places.is_empty() {
            ""
        } else {
            "<h2>Live ranges</h2>\n"
        };
        // A finding's places are never the ones that are left out.
        let explains = |index: usize| {
            self.findings
                .iter()
                .any(|finding| finding.places.contains(&index))
        };
        for (index, place) in self
            .places
            .iter()
            .enumerate()
            .filter(|&(index, _)| index < PLACES || explains(index))
        {
            let _ = writeln!(
                menu,
                r#"<button class="place" aria-pressed="false" {}>{}</button>"#,
                data(&BTreeSet::from([index]), &BTreeSet::new()),
                escape(place)
            );
        }
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>\n{}</style>\n\
             <nav>\n<h1>{title}</h1>\n{menu}</nav>\n<main>\n{}</main>\n{}<script>\n{}</script>\n</html>\n",
            include_str!("page.css"),
            self.draw(&[]),
            self.source(),
            include_str!("page.js"),
            title = escape(&self.title),
        )
    }

    /// The lines around the statements that are drawn, each lit up with them.
    fn source(&self) -> String {
        let mut out = String::new();
        let rows = self
            .nodes
            .iter()
            .flat_map(|node| &node.rows)
            .filter_map(|row| Some((row.location.as_ref()?, row)));
        for (file, rows) in rows
            .into_group_map_by(|(at, _)| at.file())
            .into_iter()
            .sorted_by_key(|&(file, _)| file)
        {
            let mut lines: BTreeMap<usize, [BTreeSet<usize>; 2]> = BTreeMap::new();
            for (at, row) in &rows {
                let [live, on_path] = lines.entry(at.line()).or_default();
                live.extend(&row.live);
                on_path.extend(&row.on_path);
                for line in at.line().saturating_sub(CONTEXT_LINES)..=at.line() + CONTEXT_LINES {
                    lines.entry(line).or_default();
                }
            }
            let _ = writeln!(out, "<h2>{}</h2>", escape(file));
            let (source, mut next) = (&rows[0].0.source, 1);
            for (number, [live, on_path], span) in lines
                .iter()
                .filter_map(|(&number, sets)| Some((number, sets, source.line(number)?)))
            {
                out += if std::mem::replace(&mut next, number + 1) < number {
                    "<div><i>…</i></div>\n"
                } else {
                    ""
                };
                let text: String = source.text()[span.range()]
                    .chars()
                    .take(LINE_CHARS)
                    .collect();
                let _ = writeln!(
                    out,
                    "<div {}><i>{number}</i>{}</div>",
                    data(live, on_path),
                    escape(&text.replace('\t', "    "))
                );
            }
        }
        if out.is_empty() {
            out
        } else {
            format!("<aside>\n{out}</aside>\n")
        }
    }
}
