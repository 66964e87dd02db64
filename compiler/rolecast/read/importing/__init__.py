"""Host files, and other tools' source trees, to drafts of Rolecast source."""
