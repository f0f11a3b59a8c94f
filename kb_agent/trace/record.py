"""A trace: what the terminal, the widget and the HTML page all draw from.

The envelope is the same for every world. What its `setting`, `steps` and `result` hold depends on
its `kind`, and is declared in the module of that name in `kb_agent.trace.kinds`.
docs/formats.md describes the file.

>>> trace = Trace("wumpus", "A walk", setting={})
>>> words = "(1,2) is safe: no breeze at (1,1), no stench at (1,1)"
>>> trace.cite(words, [(1, 1)]), trace.cite(words, [(1, 1)]), len(trace.proofs)
(0, 0, 1)
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, NotRequired, Self, TypedDict

import msgspec

from kb_agent.files import InputError, Limit, decode, read_bytes, write_whole
from kb_agent.trace import kinds

# A new kind or an optional key leaves the version alone, since every stored trace still reads as
# it did. Removing a key, requiring one or changing its meaning raises it, and needs a migration.
FORMAT, VERSION = "kb-agent trace", 1
TRACE_SIZE = Limit("a trace's size", 200_000_000, "bytes")


# One step of a derivation: its words, with {0}, {1} and so on for squares, and the places of the
# two earlier steps that it comes from, if it is not a premise.
Line = tuple[str, list[int]]


class Proof(TypedDict):
    """Why something is believed, in words, and the squares that give the evidence.

    `steps` has, for each claim that it proves, a place in `derivations` and the squares for it.
    """

    text: str
    evidence: list[tuple[int, int]]
    steps: NotRequired[list[tuple[int, list[tuple[int, int]]]]]


class _Envelope(TypedDict):
    kind: str
    title: str
    setting: dict[str, Any]
    steps: list[dict[str, Any]]
    proofs: list[Proof]
    result: dict[str, Any] | None
    derivations: NotRequired[list[list[Line]]]


@dataclass(repr=False)
class Trace:
    """A run. Each step holds what changed, and names its proofs by their place in `proofs`."""

    kind: str
    title: str
    setting: Any
    steps: list[Any] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)
    result: Any = None  # None while the run goes on, or if it was cut short
    derivations: list[list[Line]] = field(default_factory=list)
    _places: dict[str, int] = field(default_factory=dict, init=False, compare=False)

    def __repr__(self) -> str:
        return f"<{self.kind} trace {self.title!r}, {len(self.steps)} steps>"

    def cite(self, text: str, evidence: Iterable[tuple[int, int]] = ()) -> int:
        """The place of a proof in `proofs`, adding it if it is new."""
        if text not in self._places:
            self._places[text] = len(self.proofs)
            self.proofs.append({"text": text, "evidence": list(evidence)})
        return self._places[text]

    def to_json(self) -> str:
        """The text of the trace's file."""
        parts = {name: getattr(self, name) for name in _Envelope.__annotations__}
        if not self.derivations:
            del parts["derivations"]
        return json.dumps({"format": FORMAT, "version": VERSION, **parts}, separators=(",", ":"))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the trace's file."""
        write_whole(path, self.to_json() + "\n")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a trace's file. Raises InputError if it is damaged or from a newer release."""
        return cls.from_json(decode(read_bytes(path, TRACE_SIZE), path), path)

    @classmethod
    def from_json(cls, text: str, file: str | PathLike[str] | None = None) -> Self:
        """The trace that `text` holds, checked against its kind."""
        data = _parse(text, file)
        _check_version(data, file)
        try:
            envelope = msgspec.convert(data, _Envelope)
            kind = kinds.find(envelope["kind"], file)
            body = msgspec.convert(data, kind.Body)
            kind.check(body, len(envelope["proofs"]))
            proofs, derivations = envelope["proofs"], envelope.get("derivations", [])
            cited = (place for proof in proofs for place, _ in proof.get("steps", ()))
            if not all(0 <= place < len(derivations) for place in cited):
                raise ValueError("a proof cites a derivation that is not in the trace")
        except InputError:
            raise
        except (msgspec.ValidationError, ValueError) as error:
            raise InputError(f"the trace is damaged: {error}", file) from None
        name, title = envelope["kind"], envelope["title"]
        return cls(name, title, proofs=proofs, derivations=derivations, **body)


def _parse(text: str, file: str | PathLike[str] | None) -> Any:
    def refuse(word: str) -> None:
        raise ValueError(f"{word} is not a number")

    try:
        return json.loads(text, parse_constant=refuse)
    except json.JSONDecodeError as error:
        cause = f"this is not a trace, or it is damaged: {error.msg.removesuffix(' at')} here"
        raise InputError(cause, file, error.lineno, error.colno) from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"the trace is damaged: {error}", file) from None


def _check_version(data: Any, file: str | PathLike[str] | None) -> None:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError("this is not a trace; `kb-agent run --trace FILE` writes one", file)
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise InputError("the trace is damaged: it has no format version", file)
    if version > VERSION:
        cause = f"the trace has format version {version}, and this release reads up to {VERSION}"
        raise InputError(f"{cause}; upgrade kb-agent", file)
