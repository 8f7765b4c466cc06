"""The selection and the user's analyses. Nothing else touches session state."""
