//! Lets a store, which only finds keys, judge a key such as `return.total >= cents`.
//!
//! Each value is a string of symbols, so the values form a tree in which each has a leaf. A lookup
//! sets a mark, its *gauge*, whose aliases are the branches that hold just the values that it
//! allows. A call then asks for each branch that leads to its own value. Each thing that a lookup is
//! about has one gauge, which the newest lookup replaces.

use std::collections::BTreeSet;

use tool_syntax::guard::Operator;

use super::cell::{Cell, Form};
use super::pattern::Key;
use crate::schema::meaning::Rank;
use crate::secret::digests::digest_of;
use crate::util::token::digest;

/// For `!=`, a value's symbols are 40 bits of its digest. Two values that share them count as one,
/// which refuses the call.
const UNORDERED_LENGTH: usize = 20;
const UNORDERED_SYMBOLS: u8 = 4;

type Branch = Vec<u8>;

pub(in crate::guard) struct Gauge {
    /// The key of its mark.
    pub key: String,
    operator: Operator,
    is_secret: bool,
}

impl Gauge {
    /// `subject` is the lookup's key for all the other keys of its guard.
    pub(in crate::guard) fn new(subject: &str, key: &Key, is_secret: bool) -> Self {
        let is_secret = is_secret || crate::secret::digests::is_secret(subject);
        Self {
            key: digest_of(["", "gauge", subject, key.label()], is_secret),
            operator: key.operator,
            is_secret,
        }
    }

    /// The aliases of which the gauge must have one, for a call that has the value `mine`.
    pub(in crate::guard) fn asked_for(&self, mine: &Cell) -> Vec<String> {
        let leaf = match self.operator {
            Operator::NotEqual => unordered_leaf(mine),
            _ => mine.rank().map(ordered_leaf).unwrap_or_default(),
        };
        let branches = (1..=leaf.len()).map(|length| &leaf[..length]);
        branches.map(|branch| self.alias(branch)).collect()
    }

    /// The gauge's aliases, for a lookup that has the values `theirs`.
    pub(super) fn aliases(&self, theirs: &[Cell]) -> Vec<String> {
        let branches = match self.operator {
            Operator::NotEqual => all_but(theirs),
            operator => allowed_by_any(theirs, operator),
        };
        branches.iter().map(|branch| self.alias(branch)).collect()
    }

    fn alias(&self, branch: &[u8]) -> String {
        let branch: String = branch.iter().map(|&one| char::from(b'a' + one)).collect();
        digest_of([&self.key, &branch], self.is_secret)
    }
}

fn ordered_leaf(rank: Rank) -> Branch {
    [vec![rank.scale as u8], rank.symbols].concat()
}

fn unordered_leaf(value: &Cell) -> Branch {
    let digest = digest([value.short(Form::Merged)]);
    let symbols = digest.bytes().map(|byte| byte % UNORDERED_SYMBOLS);
    symbols.take(UNORDERED_LENGTH).collect()
}

/// The branches of each value `mine` for which some value of `theirs OPERATOR mine` holds.
fn allowed_by_any(theirs: &[Cell], operator: Operator) -> BTreeSet<Branch> {
    let is_a_ceiling = matches!(operator, Operator::Greater | Operator::AtLeast);
    let mut leaves: Vec<Branch> = theirs
        .iter()
        .filter_map(Cell::rank)
        .map(ordered_leaf)
        .collect();
    // The value that allows the most on each scale stands for the others.
    leaves.sort_unstable();
    if is_a_ceiling {
        leaves.reverse();
    }
    leaves.dedup_by_key(|leaf| leaf[0]);

    let mut branches = BTreeSet::new();
    for leaf in leaves {
        for (depth, &symbol) in leaf.iter().enumerate().skip(1) {
            let beside = if is_a_ceiling {
                0..symbol
            } else {
                symbol + 1..Rank::LAST_SYMBOL + 1
            };
            branches.extend(beside.map(|other| [&leaf[..depth], &[other]].concat()));
        }
        if matches!(operator, Operator::AtLeast | Operator::AtMost) {
            branches.insert(leaf);
        }
    }
    branches
}

/// The branches of each value that is none of `theirs`.
fn all_but(theirs: &[Cell]) -> BTreeSet<Branch> {
    if theirs.iter().any(|cell| matches!(cell, Cell::Absent)) {
        return BTreeSet::new();
    }
    let mut taken = BTreeSet::from([Branch::new()]);
    for leaf in theirs
        .iter()
        .filter(|cell| cell.is_a_value())
        .map(unordered_leaf)
    {
        taken.extend((1..=leaf.len()).map(|length| leaf[..length].to_vec()));
    }
    let mut branches = BTreeSet::new();
    for parent in taken.iter().filter(|one| one.len() < UNORDERED_LENGTH) {
        let children = (0..UNORDERED_SYMBOLS).map(|symbol| [parent, &[symbol][..]].concat());
        branches.extend(children.filter(|child| !taken.contains(child)));
    }
    branches
}
