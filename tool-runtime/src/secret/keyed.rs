//! Applies the host's keys to the digests of secrets in a transaction.
//!
//! What permits a call goes under the first key alone, and what restricts one goes under each key.
//! A change of keys so loses no count, and replicas that order their keys differently still see
//! each other's restrictions.

use super::digests::{is_secret, with_each_keyed};
use super::sealer::Sealer;
use crate::store::{Check, Effect, Failure, Transaction, Verdict};

pub(crate) struct KeyedTransaction {
    pub transaction: Transaction,
    /// For each of its checks, the index of the plain transaction's check that it was made from.
    origins: Vec<usize>,
}

impl KeyedTransaction {
    pub(crate) fn new(plain: &Transaction, keys: &dyn Sealer) -> Self {
        let mut transaction = Transaction {
            reads: plain.reads.clone(),
            ..Transaction::default()
        };
        let mut origins = Vec::new();
        for (origin, check) in plain.checks.iter().enumerate() {
            add_check(check, keys, &mut transaction.checks);
            origins.resize(transaction.checks.len(), origin);
        }
        for effect in &plain.effects {
            let places = if restricts_by_a_secret(effect) {
                keys.key_count()
            } else {
                1
            };
            let under_each = (0..places).map(|place| keyed_effect(effect, keys, place));
            transaction.effects.extend(under_each);
            // A mark takes the place of its like, under whichever key that was set.
            if let Effect::Mark { mark, .. } = effect
                && is_secret(&mark.key)
                && keys.key_count() > 1
            {
                let others = (1..keys.key_count()).map(|place| keyed(&mark.key, keys, place));
                let keys = others.collect();
                transaction.effects.push(Effect::Withdraw { keys });
            }
        }
        Self {
            transaction,
            origins,
        }
    }

    /// The store's verdict, as it is for the plain transaction.
    pub(crate) fn plain_verdict(&self, verdict: Verdict) -> Verdict {
        let Verdict::Refused(failures) = verdict else {
            return verdict;
        };
        let of_its_origin = |failure: Failure| Failure {
            check: *self.origins.get(failure.check).unwrap_or(&failure.check),
            ..failure
        };
        Verdict::Refused(failures.into_iter().map(of_its_origin).collect())
    }
}

fn keyed(key: &str, keys: &dyn Sealer, place: usize) -> String {
    with_each_keyed(key, |digest| keys.keyed(digest, place))
}

fn add_check(check: &Check, keys: &dyn Sealer, checks: &mut Vec<Check>) {
    let all_keyed = |plain: &[String], place| -> Vec<String> {
        plain.iter().map(|key| keyed(key, keys, place)).collect()
    };
    match check {
        Check::Marked {
            any_of,
            within_ms,
            resets,
        } => checks.push(Check::Marked {
            any_of: all_keyed(any_of, 0),
            within_ms: *within_ms,
            resets: (0..keys.key_count())
                .flat_map(|place| all_keyed(resets, place))
                .collect(),
        }),
        Check::Fits(plain) => {
            let places = if is_secret(&plain.key) {
                keys.key_count()
            } else {
                1
            };
            for place in 0..places {
                let mut fits = plain.clone();
                fits.key = keyed(&plain.key, keys, place);
                fits.members = all_keyed(&plain.members, place);
                checks.push(Check::Fits(fits));
            }
        }
        Check::Holds { .. } => checks.push(check.clone()),
    }
}

fn restricts_by_a_secret(effect: &Effect) -> bool {
    match effect {
        Effect::UseUp { key } | Effect::Reset { key } | Effect::Narrow { key, .. } => {
            is_secret(key)
        }
        Effect::Withdraw { keys } => keys.iter().any(|key| is_secret(key)),
        Effect::Add(_, entry) | Effect::Subtract(_, entry) => is_secret(&entry.key),
        Effect::Mark { .. } | Effect::Put(_) | Effect::Take { .. } | Effect::Note { .. } => false,
    }
}

fn keyed_effect(plain: &Effect, keys: &dyn Sealer, place: usize) -> Effect {
    let mut effect = plain.clone();
    let texts: Vec<&mut String> = match &mut effect {
        Effect::Mark { mark, .. } => mark.aliases.iter_mut().chain([&mut mark.key]).collect(),
        Effect::UseUp { key } | Effect::Reset { key } => vec![key],
        Effect::Withdraw { keys } => keys.iter_mut().collect(),
        Effect::Narrow { key, aliases } => aliases.iter_mut().chain([key]).collect(),
        Effect::Add(_, entry) | Effect::Subtract(_, entry) => {
            entry.member.iter_mut().chain([&mut entry.key]).collect()
        }
        Effect::Put(_) | Effect::Take { .. } | Effect::Note { .. } => Vec::new(),
    };
    for text in texts {
        *text = keyed(text, keys, place);
    }
    effect
}
