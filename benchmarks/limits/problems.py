"""Trials of the limits on answers, and on lists of questions."""

from benchmarks.limits.trials import stopped_if, trial
from kb_agent.problems import catalog, problem, read_questions
from kb_agent.problems.support import reading


@trial(reading.ANSWER, usual=100)
def a_rewriting_that_goes_on_and_on(size):
    made = problem("cnf", 3, 0)
    line = made.solution.splitlines()[-1] + "\n"
    mark = made.mark((line * (size // len(line))).ljust(size, "\n"))
    stopped_if(not mark.readable)
    assert mark.score == 1


@trial(reading.ANSWER_LINE, usual=40)
def one_long_clause(size):
    made = problem("cnf", 3, 0)
    symbol = next(filter(str.isalpha, made.solution))
    stopped_if(not made.mark((symbol + f"|{symbol}" * ((size - 1) // 2)).ljust(size)).readable)


@trial(catalog.QUESTIONS, usual=5)
def a_long_list(size):
    for seed, question in enumerate(read_questions("dpll:3," * size)):
        problem(*question, seed)
