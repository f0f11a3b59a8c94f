"""DIMACS CNF: the clauses of Russell and Norvig's section 7.5.2, as SAT solvers exchange them.

A clause is a row of numbers that ends in 0. Here variable 7 is the symbol X7, and -7 is ~X7.

>>> parse_dimacs("c Rain => Wet, and Rain\\np cnf 2 2\\n-1 2 0\\n1 0\\n")
(2, [[-1, 2], [1]])
"""

import importlib
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from os import PathLike
from pathlib import Path

from kb_agent.files import TEXT_SIZE, InputError, Limit, clean, decode, excerpt, read_bytes
from kb_agent.logic.literals import NO, YES, Clause, variables_in
from kb_agent.logic.sentences import Compound, Sentence, Symbol

File = str | PathLike[str]

VARIABLES = Limit("a DIMACS variable's number", 1_000_000, "variables")
_UNUSED = "c unused variables: {}, made false by the first clauses"
_PACKED = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".lzma": "lzma"}  # suffix -> module


def read_dimacs(path: File) -> tuple[list[str], Iterator[Sentence]]:
    """A file's symbols, which include those that only its header counts, and its clauses."""
    text = clean(decode(_unpacked(path), path))
    size, clauses = parse_dimacs(text, path)
    clauses, unused = _without_unused(text, clauses)
    symbols = [Symbol(f"X{n}") for n in range(1, size + 1)]
    literals = {n: symbols[n - 1] if n > 0 else ~symbols[-n - 1] for n in set().union(*clauses)}
    sentences = (
        literals[c[0]] if len(c) == 1 else Compound("|", tuple(map(literals.__getitem__, c)))
        for c in clauses
    )
    return [symbol.name for n, symbol in enumerate(symbols, 1) if n not in unused], sentences


def parse_dimacs(text: str, file: File | None = None) -> tuple[int, list[Clause]]:
    """The number of variables, and the clauses. The header and the last 0 may be missing."""
    header: tuple[int, int, int] | None = None  # the variables and clauses promised, and the line
    clauses: list[Clause] = [[]]
    for number, line in enumerate(text.split("\n"), 1):
        words = re.split(r"(?i)(?:^|\s)c", line)[0].split()  # a comment may follow a clause
        if words[:1] == ["%"]:  # SATLIB ends a file with "%" and then a 0, which is no clause
            break
        if words and words[0] in "pP":
            if header or clauses != [[]]:
                raise InputError("the header must come once, before the clauses", file, number)
            header = *_header(line, file, number), number
            continue
        for word in words:
            if not re.fullmatch(r"[-+]?[0-9]{1,12}", word):
                raise InputError(f"a literal is a whole number, not {excerpt(word)}", file, number)
            if literal := int(word):
                VARIABLES.check(abs(literal), file, number)
                clauses[-1].append(literal)
            else:
                clauses.append([])
    if not clauses[-1]:
        clauses.pop()
    size = max((abs(literal) for clause in clauses for literal in clause), default=0)
    if header:
        return _held_to(header, size, clauses, file)
    if not clauses:
        raise InputError("there is no header, such as 'p cnf 3 2', and no clause", file)
    return size, clauses


def write_dimacs(clauses: Iterable[Clause], numbers: dict[str, int]) -> str:
    """The text for clauses whose symbols have these `numbers`. A comment names each symbol.

    A variable that only fills a gap, as 1 to 6 do below X7, is made false, so it adds no models.
    """
    kept = [[n for n in clause if n != NO] for clause in clauses if YES not in clause]
    new = {
        number: int(name[1:])
        for name, number in numbers.items()
        if re.fullmatch(r"X[1-9][0-9]{0,6}", name) and int(name[1:]) <= VARIABLES.most
    }
    others = [*numbers.values(), *sorted(variables_in(kept) - set(numbers.values()))]
    others = [number for number in others if number not in new]
    new |= {number: n for n, number in enumerate(others, max(new.values(), default=0) + 1)}
    named = {new[number]: " ".join(name.split()) for name, number in numbers.items()}
    lines = [f"c {n} {name}" for n, name in sorted(named.items()) if name != f"X{n}"]
    size = max(new.values(), default=0)
    unused = sorted(set(range(1, size)) - set(new.values()))
    if unused:
        lines.append(_UNUSED.format(len(unused)))
    lines.append(f"p cnf {size} {len(kept) + len(unused)}")
    lines += [f"{-n} 0" for n in unused]
    for clause in kept:
        lines.append(" ".join([*(str(new[n] if n > 0 else -new[-n]) for n in clause), "0"]))
    return "\n".join(lines) + "\n"


def _without_unused(text: str, clauses: list[Clause]) -> tuple[list[Clause], set[int]]:
    """The clauses without those by which `write_dimacs` fills gaps, and the gaps' variables."""
    note = re.search(f"(?m)^{_UNUSED.format('([0-9]{1,7})')}$", text)
    fillers, rest = (clauses[: int(note[1])], clauses[int(note[1]) :]) if note else ([], clauses)
    unused = {-clause[0] for clause in fillers if len(clause) == 1 and clause[0] < 0}
    is_as_written = len(unused) == len(fillers) and unused.isdisjoint(map(abs, chain(*rest)))
    return (rest, unused) if is_as_written else (clauses, set())


def _header(line: str, file: File | None, number: int) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(?i)\s*p\s+cnf\s+([0-9]{1,12})\s+([0-9]{1,12})\s*", line)):
        cause = f"only plain CNF is read, whose header is like 'p cnf 3 2', not {excerpt(line)}"
        raise InputError(cause, file, number)
    VARIABLES.check(int(found[1]), file, number)
    return int(found[1]), int(found[2])


def _held_to(
    header: tuple[int, int, int], size: int, clauses: list[Clause], file: File | None
) -> tuple[int, list[Clause]]:
    """Lost clauses would give wrong answers, so they are refused. More than promised are read."""
    variables, promised, line = header
    if len(clauses) == promised + 1 and not clauses[-1]:  # SATLIB's last 0, without its "%"
        clauses.pop()
    cause = f"the header promises {promised:,} clauses over {variables:,} variables"
    cause += f", but there are {len(clauses):,} over {size:,}"
    if len(clauses) < promised:
        raise InputError(f"{cause}: is the file cut short, or a 0 missing?", file, line)
    if len(clauses) > promised or size > variables:
        warnings.warn(str(InputError(f"{cause}; all are read", file, line)), stacklevel=5)
    return max(size, variables), clauses


def _unpacked(path: File) -> bytes:
    data, suffix = read_bytes(path), Path(path).suffix.lower()
    if suffix in _PACKED:
        try:
            with importlib.import_module(_PACKED[suffix]).open(io.BytesIO(data)) as packed:
                data = packed.read(TEXT_SIZE.most + 1)
        except Exception as error:  # each module has errors of its own
            raise InputError(f"cannot be unpacked: {error}", path) from None
        TEXT_SIZE.check(len(data), path)
    return data
