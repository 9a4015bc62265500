//! Reads a file of any size through one small buffer, in pieces that end with a line.

use std::cell::Cell;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::limits;
use crate::text::{Error, Result};

/// Small enough to stay in the cache between the read and the parse.
const READ_BYTES: usize = 1 << 17;

thread_local! {
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Calls `parse` with each piece. It counts the lines that it has started, and a failure is blamed on
/// the last of them. The byte-order mark is dropped, and the last line gets its newline.
pub fn read_lines(
    path: &Path,
    mut parse: impl FnMut(&[u8], &mut usize) -> Result<()>,
) -> Result<()> {
    let mut file = File::open(path).map_err(|error| Error::io(path, &error))?;
    let mut buffer = BUFFER.take();
    let (mut filled, mut line) = (0, 0);
    loop {
        buffer.resize(buffer.len().max(filled + READ_BYTES), 0);
        let count = file
            .read(&mut buffer[filled..filled + READ_BYTES])
            .map_err(|error| Error::io(path, &error))?;
        filled += count;
        if count == 0 && filled > 0 {
            buffer[filled] = b'\n';
            filled += 1;
        }
        // Only the first line can be longer than one read.
        if memchr::memchr(b'\n', &buffer[..filled]).unwrap_or(filled) > limits::FACT_LINE_BYTES {
            return Err(Error::new(format!(
                "this line is over the limit of {} bytes",
                limits::FACT_LINE_BYTES
            ))
            .on_line(path, line + 1));
        }
        if let Some(last) = memchr::memrchr(b'\n', &buffer[..filled]) {
            let piece = &buffer[..=last];
            let piece = piece
                .strip_prefix("\u{feff}".as_bytes())
                .filter(|_| line == 0)
                .unwrap_or(piece);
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

/// Calls `parse` with each line, without its line ending, and the line's number.
pub fn each_line(path: &Path, mut parse: impl FnMut(&[u8], usize) -> Result<()>) -> Result<()> {
    read_lines(path, |piece, line| {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', piece) {
            *line += 1;
            let text = &piece[std::mem::replace(&mut start, end + 1)..end];
            parse(text.strip_suffix(b"\r").unwrap_or(text), *line)?;
        }
        Ok(())
    })
}
