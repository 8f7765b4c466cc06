"""What adding a later file does to an analysis's tables. docs/adding.md gives the rules."""
