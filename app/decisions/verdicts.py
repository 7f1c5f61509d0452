"""The words that people write in a sheet's answer column."""

_WORDS = {
    **dict.fromkeys(["same", "s", "yes", "y", "true", "1"], True),
    **dict.fromkeys(["different", "d", "no", "n", "false", "0"], False),
    **dict.fromkeys(["", "skip", "unsure", "?"]),
}


def read_verdict(text: str | None) -> bool | None:
    """True for the same person, False for two, None for no answer. Any other word is a ValueError."""
    word = (text or "").strip().casefold()
    if word not in _WORDS:
        raise ValueError("the answer must be same, different or empty.")
    return _WORDS[word]
