-- +goose Up
-- In every table, seq is the key that other tables and the search index use, id is the name that
-- users see, and extra holds as JSON what an imported record had beyond our columns. Long texts
-- come last, so that reading a list does not walk through them.

CREATE TABLE characters (
    seq                       INTEGER PRIMARY KEY,
    namespace                 TEXT NOT NULL REFERENCES namespaces,
    id                        TEXT NOT NULL,
    revision                  INTEGER NOT NULL,
    created_at                INTEGER NOT NULL,
    updated_at                INTEGER NOT NULL,
    name                      TEXT NOT NULL,
    nickname                  TEXT NOT NULL,
    tags                      TEXT NOT NULL,
    description               TEXT NOT NULL,
    personality               TEXT NOT NULL,
    scenario                  TEXT NOT NULL,
    system_prompt             TEXT NOT NULL,
    first_message             TEXT NOT NULL,
    rules                     TEXT NOT NULL,
    alternate_greetings       TEXT NOT NULL,
    example_dialogue          TEXT NOT NULL,
    post_history_instructions TEXT NOT NULL,
    basic_info                TEXT NOT NULL,
    response_format           TEXT NOT NULL,
    extra                     TEXT,
    UNIQUE (namespace, id)
) STRICT;

CREATE INDEX characters_listed ON characters (namespace, created_at, seq);

CREATE TABLE avatars (
    character_seq INTEGER PRIMARY KEY REFERENCES characters ON DELETE CASCADE,
    media_type    TEXT NOT NULL,
    image         BLOB NOT NULL
) STRICT;

CREATE TABLE sessions (
    seq             INTEGER PRIMARY KEY,
    namespace       TEXT NOT NULL REFERENCES namespaces,
    id              TEXT NOT NULL,
    revision        INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    message_count   INTEGER NOT NULL DEFAULT 0,
    last_message_at INTEGER NOT NULL DEFAULT 0,
    name            TEXT NOT NULL,
    type            TEXT NOT NULL,
    mode            TEXT NOT NULL,
    sender_name     TEXT NOT NULL,
    user_name       TEXT NOT NULL,
    character_id    TEXT,
    archived        INTEGER NOT NULL,
    tags            TEXT NOT NULL,
    system_prompt   TEXT NOT NULL,
    scenario        TEXT NOT NULL,
    extra           TEXT,
    UNIQUE (namespace, id),
    FOREIGN KEY (namespace, character_id) REFERENCES characters (namespace, id)
) STRICT;

CREATE INDEX sessions_listed ON sessions (namespace, created_at, seq, archived);
CREATE INDEX sessions_archived ON sessions (namespace, created_at, seq) WHERE archived = 1;
CREATE INDEX sessions_by_character ON sessions (namespace, character_id, created_at, seq);

CREATE TABLE messages (
    seq         INTEGER PRIMARY KEY,
    session_seq INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id          TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    role        TEXT NOT NULL,
    sender      TEXT NOT NULL,
    source      TEXT NOT NULL,
    content     TEXT NOT NULL,
    meta        TEXT,
    -- With id first, new entries share the index's last page whatever their session.
    UNIQUE (id, session_seq)
) STRICT;

CREATE INDEX messages_in_order ON messages (session_seq, seq, role);

-- How a model wrote a message, as JSON. It is apart from meta, which agents are sent.
CREATE TABLE replies (
    message_seq INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    session_seq INTEGER NOT NULL,
    record      TEXT NOT NULL
) STRICT;

CREATE INDEX replies_in_order ON replies (session_seq, message_seq);

CREATE TABLE world_books (
    seq         INTEGER PRIMARY KEY,
    namespace   TEXT NOT NULL REFERENCES namespaces,
    id          TEXT NOT NULL,
    revision    INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL,
    entry_count INTEGER NOT NULL DEFAULT 0,
    enabled     INTEGER NOT NULL,
    name        TEXT NOT NULL,
    description TEXT NOT NULL,
    extra       TEXT,
    UNIQUE (namespace, id)
) STRICT;

CREATE INDEX world_books_listed ON world_books (namespace, created_at, seq);

CREATE TABLE book_characters (
    book_seq      INTEGER NOT NULL REFERENCES world_books ON DELETE CASCADE,
    character_seq INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    PRIMARY KEY (book_seq, character_seq)
) STRICT;

CREATE INDEX book_characters_by_character ON book_characters (character_seq);

CREATE TABLE book_entries (
    seq             INTEGER PRIMARY KEY,
    book_seq        INTEGER NOT NULL REFERENCES world_books ON DELETE CASCADE,
    id              TEXT NOT NULL,
    revision        INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    name            TEXT NOT NULL,
    enabled         INTEGER NOT NULL,
    always_on       INTEGER NOT NULL,
    priority        INTEGER NOT NULL,
    entry_type      TEXT NOT NULL,
    keywords        TEXT NOT NULL,
    match_mode      TEXT NOT NULL,
    secondary_keys  TEXT NOT NULL,
    secondary_logic TEXT NOT NULL,
    case_sensitive  INTEGER NOT NULL,
    whole_words     INTEGER NOT NULL,
    use_regex       INTEGER NOT NULL,
    probability     INTEGER NOT NULL,
    position        TEXT NOT NULL,
    content         TEXT NOT NULL,
    extra           TEXT,
    UNIQUE (book_seq, id)
) STRICT;

CREATE INDEX book_entries_in_order ON book_entries (book_seq, seq);

CREATE TABLE memories (
    seq            INTEGER PRIMARY KEY,
    namespace      TEXT NOT NULL REFERENCES namespaces,
    id             TEXT NOT NULL,
    revision       INTEGER NOT NULL,
    created_at     INTEGER NOT NULL,
    updated_at     INTEGER NOT NULL,
    -- Whatever the agent calls its user, group or chat; not a reference.
    target_id      TEXT NOT NULL,
    character_name TEXT NOT NULL,
    type           TEXT NOT NULL,
    priority       TEXT NOT NULL,
    expire_days    INTEGER NOT NULL,
    -- 0 is never.
    expires_at     INTEGER NOT NULL,
    title          TEXT NOT NULL,
    content        TEXT NOT NULL,
    extra          TEXT,
    UNIQUE (namespace, id)
) STRICT;

CREATE INDEX memories_listed ON memories (namespace, created_at, seq, type, expires_at);
CREATE INDEX memories_by_target ON memories (namespace, target_id, created_at, seq, type, expires_at) WHERE target_id <> '';
CREATE INDEX memories_by_character ON memories (namespace, character_name, created_at, seq, type, expires_at) WHERE character_name <> '';
CREATE INDEX memories_expiring ON memories (namespace, expires_at) WHERE expires_at > 0;
CREATE INDEX memories_pinned ON memories (namespace, target_id, created_at, seq) WHERE priority = 'high';

CREATE TABLE documents (
    seq        INTEGER PRIMARY KEY,
    namespace  TEXT NOT NULL REFERENCES namespaces,
    id         TEXT NOT NULL,
    revision   INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    title      TEXT NOT NULL,
    source     TEXT NOT NULL,
    tags       TEXT NOT NULL,
    size       INTEGER NOT NULL,
    preview    TEXT NOT NULL,
    extra      TEXT,
    content    TEXT NOT NULL,
    UNIQUE (namespace, id)
) STRICT;

CREATE INDEX documents_listed ON documents (namespace, created_at, seq);

CREATE TABLE ai_models (
    seq          INTEGER PRIMARY KEY,
    namespace    TEXT NOT NULL REFERENCES namespaces,
    id           TEXT NOT NULL,
    revision     INTEGER NOT NULL,
    created_at   INTEGER NOT NULL,
    updated_at   INTEGER NOT NULL,
    name         TEXT NOT NULL,
    provider     TEXT NOT NULL,
    model        TEXT NOT NULL,
    purpose      TEXT NOT NULL,
    enabled      INTEGER NOT NULL,
    base_url     TEXT NOT NULL,
    -- Sealed by the vault.
    api_key      BLOB,
    temperature  REAL NOT NULL,
    max_tokens   INTEGER NOT NULL,
    priority     INTEGER NOT NULL,
    input_price  REAL NOT NULL,
    output_price REAL NOT NULL,
    extra        TEXT,
    UNIQUE (namespace, id)
) STRICT;

CREATE INDEX ai_models_listed ON ai_models (namespace, created_at, seq);

-- By the model's name, not its row: outside agents report models that are not configured here.
CREATE TABLE token_usage (
    namespace        TEXT NOT NULL REFERENCES namespaces ON DELETE CASCADE,
    model            TEXT NOT NULL,
    day              TEXT NOT NULL,
    input_tokens     INTEGER NOT NULL,
    output_tokens    INTEGER NOT NULL,
    requests         INTEGER NOT NULL,
    unknown_requests INTEGER NOT NULL,
    cost             REAL NOT NULL,
    PRIMARY KEY (namespace, model, day)
) STRICT;

CREATE INDEX token_usage_by_day ON token_usage (namespace, day);

-- How many rows each table holds in each namespace, so that no page has to count them.
CREATE TABLE row_counts (
    namespace  TEXT NOT NULL REFERENCES namespaces ON DELETE CASCADE,
    table_name TEXT NOT NULL,
    total      INTEGER NOT NULL,
    PRIMARY KEY (namespace, table_name)
) STRICT;
