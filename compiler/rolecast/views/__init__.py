"""A project drawn for people: its graphs, its HTML report, and the facts that its docs state."""
