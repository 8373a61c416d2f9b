//! Writes a small DFA out as a table, which most patterns fit in.
//!
//! This is only for speed: a table needs no cache, so threads share it without a pool. The
//! benchmark shows it as 7% of decoding small and medium arguments.

use regex_automata::Input;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::DFA;
use regex_automata::util::alphabet::ByteClasses;

const MAX_CELLS: usize = 2048;

/// All the moves of a DFA.
pub(crate) struct Table {
    /// A row for each state and a column for each class of bytes. A cell holds the index at which
    /// the next state's row starts. The last column is 1 if a text that ends there matches.
    cells: Vec<u16>,
}

impl Table {
    /// `None` if the DFA is too large.
    pub(crate) fn of(dfa: &DFA) -> Option<Self> {
        let mut cache = dfa.create_cache();
        let classes = dfa.byte_classes();
        let width = classes.alphabet_len();
        let start = dfa.start_state_forward(&mut cache, &Input::new("")).ok()?;
        let mut states = vec![start];
        let mut cells = Vec::new();
        // Filling a row may find new states, each of which gets a row in its turn.
        let mut row = 0;
        while let Some(&state) = states.get(row) {
            for class in classes.representatives(..) {
                let next = if state.is_match() {
                    // A match stands, whatever follows.
                    state
                } else if let Some(byte) = class.as_u8() {
                    dfa.next_state(&mut cache, state, byte).ok()?
                } else {
                    dfa.next_eoi_state(&mut cache, state).ok()?
                };
                // A cache that was cleared has given the IDs in `states` to other states.
                if cells.len() == MAX_CELLS || cache.clear_count() > 0 {
                    return None;
                }
                let cell = if class.is_eoi() {
                    usize::from(next.is_match())
                } else {
                    find_or_add(&mut states, next) * width
                };
                cells.push(u16::try_from(cell).ok()?);
            }
            row += 1;
        }
        Some(Self { cells })
    }

    /// `classes` must be those of the DFA that the table was made of.
    #[inline]
    pub(crate) fn is_match(&self, classes: &ByteClasses, text: &str) -> bool {
        let mut row_start = 0;
        for byte in text.bytes() {
            let column = usize::from(classes.get(byte));
            row_start = usize::from(self.cells[row_start + column]);
        }
        self.cells[row_start + classes.eoi().as_usize()] == 1
    }
}

/// The row of `state`.
fn find_or_add(states: &mut Vec<LazyStateID>, state: LazyStateID) -> usize {
    if let Some(row) = states.iter().position(|&known| known == state) {
        return row;
    }
    states.push(state);
    states.len() - 1
}
