"""Checks for modus ponens, and for chaining forward and backward over definite clauses."""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from kb_agent.checks.ex5 import answers
from kb_agent.checks.ex5.answers import READY_MADE, Rule
from kb_agent.checks.ex5.clauses import typed
from kb_agent.checks.ex5.pictures import is_tree
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import NO_RETURN, show


class Case(NamedTuple):
    """A knowledge base, with `words` for it if it is too long to show."""

    facts: set[str]
    rules: list[Rule]
    words: str = ""

    def __str__(self) -> str:
        return self.words or f"{typed(self.facts)}, {self.rules}"

    def copy(self) -> "Case":
        """One that the student's code may be given."""
        return Case({*self.facts}, [(given[:], then) for given, then in self.rules], self.words)


def _case(facts: str, rules: str) -> Case:
    """From facts written as "AB", and rules as "AB>C C>D". No two names are the same object."""

    def name(letter: str) -> str:
        return "".join([letter, "1"])

    sides = (rule.split(">") for rule in rules.split())
    return Case({*map(name, facts)}, [([*map(name, given)], name(then)) for given, then in sides])


_TWENTY = "ABCDEFGHIJKLMNOPQRST"
_DECOYS = [f"U{each}>Z" for each in _TWENTY[:19]]
_ORDERS: dict[str, Callable[[list[Rule]], list[Rule]]] = {
    "in no order": lambda rules: Random(len(rules)).sample(rules, len(rules)),
    "in reverse order": lambda rules: rules[::-1],
    "that zigzag through the list": lambda rules: rules[-2::-2] + rules[1::2],
}
CASES = (
    _case("A", "A>B"),
    _case("", ""),
    _case("B", "A>B"),
    _case("A", "AB>C"),
    _case("B", "AB>C"),
    _case("AB", "AB>C"),
    _case("AB", "A>B"),
    _case("", ">A"),
    _case("A", "AA>B"),
    _case("A", "A>B A>C"),
    _case("A", "A>B B>C"),
    _case("A", "C>D B>C A>B"),
    _case("A", "B>C A>C"),
    _case("A", "A>B A>B BD>C"),
    _case("", "A>A"),
    _case("", "A>B B>A"),
    _case("A", "B>C C>B A>B"),
    _case("F", "AB>G C>A C>B F>C"),  # C is needed twice
    _case("F", "AB>G B>A F>A A>B"),  # B fails while A is pending, and can be proven afterwards
    _case("F", "AC>G B>C B>A F>A A>B"),  # the same, but B is next needed further down
    _case("T", " ".join(f"{each}>Z" for each in _TWENTY)),
    _case("ST", " ".join(f"{each}>Z" for each in [*_TWENTY[:9], "ST", *_TWENTY[9:18]])),
    *(  # the one way that works is the longest, and has the fewest facts
        _case("U", " ".join([*_DECOYS[:at], "VWX>Z", *_DECOYS[at:], "U>V V>W W>X"]))
        for at in (0, 10, 19)
    ),
    _case(_TWENTY, f"{_TWENTY}>Z"),
    _case(_TWENTY[:-1], f"{_TWENTY}>Z"),
)


@check
def check_modus_ponens(exam: Exam, modus_ponens: Callable[..., Any]) -> None:
    """It gives the new conclusions of one round."""
    exam.forbidden = READY_MADE
    for case in _cases(exam):
        right = answers.modus_ponens(case.facts, case.rules)
        got = _set_from(exam, "modus_ponens", modus_ponens, case)
        hint = ""
        if got & case.facts:
            hint = "leave out what is a fact already."
        elif got - right and got <= answers.forward_chain(case.facts, case.rules):
            hint = "one round uses only the facts that it was given."
        elif got - right:
            hint = f"no rule for {min(got - right)} has all its premises among the facts."
        _expect(exam, f"modus_ponens({case})", got, right, hint)


@check
def check_forward(exam: Exam, forward_chain: Callable[..., Any]) -> None:
    """It gives every symbol that is entailed."""
    exam.seconds, exam.forbidden = 5, READY_MADE

    def test() -> None:
        for case in (*_cases(exam), *exam.once(_chain(300, order) for order in _ORDERS)):
            got = _set_from(exam, "forward_chain", forward_chain, case)
            right = answers.forward_chain(case.facts, case.rules)
            hint = ""
            if not got >= case.facts:
                hint = "the facts that were given are entailed too."
            elif more := answers.modus_ponens(got, case.rules):
                hint = f"it stopped while a rule for {min(more)} could still fire."
            _expect(exam, f"forward_chain({case})", got, right, hint)

    exam.with_stand_ins(forward_chain, test, modus_ponens=answers.modus_ponens)


@check
def check_backward(exam: Exam, backward_chain: Callable[..., Any]) -> None:
    """It gives a proof just when there is one, and is not held up by rules that cannot help."""
    exam.seconds, exam.forbidden = 5, READY_MADE
    for case in _cases(exam):
        named = {name for given, then in case.rules for name in (*given, then)}
        circular = any(then in _leads_to(case.rules, premises) for premises, then in case.rules)
        hint = "these rules go in a circle. Which goals are you in the middle of?" * circular
        for goal in sorted(named | case.facts) or ["A1"]:
            _proves(exam, backward_chain, goal, case, hint)
    _proves(exam, backward_chain, "S120", _chain(120), "")
    hint = "start from the goal, and look only at the rules that conclude it."
    _proves(exam, backward_chain, "S2", _chain(30_000), hint)
    if _work_aside(exam, backward_chain, fires=True) > _work_aside(
        exam, backward_chain, fires=False
    ):
        exam.fail(
            "backward_chain works out what follows from facts that cannot help its goal", hint
        )


def _work_aside(exam: Exam, chain: Callable[..., Any], fires: bool) -> int:
    """How often it looks up the far end of a chain of rules that has no bearing on the goal.

    Sorting or indexing the rules takes as many looks whether or not a fact sets that chain off.
    """
    looks = []

    class Symbol(str):
        def __hash__(self) -> int:
            looks.append(self)
            return super().__hash__()

    z0, z1, *far = (f"Z{n}{'ab'[fires]}" for n in range(6))
    aside = [([given], then) for given, then in pairwise([z0, z1, *map(Symbol, far)])]
    facts = {"A", z0 if fires else "Y"}
    exam.call(
        "backward_chain", chain, "D", facts, [*aside, (["C"], "D"), (["B"], "C"), (["A"], "B")]
    )
    return len(looks)


def _proves(exam: Exam, chain: Callable[..., Any], goal: str, case: Case, hint: str) -> None:
    doing, given = f"backward_chain({goal!r}, {case})", case.copy()
    got = exam.call(doing, chain, "".join(goal), given.facts, given.rules, hint=hint)
    _unchanged(exam, doing, given, case)
    if got is None:
        if goal in answers.forward_chain(case.facts, case.rules):
            exam.fail(f"{doing} gave None, but {goal} follows")
    elif flaw := _flaw(got, goal, case):
        if goal not in answers.forward_chain(case.facts, case.rules):
            exam.expect(doing, got, None)
        exam.fail(f"{doing} gave {show(got)}, in which {flaw}")


def _flaw(proof: Any, goal: str, case: Case) -> str | None:
    """What is wrong with a proof of `goal`, if anything is."""
    if not is_tree(proof):
        return "not every part is a pair: (symbol, [the proofs of its premises])"
    if proof[0] != goal:
        return f"the root is not {goal}"
    waiting = [proof]
    for symbol, parts in waiting:
        used = {str(part[0]) for part in parts}
        is_fact = not parts and str(symbol) in case.facts
        if not is_fact and not any(
            then == symbol and {*given} == used for given, then in case.rules
        ):
            return f"no fact or rule gives {symbol} from {', '.join(sorted(used)) or 'nothing'}"
        waiting += parts
    return None


def _set_from(exam: Exam, name: str, function: Callable[..., Any], case: Case) -> set[str]:
    doing, given = f"{name}({case})", case.copy()
    got = exam.call(doing, function, given.facts, given.rules)
    _unchanged(exam, doing, given, case)
    if not isinstance(got, set | frozenset) or not all(isinstance(each, str) for each in got):
        exam.fail(f"{doing} gave {show(got)}, not a set of symbols", NO_RETURN * (got is None))
    return set(got)


def _unchanged(exam: Exam, doing: str, given: Case, case: Case) -> None:
    if given != case:
        exam.fail(f"{doing} changed its arguments", "work on a copy: they belong to the caller.")


def _expect(exam: Exam, doing: str, got: set[str], right: set[str], hint: str) -> None:
    if got != right and len(got | right) > 16:
        exam.fail(f"{doing} gave {len(got)} symbols, expected {len(right)}", hint)
    if got != right:
        exam.fail(f"{doing} gave {typed(got)}, expected {typed(right)}", hint)


def _cases(exam: Exam) -> list[Case]:
    return [*CASES, *map(_random_case, exam.draws(60, 30))]


def _random_case(rng: Random) -> Case:
    letters = "ABCDEF"
    rules = [
        "".join(rng.choices(letters, k=rng.randint(1, 3))) + ">" + rng.choice(letters)
        for _ in range(rng.randint(3, 10))
    ]
    return _case("".join(rng.sample(letters, rng.randint(1, 3))), " ".join(rules))


def _chain(length: int, order: str = "in no order") -> Case:
    """S0 is a fact, and each S follows from the one before it."""
    rules = [([f"S{n}"], f"S{n + 1}") for n in range(length)]
    words = f"{{'S0'}}, {length:,} rules {order}, from S0 to S1 and so on to S{length}"
    return Case({"S0"}, _ORDERS[order](rules), words)


def _leads_to(rules: list[Rule], goals: list[str]) -> set[str]:
    """Every symbol that proving the goals may call for."""
    backward = [([then], each) for given, then in rules for each in given]
    return answers.forward_chain({*goals}, backward)
