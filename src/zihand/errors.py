"""The errors that zihand raises. Each message is one line that names the cause."""

from zihand.messages import Message


class ZihandError(Exception):
    """The base of every error that bad input or a bad request can cause."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class InputError(ZihandError):
    """A file or sample cannot be used."""


class OutputError(ZihandError):
    """A result cannot be written as asked."""


class TrainingError(ZihandError):
    """A network's training went wrong: its losses are not numbers, or it draws the same for every character."""


class MissingExtraError(ZihandError):
    """A job needs a part of zihand that is not installed."""
