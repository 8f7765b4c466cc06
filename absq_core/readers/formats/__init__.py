"""A module for each kind of file: its bytes to a table, or to a corpus if it is labelled."""
