"""What agents call while they work. It reads compiled JSON, never sources."""
