import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from kb_agent.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run `kb-agent ARGUMENTS...` in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Finished(ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session", autouse=sys.platform == "win32")
def no_walls():
    """Windows has no sandbox, and refuses to grade. The tests' students are our own code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kb_agent.grading.autograde.sandbox.Sandbox._build_walls", lambda box: None)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that takes a browser is a browser test, whether or not it says so."""
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.browser)
