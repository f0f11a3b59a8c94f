"""What ten times the size costs: `count_models` of a count or xor, `why` and `derive` of a chain.

    python benchmarks/logic_scaling.py

Each figure is the least CPU time of three runs. Telling the sentences is timed apart.
"""

import time

from kb_agent.logic import KnowledgeBase, at_most, exactly


def names(size):
    return [f"X{n}" for n in range(size)]


def rules(size):
    return ["A0", "A1", *(f"A{n} & A{n + 1} => A{n + 2}" for n in range(size))]


def implications(size):
    return ["A0", *(f"A{n} => A{n + 1}" for n in range(size + 1))]


def equivalences(size):
    return ["A0", *(f"A{n} <=> A{n + 1}" for n in range(size + 1))]


def count(kb, size):
    kb.count_models()


def why(kb, size):
    assert len(kb.why(f"A{size + 1}")) == size + 2


def derive(kb, size):
    assert kb.derive(f"A{size + 1}", budget=10 * size)


CASES = [
    ("exactly half", lambda n: [exactly(n // 2, names(n))], count, 16),
    ("exactly half", lambda n: [exactly(n // 2, names(n))], count, 100),
    ("at most 3", lambda n: [at_most(3, names(n))], count, 500),
    ("xor", lambda n: [" xor ".join(names(n))], count, 16),
    ("xor", lambda n: [" xor ".join(names(n))], count, 1000),
    ("implications", lambda n: implications(n)[1:], count, 100),
    *(
        (c.__name__, c, job, 200)
        for c in (rules, implications, equivalences)
        for job in (why, derive)
    ),
]


def seconds(told, job, size):
    """For telling, and for the question."""
    runs = []
    for _ in range(3):
        began = time.process_time()
        kb = KnowledgeBase(*told(size))
        asked = time.process_time()
        job(kb, size)
        runs.append((asked - began, time.process_time() - asked))
    return map(min, zip(*runs, strict=True))


if __name__ == "__main__":
    for name, told, job, size in CASES:
        (tell, ask), (tell_10, ask_10) = (seconds(told, job, n) for n in (size, 10 * size))
        print(
            f"{job.__name__:6} {name:13} {size:5,} to {10 * size:6,}: {1000 * ask:6.1f} to "
            f"{1000 * ask_10:7.1f} ms, {ask_10 / ask:4.1f} times; "
            f"with telling, {(tell_10 + ask_10) / (tell + ask):5.1f} times"
        )
