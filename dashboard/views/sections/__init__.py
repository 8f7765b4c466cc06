"""Parts of a page that only that page draws."""
