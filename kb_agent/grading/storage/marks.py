"""The mark of one cell, as a record keeps it."""

import msgspec


class Mark(msgspec.Struct, frozen=True, omit_defaults=True):
    """What grading says of one graded or answered cell."""

    score: float | None = None  # None is for a person to decide
    failure: str | None = None
    blank: bool = False
    points: float | None = None  # what a test was worth
    made_for: str | None = None  # in a problem set, the id that chose its problem
    remark: str | None = None  # what a test said as it gave part of them
