"""The project's own site. Pages are made by plain functions; hook.py only hands them to mkdocs."""
