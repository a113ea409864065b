//! A diagnostic as data, for editors.

use serde_json::{Value, json};

use super::{Diagnostic, Label};
use crate::Sources;

impl Diagnostic {
    /// Lines and columns count from 1, columns in characters, and a label ends before its end.
    /// The location is that of the first label, or null if there is none.
    pub fn to_json(&self, sources: &Sources) -> Value {
        let labels: Vec<_> =
            self.labels.iter().filter_map(|label| label.to_json(sources)).collect();
        let primary = labels.first().unwrap_or(&Value::Null);
        json!({
            "severity": if self.is_error() { "error" } else { "warning" },
            "code": self.full_code(),
            "message": self.message,
            "help": self.help,
            "notes": self.notes,
            "file": primary["file"],
            "line": primary["line"],
            "column": primary["column"],
            "labels": labels,
        })
    }
}

impl Label {
    fn to_json(&self, sources: &Sources) -> Option<Value> {
        let source = sources.get(self.span.source)?;
        let (line, column) = source.line_and_column(self.span.start);
        let (end_line, end_column) = source.line_and_column(self.span.end);
        Some(json!({
            "text": self.text,
            "file": source.name,
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
        }))
    }
}
