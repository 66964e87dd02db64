"""The code index: symbols parsed with tree-sitter, kept in SQLite and checked before each answer."""
