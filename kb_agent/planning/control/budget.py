"""What a search may spend, and what it has spent."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

# Other threads' work is not the search's. A browser has one thread, and no clock for it.
_cpu_time = getattr(time, "thread_time", time.process_time)


class Statistics(NamedTuple):
    """The work that a search has done."""

    expanded: int  # partial plans whose flaw was repaired in every way, and states
    generated: int  # the refinements and successors that this gave
    seconds: float  # of CPU time


class LimitReached(Exception):
    """A limit ran out. That proves nothing about the problem."""


class NoPlan(Exception):
    """It is proven that no plan exists. The message says how."""


class Budget:
    """Counts work, and raises LimitReached from wherever the planner is when a limit runs out."""

    def __init__(
        self,
        seconds: float | None = None,
        nodes: int | None = None,
        megabytes: float | None = None,
        progress: Callable[[Statistics], None] | None = None,
    ) -> None:
        self.seconds, self.nodes, self.megabytes = seconds, nodes, megabytes
        self.progress, self.unit = progress, "partial plans"
        self.expanded = self.generated = self.ticks = 0
        self.work = 0.0  # about a microsecond each, but counted, so the same on every machine
        self._began = _cpu_time()
        self._next_look = 0.02  # most searches are over before memory is worth a system call
        self._memory_at_first: int | None = None
        self._megabytes_added = 0.0

    def statistics(self) -> Statistics:
        """The work so far."""
        return Statistics(self.expanded, self.generated, _cpu_time() - self._began)

    def expand(self) -> None:
        """Count one partial plan or state as expanded."""
        if self.nodes is not None and self.expanded >= self.nodes:
            unit = self.unit.removesuffix("s") if self.nodes == 1 else self.unit
            raise LimitReached(f"the limit of {self.nodes:,} {unit} ran out")
        self.expanded += 1
        self.check()

    @contextmanager
    def optional(self) -> Iterator[None]:
        """For work that may stop at any point. It gets half the time and memory that are left."""
        limits = self.seconds, self.megabytes
        if self.seconds is not None:
            self.seconds = (self.seconds + self.statistics().seconds) / 2
        if self.megabytes is not None:
            self.megabytes = (self.megabytes + self._megabytes_added) / 2
        try:
            with suppress(LimitReached):
                yield
        finally:
            self.seconds, self.megabytes = limits

    def tick(self) -> None:
        """Count a small piece of work. Every loop that could be long calls this."""
        self.ticks += 1
        if not self.ticks % 256:
            self.check()

    def counted(self, items: Iterable[Item]) -> Iterator[Item]:
        """The same items, at one tick each."""
        for item in items:
            self.tick()
            yield item

    def checked(self, items: Iterable[Item]) -> Iterator[Item]:
        """The same items, with a look at the clock before each. For items that are long work."""
        for item in items:
            self.check()
            yield item

    def check(self) -> None:
        """Look at the clock, and now and then at the memory."""
        spent = self.statistics()
        if self.seconds is not None and spent.seconds >= self.seconds:
            raise LimitReached(f"the time limit of {self.seconds:g} s ran out")
        if spent.seconds >= self._next_look:
            self._next_look = spent.seconds + 0.05
            self._check_memory()
            if self.progress:
                self.progress(spent)

    def _check_memory(self) -> None:
        if self.megabytes is not None:
            memory = _memory_in_use()
            self._memory_at_first = self._memory_at_first or memory
            self._megabytes_added = (memory - self._memory_at_first) / 1e6
            if self._megabytes_added > self.megabytes:
                raise LimitReached(f"the memory limit of {self.megabytes:g} MB ran out")


def _memory_in_use() -> int:
    """In bytes. Where psutil cannot tell, it is estimated from the number of Python's objects."""
    with suppress(Exception):  # a browser lacks psutil, and a sandbox may refuse it
        import psutil

        return int(psutil.Process().memory_info().rss)
    return 100 * sys.getallocatedblocks()
