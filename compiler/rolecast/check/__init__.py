"""Checks: pure functions from the model to findings."""
