"""The explorer on a web page. All but `assets` also runs in the reader's browser, on the standard library alone."""
