"""The steps of `init` and `import` that render or write."""
