"""Readers: source files, host descriptors, host files and the lock, to the model."""
