"""Small faults, made one at a time in the solutions of an answer cell."""

import ast
import copy
import re
from collections import Counter
from typing import NamedTuple

from tools.masters import SOLUTION

OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE], ast.Eq: [ast.NotEq, ast.Is], ast.NotEq: [ast.Eq, ast.IsNot],
    ast.Is: [ast.IsNot], ast.IsNot: [ast.Is], ast.In: [ast.NotIn], ast.NotIn: [ast.In],
    ast.And: [ast.Or], ast.Or: [ast.And], ast.Add: [ast.Sub], ast.Sub: [ast.Add],
    ast.Mult: [ast.Add], ast.Div: [ast.Mult], ast.Pow: [ast.Mult], ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd], ast.BitXor: [ast.BitOr], ast.RShift: [ast.BitAnd],
}  # fmt: skip
CONFUSED = """
all any, min max, And Or, all_of any_of, iff implies, Equivalent Implies, exactly at_most at_least,
head tail, next prev, popleft pop, SUCCESS FAILURE RUNNING, Sequence Selector, halt reset,
pit wumpus, breeze stench, producer consumer, FORWARD SHOOT, is_safe is_pit_free
"""
MISTAKEN = {
    name: [other for other in group.split() if other != name]
    for group in CONFUSED.split(",")
    for name in group.split()
}


class Mutant(NamedTuple):
    name: str  # "cell: before -> after"
    cell: str
    source: str


def mutants(cell):
    """Every different text that one small fault makes of an answer cell."""
    lines = {
        cell.source.count("\n", 0, place) + 1
        for region in SOLUTION.finditer(cell.source)
        for place in range(*region.span(1))
    }
    tree = ast.parse(cell.source)
    seen, names = {ast.unparse(tree)}, Counter()
    for place, node in enumerate(ast.walk(tree)):
        if getattr(node, "lineno", 0) in lines:
            for fault in _faults(node):
                if (source := _with(tree, place, fault)) not in seen:
                    seen.add(source)
                    name = f"{cell.id}: {_change(node, fault)}"
                    names[name] += 1
                    yield Mutant(name + f" ({names[name]})" * (names[name] > 1), cell.id, source)


def _faults(node):
    """What might have been written in place of a node."""
    match node:
        case ast.Compare(left, ops, comparators):
            for at, op in enumerate(ops):
                for other in OPERATORS[type(op)]:
                    yield _changed(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
            if ast.unparse(comparators[0]) == "None":  # trusting that only None is false
                yield ast.UnaryOp(ast.Not(), left) if isinstance(ops[0], ast.Is) else left
        case ast.BoolOp(op, values):
            yield _changed(node, op=OPERATORS[type(op)][0]())
            for at in range(len(values)):
                yield _changed(node, values=values[:at] + values[at + 1 :])
        case ast.BinOp(left, op, right):
            yield from (_changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div | ast.RShift):
                yield ast.BinOp(right, op, left)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(str(text)) if "(:" in text:
            yield from map(ast.Constant, _pddl_faults(text))
        case ast.Name(name, ast.Load()):
            yield from (_changed(node, id=other) for other in MISTAKEN.get(name, []))
        case ast.Attribute(_, name):
            yield from (_changed(node, attr=other) for other in MISTAKEN.get(name, []))
        case ast.Call(_, arguments):
            if len(arguments) >= 2 and all(isinstance(each, ast.Name) for each in arguments[:2]):
                yield _changed(node, args=[arguments[1], arguments[0], *arguments[2:]])
            for at, argument in enumerate(arguments):
                if isinstance(argument, ast.Call | ast.Starred) and len(arguments) > 1:
                    yield _changed(node, args=arguments[:at] + arguments[at + 1 :])
        case ast.List(items, ast.Load()) if len(items) > 1:
            yield from (_changed(node, elts=items[:n] + items[n + 1 :]) for n in range(len(items)))
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            if any(loop.ifs for loop in node.generators):
                yield _changed(node, generators=[_changed(g, ifs=[]) for g in node.generators])
        case ast.If() | ast.IfExp():
            yield from (_changed(node, test=ast.Constant(value)) for value in (True, False))
        case ast.While(test, body):
            if not re.search(r"\b(break|continue)\b", ast.unparse(node)):
                yield ast.If(test, body, [])
        case ast.For(_, _, body):
            yield _changed(node, body=[*body, ast.Break()])
        case ast.Return(value):
            yield ast.Expr(value) if value else ast.Pass()
        case ast.Break() | ast.Continue():
            yield from (ast.Pass(), ast.Break(), ast.Continue())
        case ast.AugAssign(target, _, value):
            yield from (ast.Pass(), ast.Assign([target], value, lineno=0))
        case ast.Raise() | ast.Expr(ast.Call() | ast.Yield()):
            yield ast.Pass()
        case ast.Assign([ast.Attribute() | ast.Subscript(), *_]):
            yield ast.Pass()
        case ast.Assign([ast.Name(name)], value):  # leaving out any other is only a NameError
            if any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(value)):
                yield ast.Pass()


def _pddl_faults(text):
    """PDDL with one literal of an action left out or negated, or its last two terms swapped."""
    atom = r"\((?!and\b|or\b|:|\?)[^()]+\)"
    for found in re.finditer(rf"\(not ({atom})\)|{atom}", text):
        before, after = text[: found.start()], text[found.end() :]
        if "(:action" in before:
            yield before + "(and)" + after
            yield before + (found[1] or f"(not {found[0]})") + after
            yield before + re.sub(r"(\?[\w-]+) (\?[\w-]+)\)", r"\2 \1)", found[0]) + after


def _changed(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _with(tree, place, fault):
    tree = copy.deepcopy(tree)
    target = list(ast.walk(tree))[place]

    class Swap(ast.NodeTransformer):
        def visit(self, node):
            return fault if node is target else self.generic_visit(node)

    return ast.unparse(Swap().visit(tree))


def _change(node, fault):
    """The line that a fault changes, before and after."""
    texts = [n.value if isinstance(n, ast.Constant) else ast.unparse(n) for n in (node, fault)]
    before, after = ([line.strip() for line in str(text).splitlines()] for text in texts)
    differing = ((a, b) for a, b in zip(before, after, strict=False) if a != b)
    return "{} -> {}".format(*next(differing, (before[0], "only its first turn")))
