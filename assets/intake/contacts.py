"""How a CRM's contacts differ from registrations: they are kept up to date, and belong to no edition."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.intake.cells import Column, by_value, mask, without
from badgelink.assets.intake.consent import Consent
from badgelink.assets.intake.dates import TIMESTAMP
from badgelink.assets.intake.vocabulary import HEADINGS, sense_of
from badgelink.assets.settings import ConsentKind

DELETED = "deleted in the CRM"
NO_QUESTIONS: dict[str, ConsentKind] = dict.fromkeys(HEADINGS["not_consent_in_a_crm"], "ignore")


def contact_columns(path: Path, fields: Mapping[str, Column], consent: Consent) -> dict[str, Column]:
    """registered_at, answered_at and has_consent, for a file of contacts whose dates have been read.

    A contact is as old as its last change. An opt-out with no date of its own is as recent as the file, since it
    still stood when that was exported. So is any other refusal on a row that does not say when it last changed.
    """
    never = pa.nulls(len(consent.is_opted_out), TIMESTAMP)
    changed, created, answered = (fields.get(name, never) for name in ("registered_at", "created_at", "answered_at"))
    sharing, marketing = (consent.columns[name] for name in ("has_consent", "has_marketing_consent"))
    refuses = mask(pc.invert(sharing)) | mask(pc.invert(marketing))
    is_recent = (consent.is_opted_out | (refuses & mask(pc.is_null(changed)))) & mask(pc.is_null(answered))
    saved = datetime.fromtimestamp(int(path.stat().st_mtime), UTC).replace(tzinfo=None)
    return {
        "registered_at": pc.coalesce(changed, created),
        "answered_at": pc.if_else(is_recent, pa.scalar(saved, TIMESTAMP), answered),
        "has_consent": without(sharing, sharing),  # a yes to sharing holds only at the edition that it was given for
    }


def deleted_rows(fields: Mapping[str, Column]) -> dict[int, str]:
    """By index, the rows that Salesforce's "Export All" takes from the recycle bin."""
    if "deleted" not in fields:
        return {}
    is_deleted = by_value(fields["deleted"], lambda value: sense_of(value, "answers") == "yes", pa.bool_())
    return dict.fromkeys(np.flatnonzero(mask(is_deleted)).tolist(), DELETED)
