"""The words that people write in a sheet's answer column."""

from badgelink.assets.store.labels import Answer

_WORDS: dict[Answer | None, tuple[str, ...]] = {
    "same": ("same", "s", "yes", "y", "true", "1"),
    "different": ("different", "d", "no", "n", "false", "0"),
    "cannot tell": ("cannot tell", "can't tell", "can’t tell", "unsure", "?"),
    None: ("", "skip"),
}


def read_verdict(text: str | None) -> Answer | None:
    """None for no answer. A word that is not known is a ValueError."""
    word = " ".join((text or "").casefold().split())
    for answer, words in _WORDS.items():
        if word in words:
            return answer
    raise ValueError("the answer must be same, different, cannot tell or empty.")
