"""The one kind of error that users see."""


class BadgelinkError(Exception):
    """Something that the user can put right. The message names the cause and the remedy, and no person."""
