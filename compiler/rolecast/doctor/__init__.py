"""The checks of `rolecast doctor`. They change nothing, and each fault comes with its fix."""
