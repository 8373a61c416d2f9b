//! Gives audit lines to a call that the dispatcher does not run, as that of a merged rmcp server.

use super::session::Session;
use super::stages::audit::AuditRecord;
use crate::error::ToolError;

/// Its line says `dropped` if this is dropped before it is closed.
pub(crate) struct CallElsewhere<'a> {
    record: AuditRecord<'a>,
    is_audit_strict: bool,
}

impl Session {
    /// Its arguments are withheld, since nothing says which of them are secrets.
    pub(crate) fn note_a_call_elsewhere<'a>(&'a self, name: &'a str) -> CallElsewhere<'a> {
        CallElsewhere {
            record: AuditRecord::without_arguments(self, name),
            is_audit_strict: self.settings().is_audit_strict(),
        }
    }
}

impl CallElsewhere<'_> {
    /// Comes before a call that is not read-only, which must not start if this fails.
    pub(crate) async fn announce_a_write(&mut self) -> Result<(), ToolError> {
        if self.is_audit_strict {
            self.record.announce().await?;
        }
        Ok(())
    }

    /// `code` is `ok`, or that of an error.
    pub(crate) async fn close(mut self, code: &str) {
        self.record.close_with(code, &[]).await;
    }
}
