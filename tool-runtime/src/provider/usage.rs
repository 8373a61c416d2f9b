//! The tokens that replies took.

use std::fmt::{self, Display};
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// The tokens of one reply, or the sum over several. A count that the server left out is zero.
///
/// The fields mean the same on every API.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Usage {
    /// All that the model read, the cached tokens included.
    pub input: u64,
    /// All that it wrote, its thinking included.
    pub output: u64,
    /// The part of the input that was read from the cache.
    pub cache_read: u64,
    /// The part of the input that was written to the cache.
    pub cache_write: u64,
}

impl Usage {
    /// Whether nothing was counted.
    pub fn is_zero(&self) -> bool {
        *self == Self::default()
    }

    /// For an API whose count of the input leaves out the cached tokens.
    pub(super) fn with_the_cache_in_its_input(mut self) -> Self {
        self.input = self
            .input
            .saturating_add(self.cache_read)
            .saturating_add(self.cache_write);
        self
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
    }
}

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in ({} cached", self.input, self.cache_read)?;
        if self.cache_write > 0 {
            write!(f, ", {} written to the cache", self.cache_write)?;
        }
        write!(f, "), {} out", self.output)
    }
}
