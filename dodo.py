"""Rolecast's tasks, with the same lock and state as its command line."""

from rolecast.graph.dodo import *  # noqa: F403
