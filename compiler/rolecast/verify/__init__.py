"""Run the real hosts, offline, against a scripted model."""
