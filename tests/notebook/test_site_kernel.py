"""The bound on a cell's output. tests/platforms tries it in a browser."""

import itertools

import pytest

from kb_agent.notebook.site_kernel import SHOWN_CHARACTERS, Output, TooMuchOutput


def test_modest_output_arrives_whole_and_in_order_in_few_messages():
    sent = []
    output = Output(lambda *message: sent.append(message))
    written = [("stderr" if n % 1000 == 0 else "stdout", f"{n}\n") for n in range(5000)]
    for each in written:
        output.write(*each)
    assert sent[:50] == written[:50]
    output.next_cell()
    assert [(s, c) for s, t in sent for c in t] == [(s, c) for s, t in written for c in t]
    assert len(sent) < 100


@pytest.mark.parametrize("text", ["1", "x" * 10**6, None], ids=lambda text: str(text)[:4])
def test_an_endless_loop_is_cut_short_and_stopped_and_the_next_cell_is_not(text):
    sent = []
    output = Output(lambda _, text: sent.append(text))
    with pytest.raises(TooMuchOutput):
        for _ in itertools.repeat(None, 10**6):
            output.may_display() if text is None else output.write("stdout", text)
    assert len("".join(sent)) < SHOWN_CHARACTERS + 100
    output.next_cell()
    output.write("stdout", "next")
    assert sent[-1] == "next"
