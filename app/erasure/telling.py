"""What `erase` says before and after."""

from itertools import groupby

from badgelink.app.erasure.erasing import Erasure
from badgelink.assets.store.exports import in_words
from badgelink.assets.text import aligned, counted, listed, printable

_STRANGER = "a visitor who was only scanned"


def preview(erasure: Erasure) -> str:
    parts = [
        f"{printable(each)} was already erased, at {when}." for each, when in erasure.request.already_erased.items()
    ]
    for whose, lines in groupby(erasure.lines, lambda line: line.whose):
        rows = [(each.kind, each.name, each.email, each.company, each.source_file, each.source_line) for each in lines]
        parts.append(f"To be removed, for {f'person {whose}' if whose else _STRANGER}:")
        parts.append(aligned([("what", "name", "email", "company", "file", "line"), *rows]))
    if addresses := erasure.request.absent_addresses:
        parts += ["Not in the warehouse, and to be kept out of it:", aligned([[each] for each in addresses])]
    if erasure.lookalikes:
        parts.append(
            f"These stay, but may be the same person: {listed(erasure.lookalikes)}. "
            "Look at them with `badgelink explain`, and erase any that are."
        )
    if erasure.exhibitors:
        holders = [(exhibitor, holds, whose or _STRANGER) for exhibitor, holds, whose in erasure.exhibitors]
        parts += ["Exhibitors to tell:", aligned(holders)]
    if erasure.feeds:
        parts += ["To tell, by a `badgelink export` to each:", aligned([[in_words(feed)] for feed in erasure.feeds])]
    return "\n".join(parts)


def aftermath(erasure: Erasure) -> str:
    if not erasure.lines:
        return "\nKept out from now on."
    parts = [f"\nErased. badgelink never changes its input, so {counted(len(erasure.lines), 'line')} must be cleaned:"]
    in_order = sorted(erasure.lines, key=lambda line: (line.source_file, line.source_line))
    for name, group in groupby(in_order, lambda line: line.source_file):
        lines = [f"{line.source_line}{' (email only)' * (line.kind == 'email only')}" for line in group]
        parts.append(printable(f"  {name}: line{'s' * (len(lines) > 1)} {listed(lines)}"))
    parts += [printable(f"  {name}: has repeated rows, so search it for copies") for name in erasure.copies]
    parts.append("Clean earlier exports, lead reports, disclosures and backups too.")
    return "\n".join(parts)
