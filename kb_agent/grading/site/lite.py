"""JupyterLite, built with the extensions that the notebooks need and no others."""

import json
import sys
from pathlib import Path

from jupyter_core.paths import jupyter_path
from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_NPM_NAME, PYODIDE_KERNEL_PLUGIN_ID

from kb_agent.files import InputError
from kb_agent.grading.site.pyodide import LOCK, write_pyodide
from kb_agent.grading.site.student_wheel import NAME, STARTUP
from kb_agent.grading.site.tools import run_tool

EXTENSIONS = (PYODIDE_KERNEL_NPM_NAME, "@jupyter-widgets/jupyterlab-manager", "anywidget")
OURS = Path(__file__).with_name("extension")


def write_lite(
    folder: Path,
    title: str,
    files: dict[str, bytes],
    wheel: Path,
    pyodide: Path | None,
    scratch: Path,
) -> None:
    """Build JupyterLite in `folder`, with `files` in its file browser and `wheel` importable."""
    installed = write_pyodide(scratch / "static" / "pyodide", wheel, pyodide, scratch)
    for name, data in files.items():
        (scratch / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / "files" / name).write_bytes(data)
    python = {
        "env": {"PYTHONSTARTUP": f"{installed}/{STARTUP}"},
        "lockFileURL": f"./static/pyodide/{LOCK}",
        "packages": [NAME.replace("_", "-")],
    }
    kernel = {PYODIDE_KERNEL_PLUGIN_ID: {"disablePyPIFallback": True, "loadPyodideOptions": python}}
    page = {"appName": title, "exposeAppInBrowser": True, "litePluginSettings": kernel}
    page["disabledExtensions"] = [
        "@jupyterlab/notebook-extension:cell-executor"
    ]  # ours saves first
    build = {
        "apps": ["lab"],
        "federated_extensions": [str(each) for each in [*map(_extension, EXTENSIONS), OURS]],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "output_dir": str(folder),
    }
    settings = {
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "jupyter_lite_config.json": {"LiteBuildConfig": build},
        # Jupyter's own saving waits ten times as long as the last save took. Ours does not.
        "overrides.json": {"@jupyterlab/docmanager-extension:plugin": {"autosave": False}},
    }
    for name, setting in settings.items():
        (scratch / name).write_text(json.dumps(setting), encoding="utf-8")
    run_tool("build JupyterLite", sys.executable, "-m", "jupyterlite_core", "build", folder=scratch)


def _extension(name: str) -> Path:
    for place in map(Path, jupyter_path("labextensions", name)):
        if place.is_dir():
            return place
    raise InputError(f"the JupyterLab extension {name} is not installed")
