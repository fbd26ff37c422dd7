"""The studio: a local web app that parses, calls the library and shows the result. `static/` is its page."""
