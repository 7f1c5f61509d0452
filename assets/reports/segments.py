"""The kinds of people that an exhibitor asks about. Senior buyers come first, and an organiser may add others."""

from collections.abc import Mapping

from badgelink.assets.settings import Segment
from badgelink.assets.text import listed, plain_sql

SENIOR_BUYERS = "senior buyers"
SENIORITY_NAMES = {
    "owner": "owner",
    "chief": "C-level",
    "director": "director",
    "head": "head of department",
    "manager": "manager",
    "staff": "staff",
}
ROLE_NAMES = {"exhibitor": "exhibitor's staff", "visitor": "declared no buyer", "other": "not in purchasing"}
_DEFAULTS = {SENIOR_BUYERS: Segment(roles=("buyer",), seniority=("head", "director", "chief", "owner"))}
_CARRIED = "$carried::struct(name varchar, words varchar[])[]"
_VALUE = "json_extract_string(carried, asked.name)"

# A condition on lead_profiles, with a segment's lists as parameters. It is null where too little is known.
IN_SEGMENT = f"""
    (len($roles::varchar[]) = 0 or list_contains($roles::varchar[], buying_role))
    and (len($seniority::varchar[]) = 0 or list_contains($seniority::varchar[], seniority))
    and (len($attendee_types::varchar[]) = 0
        or list_contains([lower(kind) for kind in $attendee_types::varchar[]], lower(attendee_type)))
    and (len($title_words::varchar[]) = 0 or list_bool_or(
        [contains({plain_sql("job_title")}, {plain_sql("word")}) for word in $title_words::varchar[]]))
    and list_reduce(
        [list_bool_or([contains({plain_sql(_VALUE)}, {plain_sql("word")}) for word in asked.words])
            for asked in {_CARRIED}],
        lambda so_far, fits: so_far and fits, true)
"""

# Whether a person said all that the segment asks about. Only they show how the rest would have answered: a clerk with
# no role is known to be out, where a director with none is not known to be in.
SAID_ENOUGH = f"""
    (len($roles::varchar[]) = 0 or buying_role is not null)
    and (len($seniority::varchar[]) = 0 or seniority is not null)
    and (len($attendee_types::varchar[]) = 0 or attendee_type is not null)
    and (len($title_words::varchar[]) = 0 or job_title is not null)
    and not list_contains([{_VALUE} is null for asked in {_CARRIED}], true)
"""


def rests_on(basis: str) -> str:
    """A condition like IN_SEGMENT: whether anything that the segment asks about is known on this basis."""
    return f"""coalesce(
        (len($roles::varchar[]) > 0 and role_basis = '{basis}')
        or (len($seniority::varchar[]) > 0 and seniority_basis = '{basis}')
        or (len($attendee_types::varchar[]) + len({_CARRIED}) > 0 and '{basis}' = 'declared')
        or (len($title_words::varchar[]) > 0 and title_basis = '{basis}'), false)"""


def parameters_of(segment: Segment) -> dict[str, list]:
    carried = [{"name": name, "words": list(words)} for name, words in segment.carried.items()]
    return segment.model_dump(mode="json") | {"carried": carried}


def with_defaults(segments: Mapping[str, Segment]) -> dict[str, Segment]:
    """Segments by the name that is printed. `[segments.senior_buyers]` replaces the default of that name."""
    named = {name.replace("_", " "): segment for name, segment in segments.items()}
    return _DEFAULTS | {SENIOR_BUYERS if _means_senior_buyers(name) else name: each for name, each in named.items()}


def _means_senior_buyers(name: str) -> bool:
    return name.lower().replace("-", " ").removesuffix("s") == SENIOR_BUYERS.removesuffix("s")


def definition(segment: Segment) -> str:
    """The segment in words, as every answer prints it."""
    asked = {
        "role is": segment.roles,
        "seniority is": [SENIORITY_NAMES[level] for level in segment.seniority],
        "attendee type is": segment.attendee_types,
        "job title contains": segment.title_words,
        **{f"{name.replace('_', ' ')} contains": words for name, words in segment.carried.items()},
    }
    clauses = [f"whose {what} {listed(values, 'or')}" for what, values in asked.items() if values]
    return "people " + ", and ".join(clauses)
