"""Aspect-based sentiment quantification."""
