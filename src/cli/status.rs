//! The exit status.

#[derive(Clone, Copy)]
pub enum Status {
    Clean = 0,
    /// Errors in the analysed code, or a mismatch.
    Findings = 1,
    BadInput = 2,
}
