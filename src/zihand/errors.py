"""The errors that zihand raises. Each message is one line that names the cause."""


class ZihandError(Exception):
    """The base of every error that bad input or a bad request can cause."""


class InputError(ZihandError):
    """A file or sample cannot be used."""


class OutputError(ZihandError):
    """A result cannot be written as asked."""
