-- Format 2. A change here needs a migration in database.py.

-- What users gave.

CREATE TABLE documents (
    id TEXT PRIMARY KEY,
    origin TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    title TEXT,
    date TEXT,
    pages TEXT NOT NULL,
    characters INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX documents_by_origin ON documents (origin, id);
CREATE INDEX documents_by_fingerprint ON documents (fingerprint, id);

CREATE TABLE models (
    digest TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    schema TEXT NOT NULL,
    data BLOB NOT NULL
);

-- Outside claims that validation accepted. `place` tells apart those of one document.
CREATE TABLE adopted (
    fingerprint TEXT NOT NULL,
    place TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (fingerprint, place)
);

-- What a person decided. `relation` is set for a verdict on a fact; `ruled`, once the facts reflect it.
CREATE TABLE judgements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    relation TEXT,
    made TEXT NOT NULL,
    ruled INTEGER NOT NULL DEFAULT false
);

-- The places in texts that each judgement is about.
CREATE TABLE marks (
    judgement INTEGER NOT NULL,
    part INTEGER NOT NULL,
    role TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (judgement, part, role, fingerprint, start, end)
) WITHOUT ROWID;
CREATE INDEX marks_by_fingerprint ON marks (fingerprint);

-- `revision` counts changes to what facts depend on; `derived` is the revision that the facts reflect.
CREATE TABLE state (
    revision INTEGER NOT NULL,
    derived INTEGER NOT NULL,
    features TEXT,
    taking INTEGER NOT NULL DEFAULT false
);
INSERT INTO state (revision, derived) VALUES (0, 0);

-- What is costly to redo.

-- Files that were stored whole, so that a build needn't parse them again.
CREATE TABLE files (origin TEXT PRIMARY KEY, digest TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE readings (fingerprint TEXT PRIMARY KEY, pipeline TEXT NOT NULL, data BLOB NOT NULL);

-- What is derived from the above. Documents are known here by fingerprint, so copies count once.

-- A digest of all that each reading gave to the facts. They are weighed again only where it changes.
CREATE TABLE stamps (fingerprint TEXT PRIMARY KEY, stamp BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE entities (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    aliases TEXT NOT NULL,
    documents INTEGER NOT NULL
);
CREATE INDEX entities_with_fame ON entities (id, documents);
CREATE INDEX entities_by_type ON entities (type, documents DESC, id);

CREATE TABLE names (key TEXT NOT NULL, entity TEXT NOT NULL, PRIMARY KEY (key, entity)) WITHOUT ROWID;
CREATE INDEX names_by_entity ON names (entity);

-- One row an entity, under its number.
CREATE VIRTUAL TABLE name_search USING fts5 (keys);

CREATE TABLE referents (
    fingerprint TEXT NOT NULL,
    number INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    entity TEXT NOT NULL,
    PRIMARY KEY (fingerprint, number)
) WITHOUT ROWID;
CREATE INDEX referents_by_entity ON referents (entity);

-- An id spells a name, so its redirect goes when the document that gave it does.
CREATE TABLE redirects (id TEXT PRIMARY KEY, entity TEXT NOT NULL, fingerprint TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE facts (
    id TEXT PRIMARY KEY,
    subject TEXT NOT NULL,
    relation TEXT NOT NULL,
    object TEXT,
    value TEXT,
    precision TEXT,
    confidence REAL NOT NULL,
    status TEXT NOT NULL,
    relevance REAL,
    reasons TEXT NOT NULL,
    evidence TEXT NOT NULL
);
CREATE INDEX facts_by_subject ON facts (subject, relation, status, confidence);
-- Wide enough to list a hub's neighbours, or the whole graph, without reading any evidence.
CREATE INDEX facts_by_object ON facts (object, relation, status, confidence, subject, id) WHERE object IS NOT NULL;
CREATE INDEX facts_by_relation ON facts (relation, status, confidence);

-- Facts that judgements, conflicts or fuller facts changed or hid, as they were before.
CREATE TABLE drafts AS SELECT * FROM facts;
CREATE UNIQUE INDEX drafts_by_id ON drafts (id);
CREATE INDEX drafts_by_subject ON drafts (subject, relation);
CREATE INDEX drafts_by_object ON drafts (object) WHERE object IS NOT NULL;

-- The fact or entities that each judgement now bears on.
CREATE TABLE rulings (
    judgement INTEGER NOT NULL,
    part INTEGER NOT NULL,
    target TEXT NOT NULL,
    revived INTEGER NOT NULL,
    PRIMARY KEY (judgement, part, target)
) WITHOUT ROWID;
CREATE INDEX rulings_by_target ON rulings (target);
