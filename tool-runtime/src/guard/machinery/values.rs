//! The values of a call that guards read.

use crate::json::Json;
use crate::schema::Schema;

/// A call's arguments as JSON, for a guard that reads values.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub schema: &'a Schema,
    /// As they were sent, after repair.
    pub sent: &'a Json<'a>,
    /// With the defaults at every depth, as the body gets them.
    pub arguments: &'a Json<'a>,
    /// The same with each file path as it was sent, if cleaning changed one.
    pub uncleaned: Option<&'a Json<'a>>,
    /// What the model was shown of the result, once there is one.
    pub result: Option<&'a Json<'a>>,
    pub result_schema: Option<&'a Schema>,
}

impl Values<'_> {
    /// The values that release 0.1.0 made its keys from.
    pub(in crate::guard) fn before_cleaning(self) -> Self {
        Self {
            arguments: self.uncleaned.unwrap_or(self.arguments),
            ..self
        }
    }
}
