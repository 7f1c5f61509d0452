"""What a run shows while it works."""

import io
import os
import re
from contextlib import redirect_stdout

import pytest

from badgelink.app.progress import showing_progress


def shown(capsys):
    with showing_progress() as announce:
        for group in ("intake", "people", "scans", "people", "report"):
            announce(group)
    return capsys.readouterr().out


def test_a_log_gets_each_stage_once_with_its_time_and_no_bar(capsys):
    assert re.sub(r" +\d+\.\d s$", "", shown(capsys), flags=re.MULTILINE).splitlines() == [
        "  Starting Dagster and dbt",
        "  Reading the exports",
        "  Linking across employers",
        "  Matching scans",
        "  Publishing",
    ]


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    for name in ("TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "━" in shown(capsys)


def test_a_stage_that_fails_is_not_shown_as_done(capsys):
    with pytest.raises(OSError), showing_progress() as announce:
        announce("intake")
        raise OSError
    assert "Reading" not in capsys.readouterr().out


def test_a_closed_pipe_stops_no_run():
    reading, writing = os.pipe()
    os.close(reading)
    with (
        io.TextIOWrapper(io.FileIO(writing, "w"), write_through=True) as pipe,
        redirect_stdout(pipe),
        showing_progress() as announce,
    ):
        announce("intake")
        with pytest.raises(BrokenPipeError):
            print("anything else")
