"""Rolecast's tasks, with the same lock and state as its command line."""

from rolecast.dodo import *  # noqa: F403
