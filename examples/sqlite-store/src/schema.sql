-- With this journal and this setting, a commit survives a crash or a loss of power.
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA foreign_keys = ON;

BEGIN IMMEDIATE;

CREATE TABLE IF NOT EXISTS scopes (
    id           INTEGER PRIMARY KEY,
    key          TEXT NOT NULL UNIQUE,
    life         INTEGER NOT NULL DEFAULT (random() & 0x7FFFFFFFFFFFFFFF),
    revision     INTEGER NOT NULL DEFAULT 0,
    use_floor    INTEGER NOT NULL DEFAULT 0,
    touched      INTEGER NOT NULL,
    delete_after INTEGER NOT NULL DEFAULT 0,
    -- The triggers below keep these sizes, since count(*) would go through the whole scope.
    marks        INTEGER NOT NULL DEFAULT 0,
    aliases      INTEGER NOT NULL DEFAULT 0,
    uses         INTEGER NOT NULL DEFAULT 0,
    restrictions INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX IF NOT EXISTS scopes_by_end ON scopes (delete_after);

CREATE TABLE IF NOT EXISTS marks (
    id    INTEGER PRIMARY KEY,
    scope INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key   TEXT NOT NULL,
    at    INTEGER NOT NULL,
    began INTEGER NOT NULL,
    UNIQUE (scope, key)
) STRICT;
CREATE INDEX IF NOT EXISTS marks_by_age ON marks (scope, at);

CREATE TABLE IF NOT EXISTS aliases (
    id    INTEGER PRIMARY KEY,
    scope INTEGER NOT NULL,
    mark  INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,
    key   TEXT NOT NULL
) STRICT;
CREATE INDEX IF NOT EXISTS aliases_by_key ON aliases (scope, key);
CREATE INDEX IF NOT EXISTS aliases_by_mark ON aliases (mark);

-- Each mark, once under its own key and once under each alias.
CREATE VIEW IF NOT EXISTS mark_keys AS
    SELECT scope, key, id AS mark, at, began FROM marks
    UNION ALL
    SELECT aliases.scope, aliases.key, mark, at, began FROM aliases JOIN marks ON marks.id = mark;

CREATE TABLE IF NOT EXISTS uses (
    scope    INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key      TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (scope, key)
) STRICT;
CREATE INDEX IF NOT EXISTS uses_by_age ON uses (scope, revision);

CREATE TABLE IF NOT EXISTS parcels (
    id    INTEGER PRIMARY KEY,
    scope INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key   TEXT NOT NULL,
    tag   TEXT NOT NULL,
    at    INTEGER NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (scope, key)
) STRICT;
CREATE INDEX IF NOT EXISTS parcels_by_tag ON parcels (scope, tag);
CREATE INDEX IF NOT EXISTS parcels_by_age ON parcels (scope, at);

CREATE TABLE IF NOT EXISTS counters (
    scope    INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    is_timed INTEGER NOT NULL,
    key      TEXT NOT NULL,
    value    INTEGER NOT NULL,
    PRIMARY KEY (scope, is_timed, key)
) STRICT;

CREATE TABLE IF NOT EXISTS timed_entries (
    scope  INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key    TEXT NOT NULL,
    until  INTEGER NOT NULL,
    call   TEXT NOT NULL,
    -- It is empty for no member, since a primary key cannot hold NULL.
    member TEXT NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (scope, key, until, call, member, amount)
) STRICT;
CREATE INDEX IF NOT EXISTS timed_entries_by_end ON timed_entries (scope, until);

CREATE TABLE IF NOT EXISTS notes (
    scope INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key   TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (scope, key)
) STRICT;

CREATE TRIGGER IF NOT EXISTS mark_added AFTER INSERT ON marks
    BEGIN UPDATE scopes SET marks = marks + 1 WHERE id = new.scope; END;
CREATE TRIGGER IF NOT EXISTS mark_deleted AFTER DELETE ON marks
    BEGIN UPDATE scopes SET marks = marks - 1 WHERE id = old.scope; END;

CREATE TRIGGER IF NOT EXISTS alias_added AFTER INSERT ON aliases
    BEGIN UPDATE scopes SET aliases = aliases + 1 WHERE id = new.scope; END;
CREATE TRIGGER IF NOT EXISTS alias_deleted AFTER DELETE ON aliases
    BEGIN UPDATE scopes SET aliases = aliases - 1 WHERE id = old.scope; END;

CREATE TRIGGER IF NOT EXISTS use_added AFTER INSERT ON uses
    BEGIN UPDATE scopes SET uses = uses + 1 WHERE id = new.scope; END;
CREATE TRIGGER IF NOT EXISTS use_deleted AFTER DELETE ON uses
    BEGIN UPDATE scopes SET uses = uses - 1 WHERE id = old.scope; END;

CREATE TRIGGER IF NOT EXISTS counter_added AFTER INSERT ON counters WHEN NOT new.is_timed
    BEGIN UPDATE scopes SET restrictions = restrictions + 1 WHERE id = new.scope; END;
CREATE TRIGGER IF NOT EXISTS counter_deleted AFTER DELETE ON counters WHEN NOT old.is_timed
    BEGIN UPDATE scopes SET restrictions = restrictions - 1 WHERE id = old.scope; END;

CREATE TRIGGER IF NOT EXISTS timed_entry_added AFTER INSERT ON timed_entries
    BEGIN UPDATE scopes SET restrictions = restrictions + 1 WHERE id = new.scope; END;
CREATE TRIGGER IF NOT EXISTS timed_entry_deleted AFTER DELETE ON timed_entries
    BEGIN UPDATE scopes SET restrictions = restrictions - 1 WHERE id = old.scope; END;

CREATE TRIGGER IF NOT EXISTS note_added AFTER INSERT ON notes
    BEGIN UPDATE scopes SET restrictions = restrictions + 1 WHERE id = new.scope; END;
CREATE TRIGGER IF NOT EXISTS note_deleted AFTER DELETE ON notes
    BEGIN UPDATE scopes SET restrictions = restrictions - 1 WHERE id = old.scope; END;

COMMIT;
