"""The requests, one module for each part of the page. Each parses, calls the library and returns JSON."""
