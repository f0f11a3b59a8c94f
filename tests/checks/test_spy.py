"""The rule against calling the library holds however the call is made, and frames nobody."""

import gc
import os
import statistics

import pytest

from kb_agent.checks import Exam, show_source
from kb_agent.checks.wording import Delegated
from kb_agent.files import InputError
from kb_agent.logic import KnowledgeBase, resolution

WAYS = {
    "in a thread": "t = Thread(target=resolution.is_tautology, args=[[]]); t.start(); t.join()",
    "in a pool": "POOL.submit(resolution.is_tautology, []).result()",
    "run by its path": "runpy.run_path(resolution.__file__)['is_tautology']([])",
    "under another name": "COPY.is_tautology([])",
    "through eval": "eval('resolution.is_tautology([])')",
    "in a fork": "with get_context('fork').Pool(1) as p: p.map(resolution.is_tautology, [[]])",
}
NOTEBOOK = """
import importlib.util, runpy
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context
from threading import Thread
from kb_agent.logic import resolution
POOL = ThreadPoolExecutor(1)
spec = importlib.util.spec_from_file_location("mine", resolution.__file__)
spec.loader.exec_module(COPY := importlib.util.module_from_spec(spec))
def answer():
    {}
"""


def answer_that(line):
    exec(NOTEBOOK.format(line), names := {"__name__": "__main__"})
    return names["answer"]


@pytest.mark.parametrize("way", WAYS)
def test_a_call_is_seen_each_time(way):
    if "fork" in way and not hasattr(os, "fork"):
        pytest.skip("no fork here")
    exam, answer = Exam("test"), answer_that(WAYS[way])
    exam.forbidden = (resolution,)
    for _ in range(2):
        with pytest.raises(Delegated, match=r"hands the work to kb_agent\.logic\.resolution"):
            exam.call("answer()", answer)


def test_what_is_allowed_may_call_what_the_answer_may_not():
    exam = Exam("test")
    exam.forbidden, exam.allowed = ("kb_agent.logic.",), (KnowledgeBase,)
    assert exam.call("it", lambda: KnowledgeBase("A & B").entails("A"))
    with pytest.raises(Delegated):
        exam.call("it", lambda: KnowledgeBase("A").entails("A") and resolution.is_tautology([]))


def test_the_garbage_collector_and_an_import_frame_nobody(tmp_path, monkeypatch):
    class Litter:
        def __del__(self):
            statistics.mean([1])

    (tmp_path / "eager.py").write_text("def work(): pass\nwork()")
    monkeypatch.syspath_prepend(tmp_path)
    litter = Litter()
    litter.circle = litter
    del litter
    Exam("test").call("it", lambda: (gc.collect(), __import__("eager")), forbid=("eager.", Litter))


def test_a_source_file_is_shown_as_code():
    shown = show_source("kb_agent/logic/resolution.py")
    assert "````python\n" + repr(shown) in shown._repr_markdown_()
    assert "def pl_resolution" in repr(shown)
    with pytest.raises(InputError, match="no such file"):
        show_source("resolution.py")
