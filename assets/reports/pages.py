"""Pages that stand alone: styles and charts are inline, there is no script, and users' text is escaped."""

import re
import shlex
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from badgelink.assets import text
from badgelink.assets.files import replacing


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        number="{:,}".format, capital=text.capital, counted=text.counted, percent=text.percent, signed=text.signed
    )
    templates.filters.update(with_code=_with_code, as_arguments=shlex.join)
    return templates


def _with_code(message: str) -> Markup:
    """A message written for the terminal, with what stood in backticks set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def render(template: str, **facts: object) -> str:
    return _templates().get_template(template).render(facts)


def write_page(template: str, path: Path, **facts: object) -> None:
    page = render(template, **facts)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
