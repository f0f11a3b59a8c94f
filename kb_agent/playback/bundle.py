"""Joins the JavaScript modules into one script, so that there is no build step.

A widget, or a page that works offline, must be a single text. Each module becomes a function that
returns its exports. Only `import { a, b } from "./file.js";` and `export` before a declaration are
understood. `assets.js` is not a file: it is made here, from kb_agent.drawing and the style sheets.

>>> widget_module("widget", ["plan"]).splitlines()[-1]
'export default { render: host.render };'
"""

import json
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from kb_agent.drawing import PALETTE, css_variables
from kb_agent.drawing.icons import ICONS
from kb_agent.drawing.svg import FONT

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";', re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const|class) (\w+))", re.MULTILINE)
_LOADER = """const loaded = {};
const load = (name) => (loaded[name] ??= modules[name]());
"""


def script(host: str, kinds: Sequence[str]) -> str:
    """A script in which `host` names the exports of hosts/HOST.js, with the views of `kinds`."""
    modules = {"assets.js": _assets(host, kinds)}
    waiting = [f"hosts/{host}.js", *(f"views/{kind}.js" for kind in kinds)]
    while waiting:
        if (name := waiting.pop()) not in modules:
            modules[name], imported = _module(name)
            waiting += imported
    table = "".join(f'"{name}"() {{\n{body}\n}},\n' for name, body in modules.items())
    return f'const modules = {{\n{table}}};\n{_LOADER}const host = load("hosts/{host}.js");\n'


def widget_module(host: str, kinds: Sequence[str]) -> str:
    """The script as anywidget wants it."""
    return script(host, kinds) + "export default { render: host.render };\n"


def _module(name: str) -> tuple[str, list[str]]:
    """A module as the body of a function, and the modules that it imports."""
    imported = []

    def load(statement: re.Match[str]) -> str:
        imported.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[2])))
        return f'const {statement[1]} = load("{imported[-1]}");'

    source = _IMPORT.sub(load, _read(name))
    exports = ", ".join(export for _, export in _EXPORT.findall(source))
    return _EXPORT.sub(r"\1", source) + f"return {{ {exports} }};", imported


def _assets(host: str, kinds: Sequence[str]) -> str:
    styled = [kind for kind in kinds if (_FOLDER / f"views/{kind}.css").exists()]
    styles = {kind: _style(f"{kind}.css") for kind in styled}
    if (_FOLDER / f"hosts/{host}.css").exists():
        styles[host] = _read(f"hosts/{host}.css")
    styles["player"] = _theme() + _read("player/player.css")
    views = ", ".join(f'"{kind}": () => load("views/{kind}.js")' for kind in kinds)
    return (
        f"return {{ICONS: {json.dumps(ICONS)}, STYLES: {json.dumps(styles)}, VIEWS: {{{views}}}}};"
    )


def _style(name: str) -> str:
    """A view's style sheet, with those that it names by `@import "other.css";` put in."""
    return _STYLE_IMPORT.sub(lambda found: _style(found[1]), _read(f"views/{name}"))


def _theme() -> str:
    """The palette as variables, and the classes by which the icons take their colors from it."""
    paints = "".join(
        f".kb-{paint}-{name}{{{paint}:var(--kb-{name})}}"
        for paint in ("fill", "stroke")
        for name in PALETTE
    )
    return (
        f".stage{{--kb-font:{FONT};color-scheme:light;{css_variables('light')}}}"
        f".stage[data-theme=dark]{{color-scheme:dark;{css_variables('dark')}}}{paints}"
    )


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
