"""The operations of a LinkedList, and the cases that are made of them."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from operator import methodcaller
from typing import Any, ClassVar

from kb_agent.checks.ex0.pictures import draw_list
from kb_agent.checks.ex0.subjects import Call, Case, Item, Result, Subject
from kb_agent.checks.wording import NO_RETURN, OutOfTime
from kb_agent.drawing import Drawing
from kb_agent.structures import LinkedList

_FILLINGS = ((), (1,), (1, 2), (1, 1), (1, 2, 3), (1, 2, 1), (1, 2, 3, 2))
_LONGEST = 60  # no case has so many elements, so a walk that finds them is going in circles


def _walk(values: Iterable[object]) -> list[object]:
    return list(islice(values, _LONGEST))


def _cursor(items: Any, steps: int) -> Any:
    cursor = items.begin()
    for _ in range(steps):
        cursor.advance()
    return cursor


def _advance(cursor: Any) -> None:
    """Only whether it raises counts here. What it returns is asked by itself."""
    cursor.advance()


def _moves_itself(items: Any) -> bool:
    cursor = items.begin()
    return cursor.advance() is cursor


# How each operation is typed, and how it is done. A number in braces is an element; one in angle
# brackets is a cursor that has advanced so many times.
_OPERATIONS: dict[str, tuple[str, Callable[..., object]]] = {
    "is_empty": ("is_empty()", methodcaller("is_empty")),
    "get_front": ("get_front()", methodcaller("get_front")),
    "get_back": ("get_back()", methodcaller("get_back")),
    "len": ("len(items)", len),
    "iter": ("list(items)", _walk),
    "reversed": ("list(reversed(items))", lambda items: _walk(reversed(items))),
    "two loops": ("list(zip(items, items))", lambda items: _walk(zip(items, items, strict=False))),
    "dequeue": ("dequeue()", methodcaller("dequeue")),
    "pop": ("pop()", methodcaller("pop")),
    "contains": ("contains({0})", lambda items, x: items.contains(Item(label=x))),
    "in": ("{0} in items", lambda items, x: Item(label=x) in items),
    "remove": ("remove({0})", lambda items, x: items.remove(Item(label=x))),
    "clear": ("clear()", methodcaller("clear")),
    "value": ("<0>.value", lambda items, i: _cursor(items, i).value),
    "advance": ("<0>.advance()", lambda items, i: _advance(_cursor(items, i))),
    "itself": ("(cursor := begin()).advance() is cursor", _moves_itself),
    "==": ("<0> == <1>", lambda items, i, j: _cursor(items, i) == _cursor(items, j)),
    "!=": ("<0> != <1>", lambda items, i, j: _cursor(items, i) != _cursor(items, j)),
    "== end": ("<0> == end()", lambda items, i: _cursor(items, i) == items.end()),
    "!= end": ("<0> != end()", lambda items, i: _cursor(items, i) != items.end()),
    "end value": ("end().value", lambda items: items.end().value),
    "end advance": ("end().advance()", lambda items: _advance(items.end())),
}
_ARGUMENTS: dict[str, list[tuple[int, ...]]] = {
    **{name: [(1,), (2,), (3,)] for name in ("remove", "contains", "in")},
    **{name: [(0,), (1,), (2,), (3,)] for name in ("value", "advance", "== end", "!= end")},
    **{name: [(0, 0), (0, 1), (1, 1), (0, 2)] for name in ("==", "!=")},
}
_CHANGES = ("enqueue", "dequeue", "pop", "remove", "clear")
_GLANCES = ("get_front", "get_back", "is_empty", "iter", "reversed", "len")


class ListSubject(Subject):
    """A list under test."""

    ours = LinkedList
    steps: ClassVar = {
        "new": ("is_empty",),
        "enqueue": ("enqueue", "get_front", "get_back", "is_empty"),
        "iter": ("iter", "reversed", "len", "two loops"),
        "dequeue": ("dequeue",),
        "pop": ("pop",),
        "contains": ("contains", "in"),
        "remove": ("remove",),
        "clear": ("clear",),
        "begin": ("value", "advance", "itself"),
        "end": ("== end", "!= end", "==", "!=", "end value", "end advance"),
    }
    builder = "enqueue"
    removers = ("dequeue", "pop", "remove", "clear")
    played_with = ("enqueue", "dequeue")
    new = "a new list"

    def __init__(self, kind: Any) -> None:
        super().__init__(kind)
        self.root = kind()

    def do(self, call: Call) -> object:
        name, arguments = call
        if name == "enqueue":
            self.root.enqueue(self.item(arguments[0]))
            return None
        operation = _OPERATIONS[name][1]
        answer = operation(self.root, *arguments) if arguments else operation(self.root)
        return None if name in ("remove", "clear") else answer

    def picture(self) -> Drawing:
        return draw_list(self.root)

    @classmethod
    def small_cases(cls, step: str, names: set[str]) -> Iterator[Case]:
        changes, looks = _calls(_CHANGES, names), cls._looks(step, names)
        for filling in _FILLINGS if "enqueue" in names else [()]:
            start = [Call("enqueue", (value,)) for value in filling]
            for length in range(3 if step in cls.removers else 2):
                for middle in product(changes, repeat=length):
                    if step not in cls.removers or any(call.name == step for call in middle):
                        yield [*start, *middle, *looks]

    @classmethod
    def random_case(cls, step: str, names: set[str], rng: random.Random) -> Case:
        changes, looks = [name for name in _CHANGES if name in names], cls._looks(step, names)
        weights = [{"enqueue": 12, "clear": 1}.get(name, 3) for name in changes]
        case = []
        for name in rng.choices(changes, weights, k=rng.randint(8, 30)) if changes else []:
            case.append(Call(name, (rng.randrange(6),) if name in ("enqueue", "remove") else ()))
            if looks:
                look = rng.choice(looks)
                if look.arguments:
                    look = Call(look.name, tuple(rng.randrange(7) for _ in look.arguments))
                case.append(look)
        return case + looks

    @classmethod
    def _looks(cls, step: str, names: set[str]) -> Case:
        """The step's own questions, then others' to see that asking has changed nothing."""
        own = [name for name in cls.steps[step] if name not in _CHANGES]
        return _calls([*own, *_GLANCES], names)

    @classmethod
    def emptying(cls, case: Case, remover: str) -> Case:
        added = [call.arguments for call in case if call.name == "enqueue"]
        calls = [Call(remover, value if remover == "remove" else ()) for value in added]
        return calls[:1] if remover == "clear" else calls

    @classmethod
    def tidied(cls, case: Case) -> Case:
        numbers: dict[tuple[int, ...], tuple[int, ...]] = {}
        return [
            Call(name, numbers.setdefault(arguments, (len(numbers) + 1,)))
            if name in ("enqueue", "remove", "contains", "in")
            else Call(name, arguments)
            for name, arguments in case
        ]

    @classmethod
    def words(cls, call: Call) -> str:
        typed = "enqueue({0})" if call.name == "enqueue" else _OPERATIONS[call.name][0]
        for place, steps in enumerate(call.arguments):
            typed = typed.replace(f"<{place}>", "begin()" + ".advance()" * steps)
        return typed.format(*call.arguments)

    @classmethod
    def hint(cls, case: Case, got: Result, expected: str) -> str:
        *before, last = [call.name for call in case]
        removed = any(name in cls.removers for name in before)
        added = [call.arguments for call in case if call.name == "enqueue"]
        twins = len(set(added)) < len(added)
        hints = (
            (got.error is OutOfTime, "does each turn of the loop move to another node?"),
            (got.error is RecursionError, "list(self) calls __len__, and `in` calls __contains__."),
            ("node" in got.gave.lower(), "give the element, not its node."),
            (
                last.endswith("advance") and not got.error,
                "at the end there is no next place to move to.",
            ),
            (got.gave == "None" and expected != "IndexError", NO_RETURN),
            (
                "'NoneType'" in got.words,
                "a link is None there. Think of an empty list, or of one node.",
            ),
            (got.gave.endswith("...]"), "the walk never ends. Does it move on? Is there a circle?"),
            ((0,) in added, "0 is an element too. Test the node with `is None`, not its value."),
            (last in ("==", "!="), "cursors are equal on the very same node."),
            (last.endswith(" end"), "end() is past the last node, and equals only a cursor there."),
            (last == "itself", "advance() must end by returning this same cursor, `self`."),
            (last == "two loops", "each loop needs its own place in the list: use `yield`."),
            (bool(before) and before[-1] not in _CHANGES, "looking must not change the list."),
            (
                removed and last == "len",
                "if you keep a count, every method that adds or removes updates it.",
            ),
            (
                last in ("contains", "in") and got.gave == "False",
                "an equal element is there. Is every node looked at, and compared with ==?",
            ),
            (twins and "remove" in before, "remove takes the first equal element, and no other."),
            (removed and last == "get_back", "is the list's link to its last node up to date?"),
            (removed and last == "get_front", "is the list's link to its first node up to date?"),
            (last == "reversed", "a link to a previous node is missing or out of date."),
            (removed and last == "iter", "a link to a next node is out of date."),
        )
        return next((hint for applies, hint in hints if applies), "")


def _calls(wanted: Iterable[str], names: set[str]) -> Case:
    """Each wanted operation that is in `names`, with each of its usual arguments."""
    usual: dict[str, list[tuple[int, ...]]] = {**_ARGUMENTS, "enqueue": [(4,)]}
    return [Call(n, each) for n in wanted if n in names for each in usual.get(n, [()])]
