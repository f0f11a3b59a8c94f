"""Has `nbgrader autograde`, and so Formgrader's button, start its kernels inside our walls."""

import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar

from jupyter_client.manager import AsyncKernelManager
from nbconvert.exporters import NotebookExporter
from nbconvert.preprocessors import ExecutePreprocessor
from nbgrader.converters.base import NbGraderException

from kb_agent.grading.autograde.sandbox import Sandbox
from kb_agent.grading.course import Course
from kb_agent.grading.storage.seed import SEED_VARIABLE
from kb_agent.parallel.children import kill_session

_OPT_OUT = (
    "or write keep_tests_private(c, root, sandbox=False) in nbgrader_config.py, and it runs with "
    "your files and your network"
)
# Jupyter interrupts a kernel's whole group, which would end bubblewrap. The kernel still listens.
_DEAF = ("/bin/sh", "-c", 'trap "" INT; exec "$@"', "sh")


class WalledExporter(NotebookExporter):
    """Autograde makes its exporter before it deletes anything, so this is the place to refuse."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        course = Course(options["parent"].coursedir.root)
        box = Sandbox([course.root, *course.secrets], listens=True)
        if box.unconfined:
            refusal = f"{box.unconfined.refusal}; {_OPT_OUT}"
            options["parent"].log.error(refusal)
            raise NbGraderException(refusal)
        self._manager: Any = type("Manager", (_WalledKernel,), {"box": box})

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> Any:
        """Whichever step runs the notebook, nbgrader's or an instructor's, gets our kernels."""
        step = super().register_preprocessor(preprocessor, enabled)  # type: ignore[no-untyped-call]
        if isinstance(step, ExecutePreprocessor):
            step.kernel_manager_class = self._manager
        return step


class _WalledKernel(AsyncKernelManager):
    """It works on a copy of the submission, so it can leave nothing among the course's files."""

    box: ClassVar[Sandbox]

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        with ExitStack() as stack:
            self._room = room = stack.enter_context(self.box.room())
            shutil.copytree(options["cwd"], Path(room.folder, "work"))
            _copy_fonts(Path(room.environment["MPLCONFIGDIR"]))
            self.transport, self.ip, self.cache_ports = "ipc", str(Path(room.folder, "k")), False
            self.connection_file = str(Path(room.folder, "kernel.json"))
            seed = {name: os.environ[name] for name in [SEED_VARIABLE] if name in os.environ}
            await super().start_kernel(
                **options | {"cwd": room.folder, "env": room.environment | seed}
            )
            self._leave = stack.pop_all().close

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        python, *arguments = super().format_kernel_cmd(extra_arguments)
        if Path(python).parent != Path(sys.executable).parent or "-m" not in arguments:
            raise NbGraderException(
                f"the kernel {self.kernel_name} is not this Python, so its code cannot be confined."
                f" Install kb-agent beside it; {_OPT_OUT}"
            )
        module = arguments[arguments.index("-m") + 1 :]
        return [*_DEAF, *self._room.command, "kb_agent.grading.runner.kernel", "work", *module]

    async def cleanup_resources(self, restart: bool = False) -> None:  # type: ignore[override]
        pid = getattr(self.provisioner, "pid", None)
        await super().cleanup_resources(restart)
        if pid:
            kill_session(pid)
        self._leave()


def _copy_fonts(folder: Path) -> None:
    """Listing them again would take seconds, and nbgrader fails a test that warns of it."""
    import matplotlib.font_manager

    folder.mkdir()
    for file in Path(matplotlib.get_cachedir()).glob("fontlist*.json"):
        shutil.copy(file, folder)
