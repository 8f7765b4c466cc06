"""Correcting the shares of sentiment by opinions that were checked."""
