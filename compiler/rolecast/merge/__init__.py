"""Edit files that Rolecast shares with the user, and keep every byte that is not its own."""
