"""The build graph: find what is stale, run it through doit, then write, merge and prune."""
