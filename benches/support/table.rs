//! Markdown tables, and the formats of their figures.

use std::fmt;

/// The first column holds names and is aligned left. The others hold figures.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: &[&str]) -> Table {
        let headings = headings.iter().map(ToString::to_string).collect();
        Table {
            rows: vec![headings],
        }
    }

    pub fn push(&mut self, cells: Vec<String>) {
        assert_eq!(cells.len(), self.rows[0].len(), "one cell for each heading");
        self.rows.push(cells);
    }

    /// Adds a row that has only a name and its last cells.
    pub fn push_total(&mut self, name: &str, figures: &[String]) {
        let mut cells = vec![String::new(); self.rows[0].len() - figures.len()];
        cells[0] = name.to_owned();
        cells.extend_from_slice(figures);
        self.push(cells);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            let lengths = self.rows.iter().map(|row| row[column].chars().count());
            lengths.fold(3, usize::max)
        };
        let widths: Vec<_> = (0..self.rows[0].len()).map(width).collect();
        let mut rule: Vec<_> = widths.iter().map(|w| "-".repeat(w - 1) + ":").collect();
        rule[0] = "-".repeat(widths[0]);

        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            write!(f, "| {:<1$} |", row[0], widths[0])?;
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                write!(f, " {cell:>width$} |")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

pub fn seconds(seconds: f64) -> String {
    format!("{seconds:.0$}", if seconds < 0.1 { 4 } else { 3 })
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / 1e6)
}

pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.1}×")
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
