//! Two connections, each with the least that it needs. All SQL is fixed text with parameters.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, OpenFlags, Params, Result, Row, TransactionBehavior};

const VIEWS: [&str; 4] = [
    "desk_customers",
    "desk_orders",
    "desk_invoices",
    "desk_tickets",
];

/// A read-only connection that sees nothing but the desk's views.
pub struct Reader(Mutex<Connection>);

impl Reader {
    /// Opens an existing database.
    pub fn open(path: &Path) -> Result<Self> {
        let mut connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.authorizer(Some(only_the_views))?;
        Ok(Self(Mutex::new(connection)))
    }

    /// Every row of a query.
    pub fn all<T>(
        &self,
        sql: &'static str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let connection = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        connection.prepare(sql)?.query_map(params, read)?.collect()
    }

    /// The row of a query by a unique key.
    pub fn one<T>(
        &self,
        sql: &'static str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, params, read)?.pop())
    }
}

/// SQLite asks this about each thing that a statement would do.
fn only_the_views(context: AuthContext<'_>) -> Authorization {
    match context.action {
        AuthAction::Select => Authorization::Allow,
        AuthAction::Read { table_name, .. } => {
            // Reading a view also reads the table behind it, with the view as the accessor.
            let source = context.accessor.unwrap_or(table_name);
            if VIEWS.contains(&source) {
                Authorization::Allow
            } else {
                Authorization::Deny
            }
        }
        _ => Authorization::Deny,
    }
}

/// The connection of the tools that change something.
pub struct Writer(Mutex<Connection>);

impl Writer {
    /// Opens the database, and fills it if it is new.
    pub fn open(path: &Path, today: Date) -> Result<Self> {
        let mut connection = Connection::open(path)?;
        // The write lock comes first, so that two processes cannot both find the database new.
        let setup = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if !setup.table_exists(None, "customers")? {
            setup.execute_batch(include_str!("schema.sql"))?;
            add_invoices(&setup, today)?;
        }
        setup.commit()?;
        Ok(Self(Mutex::new(connection)))
    }

    /// Runs an update and, if it changed a row, files a protocol and gives its number.
    /// The condition is in the update itself, so two racing calls cannot both succeed.
    pub fn file(
        &self,
        update: &'static str,
        params: impl Params,
        subject: &str,
        detail: &str,
    ) -> Result<Option<String>> {
        let mut connection = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if change.execute(update, params)? == 0 {
            return Ok(None);
        }
        change.execute(
            "INSERT INTO protocols (subject, detail) VALUES (?1, ?2)",
            (subject, detail),
        )?;
        let number = change.last_insert_rowid();
        change.commit()?;
        Ok(Some(format!("PRT-{number:06}")))
    }
}

/// The sample invoices are dated from today, so that one is always too old to be shown.
fn add_invoices(connection: &Connection, today: Date) -> Result<()> {
    let add = |id: &str, customer: i32, age: Span| {
        let issued = today.saturating_sub(age);
        let paid = issued < today;
        let insert = "INSERT INTO invoices VALUES (?1, ?2, ?3, 12990, ?4)";
        connection.execute(insert, (id, customer, issued.to_string(), paid))
    };
    add("INV-000101", 1, 1.month())?;
    add("INV-000102", 1, 14.months())?;
    add("INV-000103", 2, 12.months())?;
    add("INV-000104", 3, 0.months())?;
    Ok(())
}
