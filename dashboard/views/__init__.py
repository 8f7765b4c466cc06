"""A script for each page."""
