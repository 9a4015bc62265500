//! Reads a file of any size through one small buffer, in pieces that end with a line.

use std::cell::Cell;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use memchr::{memchr, memchr_iter, memrchr};
use ownlog_text::{Error, Result};

use crate::limits::FACT_LINE_BYTES;

/// Small enough to stay in the cache between the read and the parse.
const READ_BYTES: usize = 1 << 17;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

thread_local! {
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Calls `parse` with each piece. It counts the lines that it has started, and a failure is blamed
/// on the last of them. The byte-order mark is dropped, and the last line gets its newline.
pub fn each_piece(
    path: &Path,
    mut parse: impl FnMut(&[u8], &mut usize) -> Result<()>,
) -> Result<()> {
    let failed = |error| Error::io(path, &error);
    let mut file = File::open(path).map_err(failed)?;
    let mut buffer = BUFFER.take();
    let mut filled = 0;
    let mut line = 0;
    loop {
        if buffer.len() < filled + READ_BYTES {
            buffer.resize(filled + READ_BYTES, 0);
        }
        let room = &mut buffer[filled..filled + READ_BYTES];
        let count = file.read(room).map_err(failed)?;
        filled += count;
        if count == 0 && filled > 0 {
            buffer[filled] = b'\n';
            filled += 1;
        }
        check_first_line(&buffer[..filled]).map_err(|error| error.on_line(path, line + 1))?;
        if let Some(last) = memrchr(b'\n', &buffer[..filled]) {
            let mut piece = &buffer[..=last];
            if line == 0 && piece.starts_with(BYTE_ORDER_MARK.as_bytes()) {
                piece = &piece[BYTE_ORDER_MARK.len()..];
            }
            parse(piece, &mut line).map_err(|error| error.on_line(path, line))?;
            buffer.copy_within(last + 1..filled, 0);
            filled -= last + 1;
        }
        if count == 0 {
            BUFFER.set(buffer);
            return Ok(());
        }
    }
}

/// Only the first line in the buffer can be longer than one read.
fn check_first_line(text: &[u8]) -> Result<()> {
    let length = memchr(b'\n', text).unwrap_or(text.len());
    if length <= FACT_LINE_BYTES {
        return Ok(());
    }
    if text[..FACT_LINE_BYTES].contains(&b'\r') {
        return Err(lone_carriage_return());
    }
    let message = format!("this line is over the limit of {FACT_LINE_BYTES} bytes");
    Err(Error::new(message))
}

/// Calls `parse` with each line, without its line ending, and the line's number.
pub fn each_line(path: &Path, mut parse: impl FnMut(&str, usize) -> Result<()>) -> Result<()> {
    each_piece(path, |piece, line| {
        let mut start = 0;
        for end in memchr_iter(b'\n', piece) {
            *line += 1;
            let text = str::from_utf8(&piece[start..end]).map_err(|_| Error::not_utf8())?;
            parse(text.strip_suffix('\r').unwrap_or(text), *line)?;
            start = end + 1;
        }
        Ok(())
    })
}

/// The error for a line that is several, if a CR alone is taken to end one.
pub fn lone_carriage_return() -> Error {
    Error::new("a lone CR (carriage return) does not end a line")
        .help("save the file with LF or CRLF line endings")
}
