//! What the rest of the crate can ask of a limit.

use tool_syntax::guard::{self as syntax, Amount, LARGEST_LIMIT};

use super::declared::{Limit, Measure};
use super::demand::demand;
use crate::error::ToolError;
use crate::guard::machinery::candidate::{Candidate, Others};
use crate::guard::machinery::kind::{Demand, Kind, Phase, SharedLimit};
use crate::guard::machinery::path::Path;
use crate::guard::machinery::presence;
use crate::guard::machinery::reach::Signature;
use crate::guard::machinery::renaming::Renaming;
use crate::guard::machinery::windows::Windows;
use crate::messages::Description;
use crate::schema::types::Types;

impl Kind for Limit {
    fn phase(&self) -> Phase {
        Phase::Count
    }

    fn declaration(&self) -> String {
        let mut text = format!("limit({}", self.measure.keyword());
        if let Some(path) = self.measure.path() {
            text += &format!("({path})");
        }
        text += &format!(" = {}", self.max);
        if !self.per.is_empty() {
            let paths: Vec<String> = self.per.iter().map(Path::to_string).collect();
            text += &format!(", per({})", paths.join(", "));
        }
        if let Some(name) = &self.name {
            text += &format!(", name = {name:?}");
        }
        if self.drops_absent_values() {
            text += ", if_present";
        }
        format!("{text}{})", self.restriction.spelt())
    }

    fn sentence(&self) -> Description<'_> {
        Description::Limit {
            allowance: self.allowance(),
            asks: self.restriction.asks,
        }
    }

    fn to_syntax(&self) -> syntax::Declaration {
        syntax::Declaration::Limit(syntax::Limit {
            measure: match &self.measure {
                Measure::Calls => syntax::Measure::Calls,
                Measure::Successes => syntax::Measure::Successes,
                Measure::Sum(path) => syntax::Measure::Sum(path.to_syntax()),
                Measure::Distinct(path) => syntax::Measure::Distinct(path.to_syntax()),
            },
            max: Some(self.max).into(),
            per: self.per.iter().map(Path::to_syntax).collect(),
            name: self.name.clone(),
            if_present: self.drops_absent_values(),
            restriction: self.restriction.to_syntax(),
        })
    }

    fn check_against_schemas(&self, own: Signature<'_>, _: &dyn Others) -> Result<(), String> {
        for path in self.counted_paths() {
            own.reach(path)?;
        }
        let Measure::Sum(path) = &self.measure else {
            return Ok(());
        };
        self.check_sum(own, path)?;
        if self.drops_absent_values() {
            return Ok(());
        }
        presence::check_presence(own, path)
    }

    fn rename(&mut self, renaming: &Renaming<'_>) {
        if let Some(name) = &mut self.name {
            *name = renaming.prefixed(name);
            self.prefix_bytes += renaming.prefix.len();
        }
        self.restriction.wording.rename(renaming);
    }

    fn shared(&self, own: Signature<'_>) -> Option<SharedLimit<'_>> {
        let mut keys = Vec::new();
        for path in self.counted_paths() {
            let types = own.reach(path).map_or(Types::ANY, |reach| reach.types);
            keys.push((path, types));
        }
        // Tools that spelt one value in two ways would count it in two tallies.
        let mut meanings = Vec::new();
        for path in self.counted_paths() {
            let meaning = own.reach(path).ok().and_then(|reach| reach.meaning());
            let is_summed = matches!(&self.measure, Measure::Sum(summed) if summed == path);
            meanings.push(meaning.filter(|_| !is_summed || self.per.contains(path)));
        }
        let terms = (
            self.measure.keyword(),
            self.max,
            self.counts_millionths,
            self.restriction.span,
            meanings,
            // One tool's refusal says what is left, which would tell what another has spent.
            self.sums_a_secret(own.input),
            self.goes_by_a_secret(own.input),
        );
        Some(SharedLimit {
            name: self.name.as_deref()?,
            terms: format!("{terms:?}"),
            keys,
        })
    }

    fn reads_values(&self) -> bool {
        // A person who is asked is shown the values.
        self.counted_paths().next().is_some() || self.may_ask()
    }

    fn counts_by_a_secret(&self, own: Signature<'_>) -> bool {
        self.goes_by_a_secret(own.input)
    }

    fn may_ask(&self) -> bool {
        self.restriction.asks
    }

    fn add_windows(&self, tool: &str, windows: &mut Windows) {
        windows.add(self.subject(tool).into_owned(), self.restriction.span);
    }

    fn paths(&self) -> Vec<&Path> {
        self.counted_paths().collect()
    }

    fn settle(&mut self, own: Signature<'_>) {
        let mut may_add_nothing = false;
        if let Measure::Sum(path) = &self.measure {
            may_add_nothing = !presence::always_has_a_value(own, path);
            self.counts_millionths = own.reach(path).is_ok_and(|reach| reach.has_decimals());
        }
        self.if_present.get_or_insert(may_add_nothing);
    }

    fn scope(&self) -> syntax::Scope {
        self.restriction.span.scope
    }

    fn demand<'a>(
        &'a self,
        call: &'a Candidate<'a>,
        _: Option<&'a str>,
    ) -> Result<Demand<'a>, ToolError> {
        demand(self, call)
    }

    #[cfg(feature = "mcp")]
    fn needs_a_conversation(&self) -> Option<&'static str> {
        self.restriction
            .span
            .is_in_a_conversation()
            .then_some("limit")
    }

    #[cfg(feature = "tooling")]
    fn covers(&self, parameter: &str) -> bool {
        self.measure
            .path()
            .is_some_and(|path| path.parameter.as_deref() == Some(parameter))
    }
}

impl Limit {
    fn check_sum(&self, own: Signature<'_>, path: &Path) -> Result<(), String> {
        let reach = own.reach(path)?;
        if reach.has_decimals() {
            let largest = Amount::of_millionths(LARGEST_LIMIT);
            if self.max > largest {
                return Err(format!("a sum of decimals may be at most {largest}"));
            }
        } else if !reach.is_a_natural_number() {
            return Err(format!(
                "`sum({path})` needs an integer that cannot be negative, a float or a decimal; \
                 use an unsigned type, or give an integer a minimum of 0"
            ));
        } else if self.max.as_whole().is_none() {
            return Err(format!(
                "`{path}` is an integer, so its `sum` needs a whole maximum"
            ));
        }
        Ok(())
    }
}
