"""What the user has read and said: of whole reviews, and of single opinions."""
