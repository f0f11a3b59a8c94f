"""Reads the sections of `(define (domain ...) ...)` and `(define (problem ...) ...)`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kb_agent.files import InputError, Limit, excerpt
from kb_agent.planning.formulas import Atom, Literal, Variable, literals
from kb_agent.planning.pddl import costs
from kb_agent.planning.pddl.scope import CONNECTIVES, Scope, typed_list, unknown
from kb_agent.planning.pddl.syntax import Expression, Group, Word, group, name
from kb_agent.planning.pddl.unsupported import REQUIREMENTS, refuse_if_unsupported
from kb_agent.planning.problem import Action, Domain, Kinds, Number, Problem, Rule

TYPES = Limit("the number of types in a PDDL domain", 1000, "types")
DERIVED = Limit("the number of derived predicates in a PDDL domain", 1000, "predicates")

_REPEATED = (":derived", ":action")
_SECTIONS = {
    "domain": (":requirements", ":types", ":constants", ":predicates", ":functions", *_REPEATED),
    # :length is only a hint, which problems from 1998 give to some planners.
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"),
}
_ACTION_PARTS = (":parameters", ":precondition", ":effect")


class Definition:
    """The one domain or problem that a text defines, cut into its sections."""

    def __init__(self, text: Group, kind: str) -> None:
        form, header = _find_define(text, kind)
        self.place = form.place
        self.name = name(header.operands(1, f"({kind} NAME)")[0], f"the {kind}'s name").text
        self.sections: dict[str, list[Group]] = {key: [] for key in _SECTIONS[kind]}
        for item in form.items[2:]:
            self._add(group(item, "a section"), kind)
        for item in self.items(":requirements"):
            if isinstance(item, Group):
                raise item.place.error(f"expected a requirement such as :adl, but found {item}")
            if item.text == ":open-world" and form.uses("not", "imply", "when"):
                refuse_if_unsupported(item.text, item.place)  # it changes what those words mean
            if item.text not in REQUIREMENTS:
                raise unknown("unknown requirement", item, REQUIREMENTS)

    def _add(self, section: Group, kind: str) -> None:
        key = section.head
        refuse_if_unsupported(key, section.place)
        if key not in self.sections:
            raise unknown(f"a {kind} has no section", Word(key, section.place), self.sections)
        if self.sections[key] and key not in _REPEATED:
            raise section.place.error(f"there is a second {key} section")
        self.sections[key].append(section)

    def items(self, key: str) -> list[Expression]:
        """What a section lists: nothing, if it is left out."""
        return [item for section in self.sections[key] for item in section.items[1:]]

    def only(self, key: str, shape: str) -> Expression:
        """The one thing in a section that must be there."""
        if not self.sections[key]:
            raise self.place.error(f"{shape} is missing")
        return self.sections[key][0].operands(1, shape)[0]


def _find_define(text: Group, kind: str) -> tuple[Group, Group]:
    """The `define` of the wanted kind, and its header. One file may hold one of each kind."""
    shape = f"(define ({kind} NAME) ...)"
    found: dict[str, tuple[Group, Group]] = {}
    for form in text.items:
        if isinstance(form, Group) and form.head == "in-package":  # Lisp's, in files from 1998
            continue
        if isinstance(form, Word) or form.head != "define":
            hint = "; is there one ')' too many before it?" if found else ""
            raise form.place.error(f"expected {shape}, but found {form}{hint}")
        header = form.items[1] if len(form.items) > 1 else form
        if isinstance(header, Word) or header.head not in _SECTIONS:
            raise header.place.error(f"expected ({kind} NAME) after 'define'")
        if header.head in found and header.head == kind:
            raise form.place.error(f"there is a second {kind} here; give each a file of its own")
        found[header.head] = form, header
    if kind in found:
        return found[kind]
    for other, (_, header) in found.items():
        cause = f"this is a {other}, not a {kind}; give the domain first, then the problem"
        raise header.place.error(cause)
    raise text.place.error(f"expected {shape}, but there is nothing to read")


def domain_from(text: Group, more_constants: Sequence[Expression] = ()) -> Domain:
    """The domain that a text defines."""
    definition = Definition(text, "domain")
    scope = Scope(_types(definition.items(":types")))
    shape = "(:derived (PREDICATE ?x ...) CONDITION)"
    derived = [section.operands(2, shape) for section in definition.sections[":derived"]]
    heads = {key: value for head, _ in derived for key, value in _predicates([head], scope).items()}
    scope = replace(scope, objects=_objects(definition.items(":constants"), scope))
    scope = replace(
        scope,
        objects=_objects(more_constants, scope),
        predicates=heads | _predicates(definition.items(":predicates"), scope),
        functions=costs.functions(definition.items(":functions"), scope),
        derived=heads,
    )
    rules = [_rule(group(head, "a predicate"), body, scope) for head, body in derived]
    actions: dict[str, Action] = {}
    for section in definition.sections[":action"]:
        action = _action(section, scope)
        if actions.setdefault(action.name, action) is not action:
            raise section.place.error(f"the action {excerpt(action.name)} is defined twice")
    names = scope.types, scope.objects, scope.predicates
    by_name: dict[str, list[Rule]] = {}
    for rule in rules:
        by_name.setdefault(rule.name, []).append(rule)
    if derived:
        DERIVED.check(len(by_name), *derived[-1][0].place)
    domain = Domain(definition.name, *names, actions, scope.functions, by_name)
    for rule, (head, _) in zip(rules, derived, strict=True):
        for (other, *_), positive in literals(rule.body):
            if not positive and rule.name in domain.depends_on.get(other, ()):
                raise head.place.error(f"{excerpt(rule.name)} is derived from its own negation")
    return domain


def pair_from(domain_text: Group, text: Group) -> Problem:
    """A problem and its domain, whose actions may name objects that only the problem declares."""
    try:
        domain = domain_from(domain_text)
    except InputError as error:
        try:
            domain = domain_from(domain_text, Definition(text, "problem").items(":objects"))
        except InputError:
            raise error from None
    return problem_from(text, domain)


def problem_from(text: Group, domain: Domain) -> Problem:
    """The problem that a text defines."""
    definition = Definition(text, "problem")
    wanted = name(definition.only(":domain", "(:domain NAME)"), "the domain's name")
    if wanted.text != domain.name:
        given = excerpt(domain.name)
        raise wanted.place.error(f"this problem is for the domain {wanted}, not for {given}")
    scope = Scope(domain.types, domain.constants, domain.predicates, domain.functions)
    scope = replace(scope, objects=_objects(definition.items(":objects"), scope))
    init, values = _init(definition.items(":init"), replace(scope, derived=domain.rules))
    goal = scope.condition(definition.only(":goal", "(:goal CONDITION)"))
    has_costs = any(map(costs.minimizes_cost, definition.sections[":metric"]))
    return Problem(definition.name, domain, scope.objects, init, goal, values, has_costs)


def _types(items: Sequence[Expression]) -> dict[str, Kinds]:
    """Each type with its ancestors. A parent needs no declaration of its own."""
    parents: dict[str, set[str]] = {"object": set()}
    words = {}
    for item, above in typed_list(items):
        word = name(item, "a type")
        words[word.text] = word
        for parent in above:
            parents.setdefault(parent.text, set())
        parents.setdefault(word.text, set()).update(p.text for p in above if p.text != word.text)
        TYPES.check(len(parents), *word.place)
    types = {}
    for kind in parents:
        ancestors, newest = {"object"}, parents[kind]
        while newest:
            ancestors |= newest
            newest = {parent for each in newest for parent in parents[each]} - ancestors
        if kind in ancestors and parents[kind]:
            raise words[kind].place.error(f"the type {words[kind]} is its own ancestor")
        types[kind] = frozenset({kind, *ancestors})
    return types


def _objects(items: Sequence[Expression], scope: Scope) -> Mapping[str, Kinds]:
    """The scope's objects and some more. One that is declared under several types has them all."""
    objects = dict(scope.objects)
    for item, types in typed_list(items):
        word = name(item, "an object's name")
        for kind in scope.type_names(types):
            known = objects.get(word.text)
            objects[word.text] = scope.types[kind] | known if known else scope.types[kind]
    return objects


def _predicates(items: Sequence[Expression], scope: Scope) -> dict[str, tuple[Variable, ...]]:
    predicates: dict[str, tuple[Variable, ...]] = {}
    for item in items:
        form = group(item, "a predicate")
        word = name(form.items[0] if form.items else form, "a predicate's name")
        if word.text in CONNECTIVES:
            raise word.place.error(f"{word} cannot be a predicate's name")
        parameters = tuple(each for _, each in scope.variable_list(form.items[1:]))
        first = predicates.setdefault(word.text, parameters)
        if [each.types for each in first] != [each.types for each in parameters]:
            raise word.place.error(f"the predicate {word} is declared twice")
    return predicates


def _rule(head: Group, body: Expression, scope: Scope) -> Rule:
    inner, parameters = scope.declare(Group(head.items[1:], head.place))
    words = [Word(each, head.place) for each in (head.head, *inner.variables)]
    inner.applied(Group([*words], head.place), scope.predicates[head.head])  # do they fit?
    return Rule(head.head, parameters, inner.condition(body))


def _action(section: Group, scope: Scope) -> Action:
    title = name(section.items[1] if len(section.items) > 1 else section, "the action's name")
    parts: dict[str, Expression] = {}
    rest = iter(section.items[2:])
    for key in rest:
        if isinstance(key, Group):
            cause = f"expected :parameters, :precondition or :effect, but found {key}"
            raise key.place.error(f"{cause}; is an 'and' missing?")
        refuse_if_unsupported(key.text, key.place)
        if key.text not in _ACTION_PARTS:
            raise unknown("an action has no part", key, _ACTION_PARTS)
        value = next(rest, None)
        if value is None or key.text in parts:
            raise key.place.error(f"{key} {'is given twice' if value else 'has nothing after it'}")
        parts[key.text] = value
    declared, precondition, effect = (parts.get(k, Group([], title.place)) for k in _ACTION_PARTS)
    inner, parameters = scope.declare(declared)
    condition = inner.condition(precondition)
    effect, amounts = costs.split_effect(effect, inner)
    return Action(title.text, parameters, condition, (*inner.effects(effect),), tuple(amounts))


def _init(items: Sequence[Expression], scope: Scope) -> tuple[frozenset[Atom], dict[Atom, Number]]:
    """The atoms that are true at first, and the functions' values.

    A negated atom says only what is assumed anyway.
    """
    facts: set[Literal] = set()
    values: dict[Atom, Number] = {}
    for form in (group(item, "a fact") for item in items):
        if form.head == "=":
            function, value = costs.value(form, scope)
            if values.setdefault(function, value) != value:
                raise form.place.error("the initial state gives this function two values")
            continue
        literal = scope.literal(form, "the initial state")
        if literal.negated() in facts:
            raise form.place.error("the initial state has this fact as both true and false")
        facts.add(literal)
    return frozenset(literal.atom for literal in facts if literal.positive), values
