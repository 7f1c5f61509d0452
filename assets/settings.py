"""What an organiser may set in `badgelink.toml`. Every key has a default, and an unknown key is an error."""

import re
import tomllib
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import CONTACTS, FIELDS, SETTINGS_FILE

ExtraKind = Literal["identifier", "date", "text", "category"]
ConsentKind = Literal["sharing", "refusal", "marketing", "ignore"]
DateOrder = Literal["day-first", "month-first"]
Role = Literal["buyer", "visitor", "exhibitor", "press", "speaker", "student", "organiser", "other"]
TicketRole = Literal["visitor", "buyer", "student", "exhibitor", "press", "speaker", "organiser"]
Seniority = Literal["owner", "chief", "director", "head", "manager", "staff"]
# One text in quotes, or a list of them.
Texts = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given), Field(min_length=1)
]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Dates(Section):
    order: DateOrder | None = None  # for a file whose own dates do not tell


class Model(Section):
    merge_at: float = Field(default=0.85, gt=0, le=1, strict=True)
    review_at: float = Field(default=0.2, gt=0, le=1, strict=True)
    m_from: Literal["em", "bootstrap", "labels"] = "em"

    @model_validator(mode="after")
    def _review_lies_below_merge(self) -> Self:
        if self.review_at > self.merge_at:
            raise ValueError(f"review_at ({self.review_at}) must not be above merge_at ({self.merge_at})")
        return self


class Schedule(Section):
    cron: str = "0 2 * * *"
    timezone: str = "UTC"
    settle_seconds: int = Field(default=30, ge=1, strict=True)  # how long an export must lie unchanged to have arrived

    @field_validator("timezone")
    @classmethod
    def _is_known(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone. Write one such as 'Europe/Berlin'") from None
        return name


class Retention(Section):
    months: int = Field(ge=6, le=600, strict=True)  # less is likelier a number of years, and more one of days


class Segment(Section):
    """People whom `badgelink leads` counts. They fit one entry of every list that is given."""

    roles: tuple[Role, ...] = ()
    seniority: tuple[Seniority, ...] = ()
    attendee_types: tuple[str, ...] = ()
    title_words: tuple[str, ...] = ()
    carried: dict[str, Texts] = {}  # for a name under [carry], words of which its value must hold one

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.roles or self.seniority or self.attendee_types or self.title_words or self.carried):
            raise ValueError(f"a segment needs at least one of {', '.join(type(self).model_fields)}")
        return self


class Title(Section):
    """What one job title means, in place of what the rules make of it."""

    seniority: Seniority | None = None
    role: Literal["buyer", "other"] | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.seniority or self.role):
            raise ValueError("a title needs a seniority, a role or both")
        return self


class Show(Section):
    order: tuple[str, ...] = ()  # editions of one year, the earliest first
    country: dict[str, str] = {}  # where each edition is held; "" stands for all of them

    @field_validator("country", mode="before")
    @classmethod
    def _names_countries(cls, given: object) -> dict[str, str]:
        from babel import Locale  # slow to import

        by_edition = given if isinstance(given, dict) else {"": given}
        for code in map(str, by_edition.values()):
            if not code.isalpha() or code.upper() not in Locale("en").territories:
                raise ValueError(f"{code!r} is not a country's ISO code. Write one such as 'DE' or 'GB'")
        return {edition: code.lower() for edition, code in by_edition.items()}

    def country_of(self, edition: str) -> str | None:
        return self.country.get(edition) or self.country.get("")


class Settings(Section):
    columns: dict[str, Any] = {}  # field = heading, or a show's table of the same, which may hold an edition's
    extra: dict[str, ExtraKind] = {}
    carry: dict[str, Texts] = {}  # a name of the user's choosing, and the headings that it goes by
    consent: dict[str, ConsentKind] = {}  # what the column under each heading asks
    exhibitors: dict[str, Annotated[str, Field(min_length=1)]] = {}  # the exhibitor for a scan file's name
    encoding: dict[str, str] = {}  # the code page for each file or folder; "" stands for the whole data folder
    dates: Dates = Dates()
    model: Model = Model()
    schedule: Schedule = Schedule()
    retention: Retention | None = None
    segments: dict[str, Segment] = {}
    titles: dict[str, Title] = {}
    shows: dict[str, Show] = {}
    attendee_types: dict[str, TicketRole] = {}  # whom each kind of ticket is for

    @field_validator("columns")
    @classmethod
    def _names_fields(cls, columns: dict[str, Any]) -> dict[str, Any]:
        _check_columns(columns, depth=0)
        return columns

    @field_validator("encoding", mode="before")
    @classmethod
    def _names_encodings(cls, given: object) -> dict[str, str]:
        by_place = given if isinstance(given, dict) else {"": given}
        for name in by_place.values():
            try:
                "a".encode(name)
            except (LookupError, TypeError, ValueError):
                raise ValueError(f"{name!r} is not an encoding. Write one such as 'windows-1250'") from None
        return {place.strip("/"): name for place, name in by_place.items()}

    @model_validator(mode="after")
    def _carries_what_segments_ask_for(self) -> Self:
        if odd := [name for name in self.carry if not re.fullmatch("[a-z][a-z0-9_]*", name)]:
            raise ValueError(f'{odd[0]!r} under [carry] needs a plain name, as in interest = "Product interest"')
        for name, segment in self.segments.items():
            if unknown := segment.carried.keys() - self.carry.keys():
                raise ValueError(f"the segment {name!r} asks for {min(unknown)!r}, which is not under [carry]")
        return self

    def encoding_for(self, file: str) -> str | None:
        """The code page set for a file, given by its path in the data folder. The narrowest place wins."""
        places = [place for place in self.encoding if PurePosixPath(file).is_relative_to(place)]
        return self.encoding[max(places, key=len)] if places else None

    def columns_for(self, show: str, edition: str) -> dict[str, str]:
        """The heading set for each field in one edition. The narrowest table wins."""
        of_show = _table(self.columns, show)
        tables = (self.columns, of_show, _table(of_show, edition))
        return {field: heading for table in tables for field, heading in table.items() if isinstance(heading, str)}

    def merging_at(self, merge_at: float | None) -> "Settings":
        """These settings with the command line's cut-off, which pulls review_at down if it must."""
        if merge_at is None:
            return self
        if not 0 < merge_at <= 1:
            raise BadgelinkError(f"--merge-at {merge_at} is not a probability. Give one above 0 and up to 1.")
        cut_offs = {"merge_at": merge_at, "review_at": min(merge_at, self.model.review_at)}
        return self.model_copy(update={"model": self.model.model_copy(update=cut_offs)})


def _table(parent: dict[str, Any], name: str) -> dict[str, Any]:
    child = parent.get(name)
    return child if isinstance(child, dict) else {}


def _check_columns(table: dict[str, Any], depth: int) -> None:
    for key, value in table.items():
        if isinstance(value, dict) and depth < 2:
            _check_columns(value, depth + 1)
        elif key not in FIELDS:
            raise ValueError(f"{key!r} is not a field. The fields are {', '.join(FIELDS)}")
        elif not isinstance(value, str):
            raise ValueError(f'{key} needs a heading in quotes, such as {key} = "My heading"')


def load_settings(data: Path) -> Settings:
    path = data / SETTINGS_FILE
    if not path.is_file():
        return Settings()
    try:
        settings = Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise BadgelinkError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise BadgelinkError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    except ValidationError as error:
        raise BadgelinkError(f"{path}: " + " ".join(_describe(fault) for fault in error.errors())) from None
    _check_folders(path, settings.columns, data)
    _check_shows(path, settings.shows, data)
    return settings


def _check_folders(path: Path, table: dict[str, Any], folder: Path) -> None:
    """A misspelt show or edition would leave its columns unset, and say nothing."""
    for name, inner in table.items():
        if isinstance(inner, dict):
            if name not in {entry.name for entry in folder.iterdir() if entry.is_dir()}:
                raise BadgelinkError(
                    f"{path}: [columns] names {name!r}, and {folder} has no such folder. "
                    'Write a show as [columns."SHOW"], and an edition as [columns."SHOW"."EDITION"].'
                )
            if name != CONTACTS:
                _check_folders(path, inner, folder / name)
            elif unknown := inner.keys() - {*FIELDS, *_sources(folder / name)}:
                raise BadgelinkError(f"{path}: [columns] names {min(unknown)!r}, which is not in {folder / name}.")


def _sources(contacts: Path) -> set[str]:
    return {entry.name if entry.is_dir() else entry.stem for entry in contacts.iterdir()}


def _check_shows(path: Path, shows: dict[str, Show], data: Path) -> None:
    for name, show in shows.items():
        for folder in (name, *(f"{name}/{edition}" for edition in (*show.order, *show.country))):
            if not (data / folder).is_dir():
                raise BadgelinkError(f"{path}: [shows] names {folder!r}, and {data} has no such folder.")


def _describe(fault: Any) -> str:
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        return f"{key} is not a setting. Remove it, or correct its spelling."
    if fault["type"] in ("float_type", "int_type"):
        return f"{key} must be a number. Write it without quotes."
    return f"{key}: {fault['msg'].removeprefix('Value error, ')}.".removeprefix(": ")
