//! Hands out the options of a list by name, and reports those that are unknown or repeated.
//!
//! The options of a guard are read from text, and the macros' other options from Rust tokens. Both
//! go through [`Options`], so a mistake in either is worded alike.

use crate::name::suggest;

/// Gathers mistakes, so that all of them are reported together.
pub trait Report {
    /// One mistake, with its place.
    type Mistake;

    /// Records a mistake.
    fn report(&self, mistake: Self::Mistake);

    /// Like `Result::ok`, but records the mistake.
    fn ok<T>(&self, result: Result<T, Self::Mistake>) -> Option<T> {
        result.map_err(|mistake| self.report(mistake)).ok()
    }
}

/// One option of a list.
pub trait Named {
    /// One mistake, with its place.
    type Mistake;

    /// The option's name as it is written.
    fn name(&self) -> String;

    /// A mistake that is shown at the option's name.
    fn mistake(&self, message: String) -> Self::Mistake;
}

/// A list of options that is being read.
///
/// Whatever was never asked for is unknown, so no separate list of keywords has to be kept.
pub struct Options<'r, O, R> {
    unread: Vec<O>,
    /// The names that were asked for, in the order in which a message offers them.
    known: Vec<&'static str>,
    /// Where the list's mistakes go.
    pub errors: &'r R,
}

impl<'r, O: Named, R: Report<Mistake = O::Mistake>> Options<'r, O, R> {
    /// A list that did not parse is reported, and then read as an empty one.
    pub fn new(options: Result<Vec<O>, O::Mistake>, errors: &'r R) -> Self {
        Self {
            unread: errors.ok(options).unwrap_or_default(),
            known: Vec::new(),
            errors,
        }
    }

    /// Reads an option that may be repeated.
    pub fn all<T>(
        &mut self,
        name: &'static str,
        read: impl Fn(&O) -> Result<T, O::Mistake>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for option in self.take(name) {
            values.extend(self.errors.ok(read(&option)));
        }
        values
    }

    /// Reads an option that may be given once.
    pub fn one<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&O) -> Result<T, O::Mistake>,
    ) -> Option<T> {
        let found = self.take(name);
        let (first, repeats) = found.split_first()?;
        for repeat in repeats {
            let message = format!("`{name}` is given twice; remove one");
            self.errors.report(repeat.mistake(message));
        }
        self.errors.ok(read(first))
    }

    /// Reports each unread option that `is_refused` picks, and drops that option.
    pub fn refuse(&mut self, is_refused: impl Fn(&O) -> bool, message: &str) {
        for option in self.unread.extract_if(.., |option| is_refused(option)) {
            self.errors.report(option.mistake(message.to_owned()));
        }
    }

    /// Reports the options that nothing asked for.
    pub fn finish(self) {
        for option in self.unread {
            let name = option.name();
            let hint = suggest(&name, self.known.iter().copied());
            let message = format!("unknown option `{name}`; {hint}");
            self.errors.report(option.mistake(message));
        }
    }

    fn take(&mut self, name: &'static str) -> Vec<O> {
        self.known.push(name);
        self.unread
            .extract_if(.., |option| option.name() == name)
            .collect()
    }
}
