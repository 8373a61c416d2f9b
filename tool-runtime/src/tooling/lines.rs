//! Reads JSON Lines, so that one bad line spoils no other.
#![cfg(any(feature = "cli", feature = "agent"))]

use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

const MAX_LINE_BYTES: u64 = 32 << 20;

/// A line that is not blank.
pub(crate) struct Line {
    /// It counts from 1, and blank lines count too.
    pub number: usize,
    /// The trimmed text, or why the line cannot be read.
    pub text: Result<String, String>,
    /// It is UTF-8 but for its last character, as an interrupted write may leave it.
    #[cfg_attr(not(feature = "agent"), expect(dead_code))]
    pub ends_in_mid_character: bool,
}

/// Each line of `reader` that is not blank.
pub(crate) fn lines(reader: impl BufRead) -> impl Iterator<Item = io::Result<Line>> {
    let mut lines = LineReader { reader, number: 0 };
    std::iter::from_fn(move || lines.next_line().transpose())
}

struct LineReader<R> {
    reader: R,
    /// The number of the line that was read last.
    number: usize,
}

impl<R: BufRead> LineReader<R> {
    fn next_line(&mut self) -> io::Result<Option<Line>> {
        loop {
            let mut bytes = Vec::new();
            let mut capped = self.reader.by_ref().take(MAX_LINE_BYTES);
            if capped.read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            self.number += 1;

            let is_too_long = bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n");
            let text = if is_too_long {
                // The rest must not be taken for the next line.
                self.reader.skip_until(b'\n')?;
                Err("it is longer than 32 MiB".to_owned())
            } else {
                decode(&bytes)
            };
            let is_blank = text.as_ref().is_ok_and(String::is_empty);
            if !is_blank {
                return Ok(Some(Line {
                    number: self.number,
                    ends_in_mid_character: !is_too_long && ends_in_mid_character(&bytes),
                    text,
                }));
            }
        }
    }
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    match std::str::from_utf8(bytes) {
        // Some editors on Windows start a file with a byte order mark.
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').trim().to_owned()),
        Err(_) => Err("it is not UTF-8; save the file as UTF-8".to_owned()),
    }
}

fn ends_in_mid_character(line: &[u8]) -> bool {
    str::from_utf8(line.trim_ascii_end()).is_err_and(|error| error.error_len().is_none())
}

/// Ends a line that an interruption cut short, so that the next is not joined to it. Both handles
/// are of one file.
pub(crate) fn end_last_line(mut reader: &File, mut writer: &File) -> io::Result<()> {
    // An empty file has no last byte to seek to.
    if reader.seek(SeekFrom::End(-1)).is_err() {
        return Ok(());
    }
    let mut last = [0];
    reader.read_exact(&mut last)?;
    if last != [b'\n'] {
        writer.write_all(b"\n")?;
    }
    Ok(())
}
