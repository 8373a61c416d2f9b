//! Reads JSON Lines, so that one bad line spoils no other.
#![cfg(any(feature = "cli", feature = "agent"))]

use std::io::{self, BufRead, Read};

const MAX_LINE_BYTES: u64 = 32 << 20;

/// Each line that is not blank, with its number: its text, or what is wrong with it.
pub(crate) fn lines(
    mut reader: impl BufRead,
) -> impl Iterator<Item = io::Result<(usize, Result<String, String>)>> {
    let mut number = 0;
    let mut next = move || loop {
        let mut bytes = Vec::new();
        if reader
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut bytes)?
            == 0
        {
            return Ok(None);
        }
        number += 1;
        if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
            return Ok(Some((number, Err("it is longer than 32 MiB".to_owned()))));
        }
        match String::from_utf8(bytes)
            .as_deref()
            .map(|text| text.trim_start_matches('\u{feff}').trim())
        {
            Ok("") => {}
            Ok(text) => return Ok(Some((number, Ok(text.to_owned())))),
            Err(_) => {
                return Ok(Some((
                    number,
                    Err("it is not UTF-8; save the file as UTF-8".to_owned()),
                )));
            }
        }
    };
    std::iter::from_fn(move || next().transpose())
}
