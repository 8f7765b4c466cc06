"""Themes: the specific things that many reviews say. A negative one is a problem."""

from absq_core.categories.themes.discovery import discover
from absq_core.categories.themes.finding import find_themes, theme_table
from absq_core.categories.themes.wording import themes_by_wording

__all__ = ["discover", "find_themes", "theme_table", "themes_by_wording"]
