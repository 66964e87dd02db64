"""Runs: an append-only event log, and all that is worked out from it.

Agents and hooks call this on every step, so it imports `os`, `json` and `time` and little else.
"""
