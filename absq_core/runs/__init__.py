"""What a server needs: a queue of long work with its progress, and a store of analyses."""
