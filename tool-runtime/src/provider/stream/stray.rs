//! Keeps the lines of a stream that are no part of any server-sent event.
//!
//! The standard says to pass over them. But Gemini sends a late error as bare JSON, and some builds of
//! llama.cpp send one on a line that starts with `error:`.

/// Enough for any error, and for the start of any line.
const MAX_BYTES: usize = 16 << 10;
const KNOWN_STARTS: [&str; 5] = ["data", "event", "id", "retry", ":"];

#[derive(Default)]
pub(super) struct StrayLines {
    /// The start of the present line.
    line: Vec<u8>,
    text: String,
}

impl StrayLines {
    pub(super) fn watch(&mut self, bytes: &[u8]) {
        let is_a_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        for piece in bytes.split_inclusive(is_a_break) {
            let room = MAX_BYTES - self.line.len();
            self.line.extend_from_slice(&piece[..piece.len().min(room)]);
            if piece.last().is_some_and(is_a_break) {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        let line = String::from_utf8_lossy(&self.line);
        let line = line.trim_start_matches('\u{feff}').trim();
        let is_known = KNOWN_STARTS.iter().any(|start| line.starts_with(start));
        if !is_known && self.text.len() < MAX_BYTES {
            self.text += line;
        }
        self.line.clear();
    }

    /// What the stray lines say, if they speak of an error.
    pub(super) fn error(&self) -> Option<&str> {
        self.text
            .contains("error")
            .then(|| self.text.trim_start_matches("error:"))
    }
}
