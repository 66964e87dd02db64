"""Add Rolecast's checks to a project's CI and pre-commit config, keeping what is there."""
