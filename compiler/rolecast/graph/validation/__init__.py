"""The validators as tasks: what each one reads, its cache, and its verdict."""
