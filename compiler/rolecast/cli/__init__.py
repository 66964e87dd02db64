"""The command line: a module per command, imported on demand."""
