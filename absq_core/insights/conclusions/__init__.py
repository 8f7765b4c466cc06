"""The figures, as sentences."""
