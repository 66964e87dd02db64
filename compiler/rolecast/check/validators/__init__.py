"""What `rolecast validate` checks beyond the compiler: pure functions from text to findings."""
