-- A change to these tables needs a new version, and a migration, in `file.rs`.

CREATE TABLE scopes (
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
CREATE INDEX scopes_by_end ON scopes (delete_after);

CREATE TABLE marks (
    id    INTEGER PRIMARY KEY,
    scope INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key   TEXT NOT NULL,
    at    INTEGER NOT NULL,
    began INTEGER NOT NULL,
    UNIQUE (scope, key)
) STRICT;
CREATE INDEX marks_by_age ON marks (scope, at);

CREATE TABLE aliases (
    id    INTEGER PRIMARY KEY,
    scope INTEGER NOT NULL,
    mark  INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,
    key   TEXT NOT NULL
) STRICT;
CREATE INDEX aliases_by_key ON aliases (scope, key);
CREATE INDEX aliases_by_mark ON aliases (mark);

-- Each mark, once under its own key and once under each alias.
CREATE VIEW mark_keys AS
    SELECT scope, key, id AS mark, at, began FROM marks
    UNION ALL
    SELECT aliases.scope, aliases.key, mark, at, began FROM aliases JOIN marks ON marks.id = mark;

CREATE TABLE uses (
    scope    INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key      TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (scope, key)
) STRICT;
CREATE INDEX uses_by_age ON uses (scope, revision);

CREATE TABLE parcels (
    id    INTEGER PRIMARY KEY,
    scope INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key   TEXT NOT NULL,
    tag   TEXT NOT NULL,
    at    INTEGER NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (scope, key)
) STRICT;
CREATE INDEX parcels_by_tag ON parcels (scope, tag);
CREATE INDEX parcels_by_age ON parcels (scope, at);

CREATE TABLE counters (
    scope    INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    is_timed INTEGER NOT NULL,
    key      TEXT NOT NULL,
    value    INTEGER NOT NULL,
    PRIMARY KEY (scope, is_timed, key)
) STRICT;

CREATE TABLE timed_entries (
    scope  INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key    TEXT NOT NULL,
    until  INTEGER NOT NULL,
    call   TEXT NOT NULL,
    -- It is empty for no member, since a primary key cannot hold NULL.
    member TEXT NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (scope, key, until, call, member, amount)
) STRICT;
CREATE INDEX timed_entries_by_end ON timed_entries (scope, until);

CREATE TABLE notes (
    scope INTEGER NOT NULL REFERENCES scopes ON DELETE CASCADE,
    key   TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (scope, key)
) STRICT;

CREATE TRIGGER mark_added AFTER INSERT ON marks
    BEGIN UPDATE scopes SET marks = marks + 1 WHERE id = new.scope; END;
CREATE TRIGGER mark_deleted AFTER DELETE ON marks
    BEGIN UPDATE scopes SET marks = marks - 1 WHERE id = old.scope; END;

CREATE TRIGGER alias_added AFTER INSERT ON aliases
    BEGIN UPDATE scopes SET aliases = aliases + 1 WHERE id = new.scope; END;
CREATE TRIGGER alias_deleted AFTER DELETE ON aliases
    BEGIN UPDATE scopes SET aliases = aliases - 1 WHERE id = old.scope; END;

CREATE TRIGGER use_added AFTER INSERT ON uses
    BEGIN UPDATE scopes SET uses = uses + 1 WHERE id = new.scope; END;
CREATE TRIGGER use_deleted AFTER DELETE ON uses
    BEGIN UPDATE scopes SET uses = uses - 1 WHERE id = old.scope; END;

CREATE TRIGGER counter_added AFTER INSERT ON counters WHEN NOT new.is_timed
    BEGIN UPDATE scopes SET restrictions = restrictions + 1 WHERE id = new.scope; END;
CREATE TRIGGER counter_deleted AFTER DELETE ON counters WHEN NOT old.is_timed
    BEGIN UPDATE scopes SET restrictions = restrictions - 1 WHERE id = old.scope; END;

CREATE TRIGGER timed_entry_added AFTER INSERT ON timed_entries
    BEGIN UPDATE scopes SET restrictions = restrictions + 1 WHERE id = new.scope; END;
CREATE TRIGGER timed_entry_deleted AFTER DELETE ON timed_entries
    BEGIN UPDATE scopes SET restrictions = restrictions - 1 WHERE id = old.scope; END;

CREATE TRIGGER note_added AFTER INSERT ON notes
    BEGIN UPDATE scopes SET restrictions = restrictions + 1 WHERE id = new.scope; END;
CREATE TRIGGER note_deleted AFTER DELETE ON notes
    BEGIN UPDATE scopes SET restrictions = restrictions - 1 WHERE id = old.scope; END;
