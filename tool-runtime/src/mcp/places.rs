//! Bounds how many of something the server holds at once, and each caller's share.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::util::sync::lock;

pub(super) struct Places {
    max: usize,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    total: usize,
    by_caller: HashMap<String, usize>,
}

/// It is given back when it is dropped.
pub(super) struct TakenPlace<'a> {
    places: &'a Places,
    caller: Option<&'a str>,
}

impl Places {
    pub(super) fn new(max: usize) -> Self {
        Self {
            max,
            taken: Mutex::default(),
        }
    }

    /// `caller` is `None` for a stranger.
    pub(super) fn take<'a>(&'a self, caller: Option<&'a str>) -> Option<TakenPlace<'a>> {
        let mut taken = lock(&self.taken);
        if taken.total >= self.max {
            return None;
        }
        if let Some(caller) = caller {
            let own = taken.by_caller.entry(caller.to_owned()).or_default();
            if *own >= share_of(self.max) {
                return None;
            }
            *own += 1;
        }
        taken.total += 1;
        Some(TakenPlace {
            places: self,
            caller,
        })
    }
}

/// The most of `all` that one caller may hold, so that some are left for the others.
pub(super) fn share_of(all: usize) -> usize {
    (all - all.div_ceil(4)).max(1)
}

impl Drop for TakenPlace<'_> {
    fn drop(&mut self) {
        let mut taken = lock(&self.places.taken);
        taken.total -= 1;
        if let Some(caller) = self.caller
            && let Some(own) = taken.by_caller.get_mut(caller)
        {
            *own -= 1;
            if *own == 0 {
                taken.by_caller.remove(caller);
            }
        }
    }
}
