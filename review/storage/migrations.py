"""The project file's tables. Each released format is one function, which never changes again."""

import sqlite3
import sys

# Where pandas is installed, sqlite-utils loads it, for nothing that is used here. That takes a second and 80 MB.
sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
try:
    from sqlite_utils import Database, Migrations
finally:
    if sys.modules["pandas"] is None:
        del sys.modules["pandas"]

migrations = Migrations("fieldmark")


def migrate(connection: sqlite3.Connection) -> None:
    migrations.apply(Database(connection, execute_plugins=False))


@migrations()
def format_1(db: Database) -> None:
    for statement in _FORMAT_1.split(";"):
        db.execute(statement)


@migrations()
def format_2(db: Database) -> None:
    for statement in _FORMAT_2.split(";"):
        db.execute(statement)


# Bulky columns have tables of their own, so that going through `documents` or `answers` touches few pages.
# AUTOINCREMENT keeps the id of what was removed from passing to something else, which a worker may still hold.
_FORMAT_1 = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sha256 TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    page_count INTEGER,
    to_read INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX files_to_read ON files (to_read) WHERE to_read = 1;
CREATE TABLE originals (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (file_id, start)
);
CREATE TABLE conversions (
    file_id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    pdf BLOB NOT NULL
);
CREATE TABLE pages (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    number INTEGER NOT NULL,
    reader_version INTEGER NOT NULL,
    turns INTEGER,
    words BLOB NOT NULL,
    PRIMARY KEY (file_id, number)
);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    file_name TEXT NOT NULL,
    file_id INTEGER NOT NULL REFERENCES files,
    first_page INTEGER NOT NULL DEFAULT 0,
    page_count INTEGER NOT NULL DEFAULT 0,
    whole_id INTEGER,
    whole_name TEXT,
    edition INTEGER NOT NULL DEFAULT 0,
    added_at TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'unread',
    note TEXT NOT NULL DEFAULT '',
    revision INTEGER NOT NULL DEFAULT 0,
    taught INTEGER,
    predicted INTEGER NOT NULL DEFAULT -1,
    doubts INTEGER,
    failures INTEGER NOT NULL DEFAULT 0,
    novelty REAL NOT NULL DEFAULT 1,
    layout TEXT,
    identity TEXT,
    sampled INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX documents_by_file ON documents (file_id, first_page);
CREATE INDEX documents_by_identity ON documents (identity) WHERE identity IS NOT NULL;
CREATE INDEX documents_by_whole ON documents (whole_name) WHERE whole_name IS NOT NULL;
CREATE INDEX documents_by_state ON documents (state);
CREATE INDEX documents_to_predict ON documents (state, predicted);
CREATE INDEX documents_that_teach ON documents (taught) WHERE taught IS NOT NULL;
CREATE INDEX documents_sampled ON documents (state) WHERE sampled;
CREATE VIRTUAL TABLE search USING fts5 (words, ends, tokenize = 'ascii', columnsize = 0);

CREATE TABLE predictions (
    document_id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    extraction TEXT NOT NULL
);

CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    action TEXT NOT NULL,
    name TEXT,
    reverses INTEGER
);
CREATE INDEX steps_by_document ON steps (document_id);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    step_id INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT,
    how TEXT,
    before TEXT,
    after TEXT,
    predicted TEXT,
    confidence REAL
);
CREATE INDEX decisions_by_step ON decisions (step_id);
CREATE TABLE answers (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    name TEXT NOT NULL,
    decision_id INTEGER NOT NULL,
    how TEXT NOT NULL,
    canonical TEXT,
    PRIMARY KEY (document_id, name)
) WITHOUT ROWID;
CREATE INDEX answers_by_name ON answers (name, decision_id);
CREATE TABLE undoable (
    step_id INTEGER PRIMARY KEY REFERENCES steps ON DELETE CASCADE,
    who TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    together INTEGER
);
CREATE INDEX undoable_by_person ON undoable (who, undone);
CREATE TABLE recuts (step_id INTEGER PRIMARY KEY REFERENCES steps ON DELETE CASCADE, pieces TEXT NOT NULL);
CREATE TABLE shelved (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX shelved_by_document ON shelved (document_id);
CREATE TABLE drafts (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (document_id, key)
) WITHOUT ROWID;

CREATE TABLE exports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    path TEXT NOT NULL,
    kind TEXT NOT NULL,
    documents INTEGER NOT NULL,
    shape TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    draft TEXT
);
CREATE TABLE exported_rows (
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    rows TEXT NOT NULL
);
CREATE INDEX exported_rows_by_document ON exported_rows (document_id);
CREATE TABLE exported (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    export_id INTEGER NOT NULL REFERENCES exports ON DELETE CASCADE,
    step_id INTEGER NOT NULL,
    rows_id INTEGER NOT NULL,
    posted TEXT,
    PRIMARY KEY (document_id, export_id)
) WITHOUT ROWID;
CREATE INDEX exported_postings ON exported (document_id, export_id, step_id) WHERE posted IS NOT NULL;
CREATE INDEX exported_by_export ON exported (export_id);

CREATE TABLE withheld (
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    name TEXT NOT NULL,
    part TEXT NOT NULL,
    field TEXT NOT NULL,
    decided TEXT NOT NULL
);
CREATE INDEX withheld_by_document ON withheld (document_id);
CREATE TABLE lists (name TEXT PRIMARY KEY, fills TEXT NOT NULL, listing TEXT NOT NULL);

PRAGMA user_version = 1
"""

# In format 1, a project without fields was one whose fields were still to be marked on its first document.
_FORMAT_2 = """
ALTER TABLE documents ADD COLUMN added_as_reference INTEGER NOT NULL DEFAULT 0;
CREATE TABLE contracts (
    document_id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    edition INTEGER NOT NULL,
    version INTEGER NOT NULL,
    clauses BLOB NOT NULL
);
CREATE TABLE rulings (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    name TEXT NOT NULL,
    step_id INTEGER NOT NULL,
    page INTEGER NOT NULL,
    key TEXT,
    verdict TEXT NOT NULL,
    ruling TEXT NOT NULL,
    PRIMARY KEY (document_id, name)
);
CREATE INDEX rulings_by_key ON rulings (key, step_id, verdict) WHERE key IS NOT NULL;
CREATE TABLE seen_files (mark INTEGER PRIMARY KEY);
INSERT INTO settings SELECT 'fields to mark', 'true' FROM settings
WHERE key = 'fields' AND json_extract(value, '$.fields') = '{}' AND json_extract(value, '$.tables') = '{}';

PRAGMA user_version = 2
"""
