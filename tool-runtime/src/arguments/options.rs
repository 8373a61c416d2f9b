//! How a dispatcher reads arguments.

#[derive(Clone, PartialEq)]
pub(crate) struct Options {
    pub max_bytes: usize,
    pub max_depth: usize,
    pub repair: bool,
    /// Top-level keys that a client adds to every call.
    pub ignored_keys: Vec<String>,
    /// For the tests that compare the two paths.
    #[cfg(feature = "__fast-path-probe")]
    pub skips_the_fast_path: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_bytes: 4 << 20,
            max_depth: 64,
            repair: true,
            ignored_keys: Vec::new(),
            #[cfg(feature = "__fast-path-probe")]
            skips_the_fast_path: false,
        }
    }
}
