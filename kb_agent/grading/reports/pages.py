"""The HTML pages. Everything put into one is escaped, and none needs a network."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from kb_agent.grading.reports.spreadsheets import figure

# Markdown would take these for emphasis: the stars of 2*3 + 1*1, and the underscores of __init__.
_CODE = re.compile(r"(?<=[\w)\]])\*+(?=[\w(\[-])|_+")


def render(template: str, **facts: object) -> str:
    """A page from templates/."""
    return _environment().get_template(template).render(facts)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("kb_agent.grading"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["figure"] = lambda number: figure(round(number, 2))
    markdown = MarkdownIt("js-default", {"breaks": True})  # which escapes any HTML in the text
    markdown.inline.ruler.before("emphasis", "code_stays", _not_emphasis)
    environment.filters["markdown"] = lambda text: Markup(markdown.render(text))
    return environment


def _not_emphasis(state: StateInline, silent: bool) -> bool:
    if found := _CODE.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)
