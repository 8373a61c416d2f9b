//! Runs a regular expression on a lazy DFA. Only "does it match?" is ever asked, so the other
//! engines of a full regex library would add nothing but build time.

use std::fmt::{self, Debug};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{NFA, WhichCaptures};
use regex_automata::util::alphabet::ByteClasses;
use regex_automata::util::pool::Pool;

const MAX_COMPILED_BYTES: usize = 2 << 20;
/// Any text can grow a cache to megabytes, which a schema of many patterns cannot afford to keep.
const KEPT_CACHE_BYTES: usize = 64 << 10;

type NewCache = Box<dyn Fn() -> Cache + Send + Sync + UnwindSafe + RefUnwindSafe>;

pub(crate) struct Matcher {
    dfa: DFA,
    caches: Pool<Cache, NewCache>,
    table: OnceLock<Option<Table>>,
}

impl Matcher {
    /// `source` is in the syntax of Rust's regex crates, and must not match inside a character.
    /// The bytes that compiling it takes are added to `spent`.
    pub(crate) fn new(source: &str, spent: &mut usize) -> Result<Self, &'static str> {
        const TOO_LARGE: &str = "the pattern is too large; lower its counts or use a length limit";
        let config = NFA::config()
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(MAX_COMPILED_BYTES));
        let nfa = NFA::compiler().configure(config).build(source);
        *spent +=
            2 * size_of::<Self>() + nfa.as_ref().map_or(MAX_COMPILED_BYTES, NFA::memory_usage);
        let nfa = nfa.map_err(|error| match error.size_limit() {
            Some(_) => TOO_LARGE,
            None => "the pattern names an unknown Unicode class",
        })?;
        let config = DFA::config().skip_cache_capacity_check(true);
        let dfa = DFA::builder()
            .configure(config)
            .build_from_nfa(nfa)
            .map_err(|_| TOO_LARGE)?;
        let for_caches = dfa.clone();
        Ok(Self {
            dfa,
            caches: Pool::new(Box::new(move || for_caches.create_cache())),
            table: OnceLock::new(),
        })
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        let Self { dfa, caches, table } = self;
        if let Some(table) = table.get_or_init(|| Table::of(dfa)) {
            return table.is_match(dfa.byte_classes(), text);
        }
        let mut cache = caches.get();
        let found = dfa.try_search_fwd(&mut cache, &Input::new(text).earliest(true));
        if cache.memory_usage() > KEPT_CACHE_BYTES + 2 * dfa.get_nfa().memory_usage() {
            *cache = dfa.create_cache();
        }
        // It fails only at a quit byte or after a set number of cache resets, and has neither.
        found.is_ok_and(|found| found.is_some())
    }
}

impl Debug for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matcher").finish_non_exhaustive()
    }
}

/// All the moves of a small DFA, which most patterns are. It needs no cache, so threads share it freely.
struct Table {
    /// A row for each state and a column for each class of bytes. Each cell is where the next row starts.
    moves: Vec<u16>,
}

impl Table {
    const MAX_CELLS: usize = 2048;

    fn of(dfa: &DFA) -> Option<Self> {
        let (cache, classes) = (&mut dfa.create_cache(), dfa.byte_classes());
        let width = classes.alphabet_len();
        let (mut states, mut moves) = (
            vec![dfa.start_state_forward(cache, &Input::new("")).ok()?],
            Vec::new(),
        );
        while let Some(&state) = states.get(moves.len() / width) {
            for class in classes.representatives(..) {
                let next = match class.as_u8() {
                    // A match stands, whatever follows.
                    _ if state.is_match() => state,
                    Some(byte) => dfa.next_state(cache, state, byte).ok()?,
                    None => dfa.next_eoi_state(cache, state).ok()?,
                };
                if moves.len() == Self::MAX_CELLS || cache.clear_count() > 0 {
                    return None;
                }
                // The last column is the verdict for a text that ends here.
                let cell = if class.is_eoi() {
                    usize::from(next.is_match())
                } else {
                    let row = states
                        .iter()
                        .position(|&known| known == next)
                        .unwrap_or(states.len());
                    states.extend((row == states.len()).then_some(next));
                    row * width
                };
                moves.push(u16::try_from(cell).ok()?);
            }
        }
        Some(Self { moves })
    }

    fn is_match(&self, classes: &ByteClasses, text: &str) -> bool {
        let step =
            |row: usize, byte: u8| usize::from(self.moves[row + usize::from(classes.get(byte))]);
        self.moves[text.bytes().fold(0, step) + classes.eoi().as_usize()] == 1
    }
}
