"""Scripts that build the project's own files. Run each with `python -m tools.NAME`."""
