"""Run hooks. Hosts call this on every tool use, so each module imports little, and imports it late."""
