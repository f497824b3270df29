"""The errors that a user can act on. Each message names the thing, the cause and the remedy."""


class FieldmarkError(Exception):
    """Some input was refused."""

    exit_code = 1


class WrongCallError(FieldmarkError):
    """The command itself cannot be carried out as it was given."""

    exit_code = 2
