"""One module per page. Each has a `show` function."""
