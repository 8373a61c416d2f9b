//! Finds out whether a lookup that does not meet a call was made at all, and what came of it.

use super::asked::{Asked, Item};
use super::prerequisite::Prerequisite;
use crate::guard::machinery::candidate::Candidate;
use crate::guard::machinery::keys::{in_vain, only_to_use_up, ruled_out, with_receipt};
use crate::guard::machinery::kind::{Inquiry, Kind};
use crate::store::Check;

/// What the store knows of the lookups for an item that is not met.
#[derive(PartialEq)]
pub(super) enum Earlier {
    NotLookedUp,
    FoundNothing,
    /// For each alternative, the newest lookup has failed a literal.
    RuledOut,
}

/// `receipt` is the one that was sent. Another conversation's lookup rules nothing out for this one.
pub(super) fn inquiries(
    guard: &Prerequisite,
    item: &Item<'_>,
    call: &Candidate<'_>,
    receipt: Option<&str>,
) -> Vec<Inquiry> {
    let mut inquiries = Vec::new();
    for (place, asked) in item.lookups.iter().enumerate() {
        let mut inquire = |finding: Finding, any_of, resets| {
            let name = finding.name(guard);
            let within_ms = guard.within_ms;
            let check = Check::Marked {
                any_of,
                within_ms,
                resets,
            };
            inquiries.push(Inquiry { name, check });
        };
        if tests_the_result(asked) {
            let wanted = asked.wanted(guard, None);
            let standing: Vec<String> = wanted.unshared.iter().map(|key| ruled_out(key)).collect();
            let shown = match receipt {
                Some(receipt) => standing
                    .iter()
                    .map(|key| with_receipt(key, receipt))
                    .collect(),
                None => standing.clone(),
            };
            // If a match has been used since, then a newer lookup gave one.
            let mut resets = item.resets.clone();
            resets.extend(wanted.matches.iter().map(|key| only_to_use_up(key)));
            inquire(Finding::StillMatches, wanted.matches.clone(), Vec::new());
            inquire(Finding::StandingAnswer(place), standing, Vec::new());
            inquire(Finding::FreshAnswer(place), shown, resets);
        } else if call
            .others
            .signature(&asked.lookup.tool)
            .is_some_and(|other| other.result.may_be_empty())
        {
            let wanted = asked.wanted(guard, None);
            let aliases = wanted.matches.iter().map(|key| in_vain(key)).collect();
            inquire(Finding::FoundNothing, aliases, Vec::new());
        }
    }
    inquiries
}

impl Earlier {
    /// Reads what the [`inquiries`] have found.
    pub(super) fn of(guard: &Prerequisite, item: &Item<'_>, call: &Candidate<'_>) -> Self {
        if !call.has_found_any() {
            return Self::NotLookedUp;
        }
        let holds = |finding: Finding| call.has_found(&finding.name(guard));
        let is_ruled_out =
            |place| holds(Finding::StandingAnswer(place)) && holds(Finding::FreshAnswer(place));
        let may_be_said = guard.has_a_user && !item.to_be_said.is_empty();
        let has_a_way = may_be_said || holds(Finding::StillMatches);
        let alternatives = item.lookups.len();
        if alternatives > 0 && !has_a_way && (0..alternatives).all(is_ruled_out) {
            Self::RuledOut
        } else if holds(Finding::FoundNothing) {
            Self::FoundNothing
        } else {
            Self::NotLookedUp
        }
    }
}

/// What an inquiry asks. A number is the place of an alternative.
#[derive(Clone, Copy)]
enum Finding {
    FoundNothing,
    /// A newer lookup has given a match, which is stale or whose receipt was not sent.
    StillMatches,
    /// The newest lookup has failed a literal.
    StandingAnswer(usize),
    /// Such a lookup is recent enough, and is this conversation's.
    FreshAnswer(usize),
}

impl Finding {
    /// Its name among those of all the guards of a call.
    fn name(self, guard: &Prerequisite) -> String {
        let what = match self {
            Self::FoundNothing => "found nothing".to_owned(),
            Self::StillMatches => "still matches".to_owned(),
            Self::StandingAnswer(place) => format!("standing answer {place}"),
            Self::FreshAnswer(place) => format!("fresh answer {place}"),
        };
        format!("{}: {what}", guard.declaration())
    }
}

fn tests_the_result(asked: &Asked<'_>) -> bool {
    let mut keys = asked.all.iter().map(|one| one.key);
    keys.any(|key| key.left.is_result() && key.literal().is_some())
}
