//! Runs a regular expression on a lazy DFA. Only "does it match?" is ever asked, so the other
//! engines of a full regex library would add nothing but build time.

use std::fmt::{self, Debug};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{NFA, WhichCaptures};
use regex_automata::util::pool::Pool;

use crate::table::Table;

const MAX_COMPILED_BYTES: usize = 2 << 20;
/// Any text can grow a cache to megabytes, which a schema of many patterns cannot afford to keep.
const KEPT_CACHE_BYTES: usize = 64 << 10;

type NewCache = Box<dyn Fn() -> Cache + Send + Sync + UnwindSafe + RefUnwindSafe>;

pub(crate) struct Matcher {
    dfa: DFA,
    /// A search needs a cache to itself, and building one for each search would be slow.
    caches: Pool<Cache, NewCache>,
    /// Built on first use, so that a pattern which is only published does not pay for it.
    /// It holds `None` if the DFA is too large for a table.
    table: OnceLock<Option<Table>>,
}

impl Matcher {
    /// `regex` is in the syntax of Rust's regex crates, and must not match inside a character.
    /// The bytes that compiling it takes are added to `spent`.
    pub(crate) fn new(regex: &str, spent: &mut usize) -> Result<Self, &'static str> {
        const TOO_LARGE: &str = "the pattern is too large; lower its counts or use a length limit";
        let config = NFA::config()
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(MAX_COMPILED_BYTES));
        let nfa = NFA::compiler().configure(config).build(regex);
        let nfa_bytes = match &nfa {
            Ok(nfa) => nfa.memory_usage(),
            // A failure may have used all that it was allowed.
            Err(_) => MAX_COMPILED_BYTES,
        };
        *spent += 2 * size_of::<Self>() + nfa_bytes;
        let nfa = nfa.map_err(|error| match error.size_limit() {
            Some(_) => TOO_LARGE,
            None => "the pattern names an unknown Unicode class",
        })?;
        // A large pattern then gets the smallest cache that works, instead of an error.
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
