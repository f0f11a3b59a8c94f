"""The top of each package can be set as reading."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp
import pytest

import kb_agent

PACKAGES = [p.parent for p in sorted(Path(kb_agent.__file__).parent.glob("*/__init__.py"))]
READING = [package for package in PACKAGES if package.name != "cli"]
# PartialPlan._repr_svg_ needs the picture, and the picture needs PartialPlan.
NEEDED = {("planning.partial_plan", "planning.display.picture")}


def docstring(path):
    return ast.get_docstring(ast.parse(path.read_text(encoding="utf-8")))


def top_files(package):
    return [path for path in sorted(package.glob("*.py")) if path.stem != "__init__"]


@pytest.mark.parametrize("package", READING, ids=lambda package: package.name)
def test_a_packages_guide_names_each_file_at_its_top(package):
    files, guide = top_files(package), docstring(package / "__init__.py")
    assert [path.name for path in files if path.stem not in guide] == []


def test_no_import_cycle_remains_that_a_promised_method_does_not_need():
    graph = grimp.build_graph("kb_agent", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    for importer, imported in NEEDED:
        imports[f"kb_agent.{importer}"].remove(f"kb_agent.{imported}")
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" <- ".join(error.args[1]))
