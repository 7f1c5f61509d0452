"""Writing a file that may hold personal data: whole or not at all, private to its owner, and safe from a power cut.

A file is drafted in a hidden folder beside its place. A command that is killed leaves that folder behind, so each is
noted in the warehouse while it exists, where an erasure finds it.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
_DRAFT, _NOTE = ".badgelink-writing-", ".draft-note-"
_notes_folder: ContextVar[Path | None] = ContextVar("notes_folder", default=None)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds.

    It lies in a private folder of its own, which a writer may use for temporary files.
    """
    make_folder(path.parent)
    folder = path.parent.resolve() / f"{_DRAFT}{secrets.token_hex(6)}"
    with _noted(folder):
        folder.mkdir(PRIVATE_FOLDER)
        try:
            yield (draft := folder / f"draft{path.suffix}")
            draft.chmod(PRIVATE_FILE)
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        sync_folder(path.parent)


def make_folder(folder: Path) -> None:
    """Make it if there is none, private to its owner. One that exists keeps its permissions."""
    if not folder.is_dir():
        folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Put on disk which files the folder holds. Windows cannot open a folder, and needs no such step."""
    with suppress(PermissionError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def noting_drafts(warehouse: Path) -> Iterator[None]:
    """Within the block, every draft is noted in this warehouse folder, if it exists."""
    before = _notes_folder.set(warehouse)
    try:
        yield
    finally:
        _notes_folder.reset(before)


def remove_drafts(warehouse: Path) -> None:
    """Delete every draft that is noted in this warehouse folder or lies in it, even one that is being written."""
    for note in warehouse.glob(f"{_NOTE}*"):
        folder = Path(os.fsdecode(note.read_bytes()))
        if folder.name == _DRAFT + note.name.removeprefix(_NOTE) and folder.is_dir():
            shutil.rmtree(folder)
        note.unlink(missing_ok=True)
    for folder in warehouse.glob(f"{_DRAFT}*"):
        shutil.rmtree(folder)


@contextmanager
def _noted(folder: Path) -> Iterator[None]:
    notes = _notes_folder.get()
    if notes is None or not os.access(notes, os.W_OK):
        yield
        return
    note = notes / (_NOTE + folder.name.removeprefix(_DRAFT))
    try:
        note.write_bytes(os.fsencode(folder))
        yield
    finally:
        note.unlink(missing_ok=True)
