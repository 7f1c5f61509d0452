"""Who made a decision, and when."""

import getpass
from datetime import UTC, datetime

LONGEST_NAME = 80


def author(name: str | None = None) -> str:
    """The name given, on one line, or else the user's login."""
    return " ".join((name or "").split())[:LONGEST_NAME] or _login()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under a user id that has no name
        return "unknown"
