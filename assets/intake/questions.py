"""What a heading asks about consent, and what an answer says, from the words in `consent.toml`.

Forms word these questions freely, so a heading is read by its parts: whom it names, what would be done, and whether it
is turned round ("Do not share"). Misreading a refusal as a consent does the most harm, so a heading allows sharing
only if it does so plainly. Any other that looks like consent is `unclear`.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from badgelink.assets.intake.vocabulary import load_words, sense_of

Purpose = Literal[
    "sharing",  # with exhibitors, sponsors, partners or third parties
    "consent",  # the bare word
    "contact",  # of any kind, as in "Do not contact" or a bare "Opt-in"
    "privacy",  # to some use of the details, without saying which
    "marketing",  # the organiser's own
    "terms",  # and anything else that has no bearing on sharing
    "unclear",
]
Answer = Literal["yes", "no", "refusal", "other"]  # a refusal says so in words, whichever way the question was put

_VOCABULARY = load_words("consent.toml")
_WORDS: dict[str, list[str]] = _VOCABULARY["words"]
_LISTS = {
    name: "|".join(sorted(entries, key=len, reverse=True)) for name, entries in (_WORDS | _VOCABULARY["signs"]).items()
}
_PATTERNS = {name: re.compile(rf"\b(?:{entries})\b") for name, entries in _LISTS.items()}
_KNOWN_WORD = re.compile("|".join(_LISTS[name] for name in _WORDS))
_AGAINST = ("negation", "opt_out", "revocation")
_FOR = ("consent", "agreement")
_LONGEST_TEXT = 2_000
_COMPOUND_LETTERS = range(8, 50)
_LONGEST_LABEL = 4  # words; a longer heading is a sentence, and may have words that are not known

# A cell that refuses has a word of each of these kinds. That finds the few in a large column that are worth reading.
REFUSAL_SIGNS = [
    rf"(?i)\b(?:{'|'.join(_LISTS[name] for name in lists)})".replace(" ", r"\W")
    for lists in (_AGAINST, ("opt_out", "sharing", "party", "contact", "channel", *_FOR))
]


@dataclass(frozen=True)
class Question:
    purpose: Purpose
    is_refusal: bool = False  # a yes refuses, as under "Opt-out"
    is_faint: bool = False  # as "Partner contact" is: a question only if its column holds answers
    may_be_a_date: bool = False  # as "Consent date" is


class _Text:
    """A heading or an answer as plain words."""

    def __init__(self, text: str) -> None:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text[:_LONGEST_TEXT])
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced).casefold())
        self.words = " ".join(part for word in re.findall(r"[^\W_]+", plain) for part in _parts(word) or [word])

    def has(self, *lists: str) -> bool:
        return any(_PATTERNS[name].search(self.words) for name in lists)

    def place(self, *lists: str) -> int:
        """Where the first word of these lists starts, or else where the text ends."""
        found = [match.start() for name in lists if (match := _PATTERNS[name].search(self.words))]
        return min(found, default=len(self.words))

    def drop(self, *lists: str) -> None:
        for name in lists:
            self.words = _PATTERNS[name].sub("", self.words)

    def is_only(self, *lists: str) -> bool:
        """Whether it has no word beyond these lists, fillers and years."""
        spans = [match.span() for name in (*lists, "filler") for match in _PATTERNS[name].finditer(self.words)]
        words = re.finditer(r"\b(?!\d{4}\b)\w+", self.words)
        return all(any(start <= word.start() < end for start, end in spans) for word in words)


def _parts(word: str) -> tuple[str, ...]:
    """The known words that a compound is made of, or nothing."""
    return _split(word) if len(word) in _COMPOUND_LETTERS else ()


@lru_cache(10_000)
def _split(word: str) -> tuple[str, ...]:
    if _KNOWN_WORD.fullmatch(word):
        return (word,)
    for cut in range(len(word) - 2, 1, -1):
        for head in (word[:cut], word[:cut].removesuffix("s")):  # the s that joins German and Dutch words
            if len(head) > 1 and _KNOWN_WORD.fullmatch(head) and (rest := _split(word[cut:])):
                return (head, *rest)
    return ()


@lru_cache(10_000)
def question_of(heading: str) -> Question | None:
    """None for a heading that has nothing to do with consent."""
    text = _Text(heading)
    text.drop("either_answer")
    if text.has("any_time") and text.place(*_FOR, "leave", "sharing") < text.place(*_AGAINST):
        text.drop("revocation", "opt_out")
    purpose = _purpose(text)
    if purpose is None:
        return None
    is_plain = text.has(*_FOR, "opt_out", "suspect") or _is_about_sharing(text) or _says_do_not(text)
    if purpose == "terms":
        return Question("terms", is_faint=not is_plain)
    if _is_twisted(text):
        is_harmless = purpose == "marketing" and not text.has("opt_out")
        return Question("terms" if is_harmless else "unclear", is_faint=not is_plain)
    if text.has(*_AGAINST):
        is_narrow = purpose == "sharing" or (purpose == "marketing" and text.has("newsletter"))
        return Question(purpose if is_narrow else "contact", is_refusal=True, is_faint=not is_plain)
    if text.has("about_an_answer") and text.is_only(*_WORDS) and not text.has("leave", "party"):
        return None
    if purpose == "sharing":
        purpose = _kind_of_sharing(text)
    return Question(purpose, is_faint=not is_plain, may_be_a_date=text.has("time"))


def _purpose(text: _Text) -> Purpose | None:
    """What the heading is about, whichever way it is put."""
    is_asked = text.has(*_FOR, *_AGAINST, "leave")
    if text.has("unrelated") and not (text.has("party") and text.has("details") and text.has("sharing")):
        return "terms" if text.has(*_FOR, "opt_out") else None
    if _is_about_sharing(text) or (text.has("scanning") and is_asked):
        return "sharing"
    if text.has("party"):
        if text.has("newsletter") and not text.has("contact", "details"):
            return "marketing"
        if text.has(*_FOR, *_AGAINST, "contact", "details", "marketing") or (is_asked and text.is_only(*_WORDS)):
            return "sharing"
        if text.is_only("party", "channel") and text.words.endswith(("s", "party")):
            return "unclear"  # "Sponsors" may be a consent, where "Sponsor" says what somebody is
    if text.has("newsletter") or (text.has("channel") and is_asked and not text.has("contact")):
        return "marketing"
    if text.has("marketing") and (is_asked or text.is_only("marketing", "channel")):
        return "marketing"
    if text.has("terms") and not text.is_only("consent", "terms"):
        return "terms"
    if (text.has("contact") and (is_asked or "contactable" in text.words)) or text.has("left"):
        return "contact"
    if text.has("consent") and text.is_only("consent", "time"):
        return "consent"
    if text.has("privacy") or (text.has(*_FOR) and text.is_only(*_WORDS)):
        return "terms" if text.has("terms") else "contact" if text.words.startswith("opt") else "privacy"
    if text.has("terms"):
        return "terms"
    is_hiding = text.has("details") and text.has(*_AGAINST)
    return "unclear" if is_hiding or text.has(*_FOR, "opt_out", "suspect") else None


def _is_about_sharing(text: _Text) -> bool:
    if text.words.startswith("please share") and not text.has("party") and " my " not in text.words:
        return False  # "Please share any details of your visit"
    is_bare = text.is_only("sharing", "leave", "contact", "channel", *_AGAINST)
    return text.has("sharing") and (is_bare or text.has("party", "details", *_FOR, "opt_out"))


def _says_do_not(text: _Text) -> bool:
    return bool(re.search(r"\b(do not|don ?t|nicht|ne pas|niet)\b", text.words)) and text.is_only(*_WORDS)


def _is_twisted(text: _Text) -> bool:
    """As in "I do not object", "Untick to share" and "I agree. We will not sell your details"."""
    if text.has("twist"):
        return True
    if not text.has(*_AGAINST):
        return False
    words = text.words.removeprefix("no ") if re.match(r"no (i|do|don|please)\b", text.words) else text.words
    against = "|".join(_LISTS[name] for name in _AGAINST)
    signs = {match[0] for match in re.finditer(rf"\b(?:{against})\b", words)}
    is_double = len(signs - {"pas"}) > 1 and not re.match(r"opt ?out (i|do|don|please)\b", words)
    is_sentence = len(words.split()) > 2 * _LONGEST_LABEL
    first_yes = text.place(*_FOR)
    # German and Dutch put the negation just after the verb: "Ich stimme der Weitergabe nicht zu".
    is_mixed = is_sentence and first_yes < text.place(*_AGAINST) and not re.search(r"\bnicht (zu|ein)$", words)
    return is_double or is_mixed


def _kind_of_sharing(text: _Text) -> Purpose:
    """For a heading that names exhibitors or sharing, and is not turned round: `sharing` if a yes plainly allows it."""
    if not text.has("party") and not text.is_only(*_WORDS):
        return "privacy"  # "Share my profile with other attendees"
    if not text.has("sharing") and text.has("marketing", "terms") and not text.has("contact", "details"):
        # "Third-party marketing consent" hands details over. "Send me partners' offers" need not.
        return "sharing" if text.has(*_FOR) and text.is_only(*_FOR, "party", "marketing") else "privacy"
    is_granted = text.has(*_FOR, "leave")
    if not (text.has("sharing", *_FOR) or (is_granted and text.has("contact", "details", "scanning"))):
        return "privacy" if is_granted else "unclear"
    # A word that is not known may turn the question round, unless the sentence says outright that it agrees.
    is_outright = text.has(*_FOR) or text.place("sharing") == 0 or (is_granted and text.has("sharing"))
    is_sentence = len(text.words.split()) > _LONGEST_LABEL and is_outright
    return "sharing" if is_sentence or text.is_only(*_WORDS) else "unclear"


def answer_of(value: str, purpose: Purpose) -> Answer:
    """What a cell says. A sentence is a yes only if it holds nothing back, and is about what was asked."""
    if listed := sense_of(value, "answers"):
        return "yes" if listed == "yes" else "no" if listed == "no" else "refusal"
    text = _Text(value)
    if text.has("either_answer") or text.words in ("not asked", "not applicable", "not set"):
        return "other"
    if (question := question_of(value)) and question.purpose == purpose == "sharing" and not question.is_refusal:
        return "other" if text.has("reservation") else "yes"  # some forms give a ticked box its own label
    if text.has(*_AGAINST):
        return "refusal"
    topics = ("marketing", "newsletter", "channel") if purpose in ("marketing", "contact") else ()
    is_plain = text.is_only(*_FOR, "leave", "sharing", "party", "details", "contact", *topics)
    says_yes = text.has(*_FOR, "sharing") or bool(re.match(r"(yes|ja|oui|si|(\w+ )?ac+e[pt]t\w*)\b", text.words))
    is_to_others = not text.has("sharing") or text.has("party") or not re.search(r"\bwith\b", text.words)
    return "yes" if is_plain and says_yes and is_to_others else "other"


def refuses_sharing(value: str) -> bool:
    """Whether a cell says "do not share my details", or the like, under whatever heading."""
    text = _Text(value)
    is_to_exhibitors = text.has("party") and text.has("contact", "details")
    return text.has(*_AGAINST) and not text.has("unrelated") and (_is_about_sharing(text) or is_to_exhibitors)


def opts_out(value: str) -> bool:
    """Whether a cell says "opted out" or "do not contact", and nothing else."""
    question = question_of(value)
    return question == Question("contact", is_refusal=True) and _Text(value).is_only(*_WORDS)
