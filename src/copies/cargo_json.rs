//! A report in the form of `cargo check --message-format=json`, which editors read.

use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package, Target};
use ownlog_text::{Error, Location, Result};
use serde_json::{Value, json};

use super::disk::Disk;
use super::finding::{Edit, end_of};
use super::formats::push_line;
use super::report::CopyReport;
use crate::diagnose::{Diagnostic, severity_word};
use crate::files::paths::real_path;
use crate::front::discover::{Input, InputKind};
use crate::front::rust::{RustcErrors, metadata_of};
use crate::report::render_diagnostics;

impl CopyReport {
    /// A `compiler-message` for each failure, error and finding, and then `build-finished`. As with
    /// cargo, the files of a package are relative to its workspace. `has_all_inputs` is whether
    /// every input that was asked for has come into the report.
    pub fn to_cargo_json(&self, has_all_inputs: bool) -> Result<Vec<u8>> {
        let mut writers: Vec<_> = self.inputs.iter().map(|it| Writer::of(&it.input)).collect();
        let mut out = Vec::new();
        for (input, writer) in self.inputs.iter().zip(&mut writers) {
            for failure in &input.failures {
                for message in writer.failure(failure) {
                    push_line(&mut out, &writer.envelope(message))?;
                }
            }
        }
        let mut add = |body: usize, diagnostic: &Diagnostic, fix: Option<&[Edit]>| {
            let body = &self.bodies[body];
            let writer = &mut writers[body.input];
            let message = writer.message(diagnostic, fix, &body.judged.label);
            push_line(&mut out, &writer.envelope(message))
        };
        for (index, body) in self.bodies.iter().enumerate() {
            for error in &body.judged.errors {
                add(index, error, None)?;
            }
        }
        for finding in &self.findings {
            add(finding.body, &finding.diagnostic, finding.fix.as_deref())?;
        }
        let success = has_all_inputs && self.compiles();
        let finished = json!({ "reason": "build-finished", "success": success });
        push_line(&mut out, &finished)?;
        Ok(out)
    }
}

/// Makes the messages about one input.
struct Writer<'i> {
    input: &'i Input,
    /// Only for a package that cargo can read.
    metadata: Option<Metadata>,
    /// The real path of its workspace.
    root: Option<PathBuf>,
    disk: Disk,
}

impl<'i> Writer<'i> {
    fn of(input: &'i Input) -> Self {
        let metadata = match input.kind {
            InputKind::Package => metadata_of(&input.path).ok(),
            _ => None,
        };
        let root = |metadata: &Metadata| real_path(metadata.workspace_root.as_std_path());
        Self {
            input,
            root: metadata.as_ref().map(root),
            metadata,
            disk: Disk::default(),
        }
    }

    /// Says which package and target `message` is about, by the file of its first span.
    fn envelope(&self, message: Value) -> Value {
        let file = Path::new(
            message["spans"][0]["file_name"]
                .as_str()
                .unwrap_or_default(),
        );
        let found = self.metadata.as_ref().and_then(|it| target_of(file, it));
        let (package_id, manifest_path, target) = match found {
            Some((package, target)) => (
                package.id.to_string(),
                package.manifest_path.to_string(),
                json!(target),
            ),
            None => self.loose_target(),
        };
        json!({
            "reason": "compiler-message",
            "package_id": package_id,
            "manifest_path": manifest_path,
            "target": target,
            "message": message,
        })
    }

    /// What stands in for the package, the manifest and the target of an input that has none.
    fn loose_target(&self) -> (String, String, Value) {
        let path = real_path(&self.input.path);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let shown = path.to_string_lossy();
        let target = json!({
            "kind": ["lib"], "crate_types": ["lib"], "name": name, "src_path": shown,
            "edition": "2021", "doc": false, "doctest": false, "test": false,
        });
        let package_id = format!("path+file://{shown}#0.0.0");
        (package_id, shown.into_owned(), target)
    }

    fn failure(&mut self, failure: &Error) -> Vec<Value> {
        let mut messages = Vec::new();
        for problem in failure.problems() {
            if let Some(RustcErrors(errors)) = problem.detail() {
                messages.extend(errors.iter().map(|error| json!(error)));
                continue;
            }
            let span = problem.location().map(|location| self.span(location, true));
            let mut message = plain("error", &problem.title(), span.into_iter().collect());
            message["rendered"] = json!(problem.render_error(false) + "\n");
            messages.push(message);
        }
        messages
    }

    fn message(&mut self, diagnostic: &Diagnostic, fix: Option<&[Edit]>, body: &str) -> Value {
        let mut spans = Vec::new();
        for label in &diagnostic.labels {
            if let Some(location) = &label.location {
                let mut span = self.span(location, spans.is_empty());
                span["label"] = json!(label.text);
                spans.push(span);
            }
        }
        let mut advice = diagnostic.help.iter();
        let mut children = Vec::new();
        if let Some(edits) = fix {
            let help = advice.next().map_or("remove the copy", String::as_str);
            let spans = edits.iter().map(|edit| self.suggestion(edit)).collect();
            children.push(plain("help", help, spans));
        }
        children.extend(advice.map(|help| plain("help", help, Vec::new())));
        let level = severity_word(diagnostic.severity);
        let mut message = plain(level, &diagnostic.message, spans);
        message["code"] = json!({ "code": diagnostic.kind, "explanation": null });
        message["children"] = json!(children);
        let alone = std::slice::from_ref(diagnostic);
        message["rendered"] = json!(render_diagnostics(alone, body, false));
        message
    }

    fn suggestion(&mut self, edit: &Edit) -> Value {
        let mut span = self.span(&edit.location, true);
        span["suggested_replacement"] = json!(edit.replacement);
        span["suggestion_applicability"] = json!("MachineApplicable");
        span
    }

    fn span(&mut self, location: &Location, is_primary: bool) -> Value {
        let bytes = self.disk.bytes_of(location);
        let (line_start, column_start) = location.line_and_column();
        let (line_end, column_end) = end_of(location);
        let mut text = Vec::new();
        for number in line_start..=line_end {
            let Some(line) = location.source.line(number) else {
                continue;
            };
            let line = &location.source.text()[line.range()];
            let past_line = line.chars().count() + 1;
            text.push(json!({
                "text": line,
                "highlight_start": if number == line_start { column_start } else { 1 },
                "highlight_end": if number == line_end { column_end } else { past_line },
            }));
        }
        json!({
            "file_name": self.file_name(location.file()),
            "byte_start": bytes.start, "byte_end": bytes.end,
            "line_start": line_start, "line_end": line_end,
            "column_start": column_start, "column_end": column_end,
            "is_primary": is_primary, "text": text, "label": null,
            "suggested_replacement": null, "suggestion_applicability": null, "expansion": null,
        })
    }

    fn file_name(&mut self, name: &str) -> String {
        let file = self.disk.file(name);
        let Some(root) = self.root.as_ref().filter(|_| file.is_regular) else {
            return name.to_owned();
        };
        let path = &file.real_path;
        let within = path.strip_prefix(root).unwrap_or(path);
        within.to_string_lossy().into_owned()
    }
}

/// A diagnostic with no code, children or rendering.
fn plain(level: &str, message: &str, spans: Vec<Value>) -> Value {
    json!({
        "$message_type": "diagnostic", "message": message, "code": null, "level": level,
        "spans": spans, "children": [], "rendered": null,
    })
}

/// The target whose main file is nearest to `file`. Of several, the first.
fn target_of<'m>(file: &Path, metadata: &'m Metadata) -> Option<(&'m Package, &'m Target)> {
    let file = metadata.workspace_root.as_std_path().join(file);
    let packages = metadata.packages.iter();
    let targets = packages.flat_map(|package| package.targets.iter().map(move |it| (package, it)));
    targets.min_by_key(|(_, target)| {
        let pairs = target.src_path.as_std_path().iter().zip(&file);
        std::cmp::Reverse(pairs.take_while(|(one, other)| one == other).count())
    })
}
