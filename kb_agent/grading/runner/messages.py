"""What the grader, the supervisor and the workers say to each other."""

from typing import Literal

from msgspec import Struct


class Step(Struct, frozen=True):
    """One cell to run."""

    name: str
    source: str
    is_test: bool = False
    apart: bool = False  # whether what it does to the notebook's variables is thrown away
    usual: float = 0.0  # the seconds that it takes with the instructor's answers
    own: bool = True  # whether the student wrote it
    added: bool = False  # and it is not one of the answers
    judges: bool = False  # it is a test, or defines a function that one calls


class Rules(Struct, frozen=True):
    """What the guard must know of an assignment, to tell tampering from work."""

    answered: frozenset[str] = frozenset()  # the names that the instructor's answers set,
    shared: frozenset[str] = frozenset()  # and those that they use
    mentioned: frozenset[str] = frozenset()  # the words of the instructor's other cells
    modules: list[str] = []  # the instructor's own, beside the notebooks
    files: list[str] = []  # those that the tests read
    given: list[str] = []  # all of the instructor's files,
    private: list[str] = []  # and those that only the tests may open
    excused: frozenset[str] = frozenset()  # what changes even with the instructor's answers


class Job(Struct, frozen=True):
    """One student's notebooks, and all that is needed to run them."""

    notebooks: dict[str, list[Step]]
    files: dict[str, bytes] = {}  # for the working folder
    seconds: float = 5.0
    megabytes: int = 1024
    preload: list[str] = []  # modules to import once, and not in each fork
    caches: dict[str, bytes] = {}  # for the home folder, as a rehearsal left them
    rehearsal: bool = False  # the code is the instructor's: report its modules and caches
    rules: Rules | None = None  # without them, tests are not guarded
    fork: bool = True
    is_shown: bool = False  # students will see what it prints
    grader: int | None = None  # outside a sandbox: the process to end with,
    scratch: str | None = None  # and the folder to remove then


class Stream(Struct, tag="stream", tag_field="output_type"):
    """Printed text."""

    name: Literal["stdout", "stderr"]
    text: str


class Display(Struct, tag="display_data", tag_field="output_type"):
    """A picture or a value, by media type."""

    data: dict[str, str]
    metadata: dict[str, str] = {}


class Failure(Struct, tag="error", tag_field="output_type"):
    """Why a cell did not reach its end."""

    ename: str
    evalue: str
    traceback: list[str]

    @classmethod
    def of(cls, kind: str, message: str, places: list[str] | None = None) -> "Failure":
        """A failure whose traceback ends with its message, as Jupyter's do."""
        return cls(kind, message, [*(places or []), f"{kind}: {message}"])


class Ran(Struct):
    """What came of one cell. Without a failure, it is the proof that the cell ran to its end."""

    failure: Failure | None
    outputs: list[Stream | Display] = []
    value: str | None = None  # the last expression, as Jupyter would show it
    seconds: float = 0.0
    modules: dict[str, str] = {}  # in a rehearsal: those that are loaded, and their files
    altered: list[str] = []  # what a test depends on, and the student's code changed
    threaded: bool = False  # other threads are running, which a fork would lack
    shares: bool = False  # it has used what `multiprocessing` shares between processes


class Report(Struct):
    """What came of a job: one `Ran` for each of its steps."""

    notebooks: dict[str, list[Ran]]
    caches: dict[str, bytes] = {}


class Order(Struct):
    """The supervisor tells a worker to run a step, or only its first `statements`."""

    step: Step
    token: str
    fork: bool
    statements: int | None = None


class Reply(Struct, omit_defaults=True):
    """A worker's news of an order. A line without the order's token is not believed."""

    token: str
    pid: int | None = None  # it has started, in this process
    done: int | None = None  # this many statements have finished
    more: float | None = None  # a check is giving the student's code this many seconds
    signal: tuple[int, int] | None = None  # what it would give `os.kill`, if it might
    ran: Ran | None = None
    exit_status: int | None = None  # its fork has ended
