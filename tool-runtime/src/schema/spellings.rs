//! Finds the names that differ from a given one only in case and separators, without a scan.

use std::collections::HashMap;
use std::sync::OnceLock;

use tool_syntax::name::fold;

/// An index of a list of names. It is built when a call first misspells one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spellings(OnceLock<HashMap<String, Vec<usize>>>);

impl Spellings {
    /// The positions of those that are spelt like `given`. `names` must be the same each time.
    pub(super) fn like<'n>(
        &self,
        given: &str,
        names: impl Iterator<Item = (usize, &'n str)>,
    ) -> &[usize] {
        let index = self.0.get_or_init(|| {
            let mut index: HashMap<String, Vec<usize>> = HashMap::new();
            for (position, name) in names {
                index.entry(fold(name)).or_default().push(position);
            }
            index
        });
        index.get(&fold(given)).map_or(&[], Vec::as_slice)
    }
}
