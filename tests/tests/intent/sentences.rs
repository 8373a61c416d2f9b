//! The guards' sentences, as their author means them. They see only what the bodies recorded.

use std::time::{Duration, SystemTime};

use uuid::Uuid;

use super::shop::{Deed, Ending, Entry, Policy, Status};

/// How long a lookup counts by default.
const DAY: Duration = Duration::from_secs(24 * 3600);

pub struct Past<'a> {
    pub entries: &'a [Entry],
    pub now: SystemTime,
    pub policy: Policy,
    /// Calls up to this time had left an earlier policy's window when that policy was replaced.
    pub lapsed_until: SystemTime,
}

impl Past<'_> {
    /// The sentence that `deed` would break, if any.
    pub fn broken_by(&self, deed: &Deed) -> Option<&'static str> {
        let (holds, sentence) = match deed {
            Deed::Get { .. } | Deed::RefundEnded { .. } | Deed::Ship { .. } => return None,
            Deed::Refund { order } => (
                self.known_status(*order).is_some(),
                "get has found the order, and each such lookup allows one refund",
            ),
            Deed::Cancel { order } => (
                self.known_status(*order) == Some(Status::Pending),
                "the newest lookup of the order says that it is pending",
            ),
            Deed::Recall { orders } => (
                !orders.iter().any(|order| self.was_shipped(order)),
                "no order is recalled after it was shipped",
            ),
            Deed::Book { .. } => (
                self.entries.iter().all(|earlier| earlier.deed != *deed),
                "at most 1 booking for each time, price and site",
            ),
            Deed::Invite { guests } => (
                guests
                    .iter()
                    .all(|guest| self.invitations(guest) + count(guest, guests) <= 3),
                "at most 3 invitations for each guest",
            ),
            Deed::Pay { cents, .. } => (
                self.spent() + cents <= self.policy.budget,
                "the payments stay within the budget",
            ),
        };
        (!holds).then_some(sentence)
    }

    /// What the newest lookup said, unless a refund was running then or has started since.
    fn known_status(&self, wanted: Uuid) -> Option<Status> {
        let mut known = None;
        let mut running = 0;
        for entry in self.entries {
            match entry.deed {
                Deed::Get { order, status } if order == wanted => {
                    known = status.filter(|_| running == 0 && self.now <= entry.at + DAY);
                }
                Deed::Refund { order } if order == wanted => {
                    known = None;
                    running += 1;
                }
                Deed::RefundEnded { order } if order == wanted => running -= 1,
                _ => {}
            }
        }
        known
    }

    fn in_the_window(&self) -> impl Iterator<Item = &Deed> {
        let is_within = |entry: &&Entry| {
            let ends = |hours| entry.at + Duration::from_secs(hours * 3600);
            entry.at > self.lapsed_until
                && self.policy.hours.is_none_or(|hours| self.now < ends(hours))
        };
        self.entries
            .iter()
            .filter(is_within)
            .map(|entry| &entry.deed)
    }

    fn was_shipped(&self, order: &Uuid) -> bool {
        self.in_the_window()
            .any(|deed| matches!(deed, Deed::Ship { orders } if orders.contains(order)))
    }

    fn invitations(&self, guest: &str) -> usize {
        let mut invitations = 0;
        for entry in self.entries {
            if let Deed::Invite { guests } = &entry.deed {
                invitations += count(guest, guests);
            }
        }
        invitations
    }

    fn spent(&self) -> u64 {
        let mut spent = 0;
        for deed in self.in_the_window() {
            if let Deed::Pay { cents, ending } = deed
                && *ending != Ending::Declined
            {
                spent += cents;
            }
        }
        spent
    }
}

fn count(guest: &str, guests: &[String]) -> usize {
    let is_the_guest = |other: &&String| other.eq_ignore_ascii_case(guest);
    guests.iter().filter(is_the_guest).count()
}
