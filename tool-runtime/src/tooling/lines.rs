//! Reads JSON Lines, so that one bad line spoils no other, and one JSON array in their place.
#![cfg(any(feature = "cli", feature = "agent"))]

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

use serde_json::value::RawValue;

const MAX_LINE_BYTES: u64 = 32 << 20;

/// A line that is not blank.
pub(crate) struct Line {
    /// It counts from 1, and blank lines count too. An item of an array has that of its first line.
    pub number: usize,
    /// The trimmed text, or why the line cannot be read.
    pub text: Result<String, String>,
    /// It is UTF-8 but for its last character, as an interrupted write may leave it.
    #[cfg_attr(not(feature = "agent"), expect(dead_code))]
    pub ends_in_mid_character: bool,
}

/// Each line of `reader` that is not blank, or each item if all of it is one JSON array.
pub(crate) fn lines(reader: impl BufRead) -> impl Iterator<Item = io::Result<Line>> {
    let mut lines = LineReader { reader, number: 0 };
    let mut read_ahead: Option<VecDeque<Line>> = None;
    std::iter::from_fn(move || {
        let read_ahead = match &mut read_ahead {
            Some(read_ahead) => read_ahead,
            None => match lines.start() {
                Ok(start) => read_ahead.insert(start),
                Err(error) => return Some(Err(error)),
            },
        };
        match read_ahead.pop_front() {
            Some(line) => Some(Ok(line)),
            None => lines.next_line().transpose(),
        }
    })
}

/// The items of the array that `lines` hold together.
fn items(lines: &VecDeque<Line>) -> serde_json::Result<VecDeque<Line>> {
    let mut whole = String::new();
    let mut number = 1;
    for line in lines {
        // The parser's errors then name the file's own lines.
        whole.extend(std::iter::repeat_n('\n', line.number - number));
        whole += line.text.as_deref().unwrap_or("\u{fffd}");
        number = line.number;
    }
    let mut items = VecDeque::new();
    let mut counted_to = 0;
    let mut number = 1;
    for item in serde_json::from_str::<Vec<&RawValue>>(&whole)? {
        let start = item.get().as_ptr().addr() - whole.as_ptr().addr();
        number += whole[counted_to..start].matches('\n').count();
        counted_to = start;
        items.push_back(Line::new(number, Ok(item.get().replace('\n', " "))));
    }
    Ok(items)
}

impl Line {
    fn new(number: usize, text: Result<String, String>) -> Self {
        Self {
            number,
            text,
            ends_in_mid_character: false,
        }
    }
}

struct LineReader<R> {
    reader: R,
    /// The number of the line that was read last.
    number: usize,
}

impl<R: BufRead> LineReader<R> {
    /// The first line. If that opens an array, all of the array's items.
    fn start(&mut self) -> io::Result<VecDeque<Line>> {
        let Some(first) = self.next_line()? else {
            return Ok(VecDeque::new());
        };
        let text = first.text.as_deref().unwrap_or_default();
        let opens_an_array = text.starts_with('[');
        let is_whole = serde_json::from_str::<&RawValue>(text).is_ok();
        let (number, mut bytes) = (first.number, text.len() as u64);
        let mut lines = VecDeque::from([first]);
        if !opens_an_array {
            return Ok(lines);
        }
        while let Some(line) = self.next_line()? {
            bytes += line.text.as_ref().map_or(0, String::len) as u64;
            lines.push_back(line);
            if is_whole {
                // These are JSON Lines, of which the first is no object.
                return Ok(lines);
            }
            if bytes > MAX_LINE_BYTES {
                let message = "the file is an array of more than 32 MiB; put one item on each line";
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
        }
        Ok(items(&lines).unwrap_or_else(|error| {
            let why = format!("it opens a JSON array that is not valid: {error}");
            VecDeque::from([Line::new(number, Err(why))])
        }))
    }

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
