"""Frozen model, findings, hashing, project paths, atomic writes and locks."""
