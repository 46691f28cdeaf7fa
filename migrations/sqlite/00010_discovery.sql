-- +goose Up
CREATE TABLE nacos_registries (
    namespace    TEXT PRIMARY KEY REFERENCES namespaces,
    url          TEXT NOT NULL,
    namespace_id TEXT NOT NULL,
    username     TEXT NOT NULL,
    password     BLOB,
    refresh      INTEGER NOT NULL
) STRICT;

CREATE TABLE fixed_services (
    namespace  TEXT NOT NULL REFERENCES namespaces,
    group_name TEXT NOT NULL,
    name       TEXT NOT NULL,
    addresses  TEXT NOT NULL,
    PRIMARY KEY (namespace, group_name, name)
) STRICT;
