"""The review loop: a state machine that an agent drives and cannot shortcut."""
