"""A solver and a judge for each kind, which read only the question's text, as a student does.

They share no code with the package. `solve` gives a right answer at random, and `is_right` judges
one that is written in the model answer's notation.
"""

import re
from fractions import Fraction
from itertools import pairwise, permutations, product

STEPS = {"east": (1, 0), "north": (0, 1), "west": (-1, 0), "south": (0, -1)}


def ascii(text):
    return text.translate(str.maketrans({"¬": "~", "∧": "&", "∨": "|", "⇒": "=>", "⇔": "<=>"}))


def tables(text):
    found = [block.splitlines() for block in text.split("\n\n") if block.startswith("|")]
    return [[row[2:-2].split(" | ") for row in rows if "---" not in row] for rows in found]


def items(text, mark=r"\d+\."):
    return re.findall(rf"(?m)^{mark} (.*)", ascii(text))


def squares(text):
    return [(int(x), int(y)) for x, y in re.findall(r"\((\d),(\d)\)", text)]


def floor(text):
    width, height = re.search(r"(\d) squares wide and (\d) high", text).groups()
    return list(product(range(1, int(width) + 1), range(1, int(height) + 1)))


def touches(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1


def subsets(things):
    return [[t for t, has in zip(things, row, strict=True) if has] for row in bits(len(things))]


def bits(count):
    return product((False, True), repeat=count)


def worlds(symbols):
    return [dict(zip(symbols, row, strict=True)) for row in bits(len(symbols))]


def truth(text):
    """A fully bracketed sentence, as a function of a world. On bits, a <= b is a => b."""
    python = re.sub(r"[A-Z]", r"w['\g<0>']", text).replace("<=>", "==").replace("=>", "<=")
    return eval("lambda w: " + python.replace("~", "N*"), {"N": Not()})


class Not:
    def __mul__(self, value):
        return self.Twice() if isinstance(value, Not) else not value

    class Twice:
        def __mul__(self, value):
            return Not() if isinstance(value, Not) else value


def letters(text):
    return sorted(set(re.findall(r"\b[A-Z]\b", text)))


def negated(literal):
    return literal[1:] if literal[0] == "~" else "~" + literal


def shuffled(things, rng):
    return rng.sample(list(things), len(things))


class OneAnswer:
    """For kinds whose right answers differ only in the order of their `lines`."""

    def solve(self, rng):
        return "\n".join(shuffled(self.lines, rng))

    def is_right(self, answer):
        return set(answer.splitlines()) == set(self.lines)


class Traversal(OneAnswer):
    def __init__(self, text):
        below = {node: children.split(", ") for node, children in tables(text)[0][1:]}
        paths = {re.search(r"root is (\w)", text)[1]: ()}
        for _ in below:
            for node in below.keys() & paths.keys():
                paths |= {child: (*paths[node], n) for n, child in enumerate(below[node])}
        keys = {"pre": lambda p: p, "post": lambda p: (*p, 9), "breadth": lambda p: (len(p), p)}
        key = keys[re.search(r"\*\*(\w+)", text)[1]]
        self.lines = [" ".join(sorted(paths, key=lambda node: key(paths[node])))]


class Tick(OneAnswer):
    def __init__(self, text):
        (_, *tree), script = tables(text)
        leaves, *ticks = zip(*script, strict=True)
        self.below = {node.removesuffix(" with memory"): each.split(", ") for node, each in tree}
        self.remembers = {node[:-12] for node, _ in tree if node.endswith(" with memory")}
        self.lines, self.running = [], {}
        for row in ticks:
            self.script, self.ran = dict(zip(leaves, row, strict=True)), []
            self.was_running, self.running = self.running, {}
            status = self.tick(re.search(r"root is (\w+ \d)", text)[1])
            self.lines.append(f"{row[0][-1]}: {' '.join(self.ran)} -> {status}")

    def tick(self, node):
        if node not in self.below:
            self.ran.append(node)
            return self.script[node]
        children = self.below[node]
        if node.startswith("Inverter"):
            return {"success": "failure", "failure": "success"}.get(self.tick(*children), "running")
        for child in children[self.was_running.get(node, 0) :]:
            status = self.tick(child)
            if status == "running" and node in self.remembers:
                self.running[node] = children.index(child)
            if status != ("success" if node.startswith("Sequence") else "failure"):
                break
        return status


class Translate:
    def __init__(self, text):
        self.symbol = {said.split()[-1]: said[0] for said in items(text, "-")}
        self.worlds = worlds(list(self.symbol.values()))
        self.true = [[self.statement(s[:-1], w) for w in self.worlds] for s in items(text)]

    def statement(self, english, world):
        for pattern, meaning in [
            ("If (.*), then (.*)", lambda a, b: b or not a),
            ("(.*) if and only if (.*)", lambda a, b: a == b),
            ("(.*) only if (.*)", lambda a, b: b or not a),
            ("(.*) unless (.*)", lambda a, b: a or b),
            ("(.*) (?:if|whenever) (.*)", lambda a, b: a or not b),
        ]:
            if found := re.fullmatch(pattern, english):
                return meaning(*(self.clause(part, world) for part in found.groups()))
        raise AssertionError(english)

    def clause(self, english, world):
        words = english.split(" is ")[1].rstrip(",").split()
        values = [world[self.symbol[word]] for word in words if word in self.symbol]
        return {
            "": all(values),
            "not": not any(values),
            "both and": all(values),
            "but not": values == [True, False],
            "or": any(values),
            "neither nor": not any(values),
            "not both and": not all(values),
            "exactly one of and": sum(values) == 1,
        }[" ".join(word for word in words if word not in self.symbol)]

    def solve(self, rng):
        """Each as the worlds that it rules out, over just the symbols that matter."""
        lines = []
        for number, true in enumerate(self.true, 1):
            table = {tuple(w.items()): value for w, value in zip(self.worlds, true, strict=True)}
            matter = [
                symbol
                for symbol in self.symbol.values()
                if any(
                    table[tuple((w | {symbol: True}).items())] != table[tuple(w.items())]
                    for w in self.worlds
                )
            ]
            false = {
                " | ".join("~" * v + s for s, v in w if s in matter) for w in table if not table[w]
            }
            lines.append(f"{number}: ({') & ('.join(sorted(false))})")
        return "\n".join(shuffled(lines, rng))

    def is_right(self, answer):
        said = {
            int(line[0]): list(map(truth(line[3:]), self.worlds)) for line in answer.splitlines()
        }
        return said == dict(enumerate(self.true, 1))


class Entails:
    def __init__(self, text):
        told = items(text, "-")
        self.worlds, checks = worlds(letters(" ".join(told))), list(map(truth, told))
        models = [w for w in self.worlds if all(check(w) for check in checks)]
        self.counter = [[w for w in models if not query(w)] for query in map(truth, items(text))]

    def solve(self, rng):
        lines = []
        for number, counter in enumerate(self.counter, 1):
            values = shuffled(rng.choice(counter or [{}]).items(), rng)
            model = " ".join("~" * (not value) + symbol for symbol, value in values)
            lines.append(f"{number}: no, {model}" if counter else f"{number}: yes")
        return "\n".join(shuffled(lines, rng))

    def is_right(self, answer):
        said = {int(line[0]): line[3:] for line in answer.splitlines()}
        return all(self.shows(said.get(n, ""), each) for n, each in enumerate(self.counter, 1))

    def shows(self, line, counter):
        if not line.startswith("no"):
            return line == "yes" and not counter
        literals = line.split()[1:]
        meant = [w for w in self.worlds if all(w[x[-1]] == (len(x) == 1) for x in literals)]
        return all(w in counter for w in meant)


class Cnf:
    def __init__(self, text):
        sentence = ascii(text.splitlines()[-1])
        self.worlds = worlds(letters(sentence))
        self.true = list(map(truth(sentence), self.worlds))

    def solve(self, rng):
        """A prime implicate for each world that is ruled out."""
        models = [w for w, true in zip(self.worlds, self.true, strict=True) if true]
        clauses = set()
        for world in (dict(w) for w in self.worlds if w not in models):
            for symbol in shuffled(world, rng):
                fewer = {s: value for s, value in world.items() if s != symbol}
                if not any(fewer.items() <= model.items() for model in models):
                    world = fewer
            clauses.add("(" + " | ".join("~" * value + s for s, value in world.items()) + ")")
        return " & ".join(shuffled(sorted(clauses), rng))

    def is_right(self, answer):
        lines, clause = answer.splitlines(), r"(~?\w|\(~?\w( \| ~?\w)*\))"
        in_form = re.fullmatch(rf"{clause}( & {clause})*|~?\w( \| ~?\w)*", lines[-1])
        return bool(in_form) and all(list(map(truth(x), self.worlds)) == self.true for x in lines)


class Dpll:
    def __init__(self, text):
        self.clauses = [set(clause.split(" | ")) for clause in items(text)]

    @staticmethod
    def assign(clauses, literal):
        return [clause - {negated(literal)} for clause in clauses if literal not in clause]

    def moves(self, clauses, stack):
        """Each line that may come next, with the clauses and the stack that it leads to."""
        if not clauses:
            return {"satisfiable": None}
        units = sorted(next(iter(clause)) for clause in clauses if len(clause) == 1)
        moves = {f"unit {unit}": (self.assign(clauses, unit), stack) for unit in units}
        if not all(clauses) or any(negated(unit) in units for unit in units):
            moves = moves if all(clauses) else {}
            if not stack:
                return moves | {"unsatisfiable": None}
            *rest, (before, guess) = stack
            back = self.assign(before, negated(guess)), rest
            return moves | {f"backtrack {sign}{guess}": back for sign in ("~", "")}
        guess = min(literal[-1] for clause in clauses for literal in clause)
        return moves or {
            f"guess {guess}": (self.assign(clauses, guess), [*stack, (clauses, guess)])
        }

    def solve(self, rng):
        state, lines = (self.clauses, []), []
        while state:
            line, state = rng.choice(list(self.moves(*state).items()))
            lines.append(line)
        models = [w for w in worlds(letters(str(self.clauses))) if self.holds(w)]
        assert bool(models) == (lines[-1] == "satisfiable")
        return "\n".join(lines)

    def holds(self, world):
        return all(any(world[x[-1]] == (len(x) == 1) for x in clause) for clause in self.clauses)

    def is_right(self, answer):
        state = self.clauses, []
        for line in answer.splitlines():
            if (state := self.moves(*state).get(line, False)) is None:
                return True
            if not state:
                break
        return False


class SafeSquares(OneAnswer):
    def __init__(self, text):
        felt = {squares(square)[0]: percepts for square, percepts in tables(text)[0][1:]}

        def fits(dangers, sense):
            return all(any(touches(at, d) for d in dangers) == (sense in felt[at]) for at in felt)

        unseen = [square for square in floor(text) if square not in felt]
        near = [
            s for s in unseen if {"breeze" in felt[at] for at in felt if touches(at, s)} == {True}
        ]
        layouts = [pits for pits in subsets(near) if fits(pits, "breeze")]
        lairs = [square for square in unseen if fits([square], "stench")]
        self.lines = []
        for x, y in squares(text.splitlines()[-1]):
            assert any(touches(at, (x, y)) for at in felt)
            pit, wumpus = {(x, y) in pits for pits in layouts}, {(x, y) == at for at in lairs}
            proven = ["safe"] * (pit == wumpus == {False})
            proven += ["pit"] * (pit == {True}) + ["wumpus"] * (wumpus == {True})
            [verdict] = proven or ["unknown"]
            self.lines.append(f"({x},{y}) {verdict}")


class Threats:
    def __init__(self, text):
        links = {fact: (producer, consumer) for fact, producer, consumer in tables(text)[0][1:]}
        places = (
            {step: n for n, step in enumerate(["Start", *order, "Finish"])}
            for order in permutations(letters(str(list(links.values()))))
        )
        orders = [at for at in places if all(at[a] < at[b] for a, b in links.values())]
        self.threats = {}
        for step, facts in re.findall(r"(\w) deletes ([\w ]+)", text):
            for fact in facts.split(" and "):
                producer, consumer = links[fact]
                if any(at[producer] < at[step] < at[consumer] for at in orders):
                    self.threats[f"{step} threatens {fact}"] = {
                        f"{a} < {b}"
                        for a, b in [(step, producer), (consumer, step)]
                        if any(at[a] < at[b] for at in orders)
                    } or {"none"}

    def solve(self, rng):
        threats = shuffled(self.threats.items(), rng)
        return "\n".join(f"{t}: {' or '.join(shuffled(sorted(ways), rng))}" for t, ways in threats)

    def is_right(self, answer):
        said = {}
        for threat, _, ways in (line.partition(": ") for line in answer.splitlines()):
            said.setdefault(threat, set()).update(ways.split(" or "))
        return said == self.threats


class Odds:
    def __init__(self, text):
        prior = Fraction(re.search(r"probability ([\d.]+),", text)[1])
        found = re.search(r"a breeze in (.*), and none in (.*)\. What(.*)", text)
        breezy, calm, [asked] = map(squares, found.groups())
        near = [
            square
            for square in floor(text)
            if square not in breezy + calm and any(touches(square, at) for at in breezy)
        ]
        top = bottom = 0
        for pits in subsets(near):
            if all(any(touches(at, pit) for pit in pits) == (at in breezy) for at in breezy + calm):
                weight = prior ** len(pits) * (1 - prior) ** (len(near) - len(pits))
                top, bottom = top + weight * (asked in pits), bottom + weight
        self.chance = top / bottom

    def solve(self, rng):
        return rng.choice(
            [str(self.chance), f"{float(self.chance):.2f}", f"{float(self.chance):.0%}"]
        )

    def is_right(self, answer):
        said = answer.split("= ")[-1]
        value = Fraction(said[:-1]) / 100 if said.endswith("%") else Fraction(said)
        return abs(value - self.chance) <= Fraction(1, 100)


class Chaining:
    def __init__(self, text):
        self.facts = set(letters(text.split(".")[0]))
        self.goal = re.search(r"\*\*(\w)", text)[1]
        self.rules = {f"{r[-1]} by {n}": set(letters(r[:-1])) for n, r in enumerate(items(text), 1)}

    def solve(self, rng):
        known, lines = set(self.facts), []
        while self.goal not in known:
            ready = [line for line, needs in self.rules.items() if needs <= known]
            lines.append(rng.choice([line for line in ready if line[0] not in known]))
            known.add(lines[-1][0])
        return "\n".join(lines)

    def is_right(self, answer):
        known = set(self.facts)
        for line in answer.splitlines():
            if line[0] not in self.facts and not self.rules.get(line, {None}) <= known:
                return False
            known.add(line[0])
        return self.goal in known


class Resolution:
    def __init__(self, text):
        self.clauses = [set(clause.split(" | ")) for clause in items(text)]
        assert self.clauses[-1] == {negated(ascii(text.split()[1]))}

    def solve(self, rng):
        """Davis and Putnam's way: resolve each symbol away in turn."""
        known, lines = list(self.clauses), []
        left = list(range(len(known)))
        for symbol in shuffled(letters(str(known)), rng):
            sides = ([n for n in left if x in known[n]] for x in (symbol, negated(symbol)))
            for m, n in product(*sides):
                new = (known[m] | known[n]) - {symbol, negated(symbol)}
                if new not in known and not any(negated(x) in new for x in new):
                    left.append(len(known))
                    known.append(new)
                    lines.append(f"{m + 1}, {n + 1}: {' | '.join(sorted(new)) or '(empty)'}")
            left = [n for n in left if not known[n] & {symbol, negated(symbol)}]
        return "\n".join(lines)

    def is_right(self, answer):
        known = dict(enumerate(self.clauses, 1))
        for m, n, text in re.findall(r"(\d+), (\d+): (.*)", answer):
            one, other = known.get(int(m), set()), known.get(int(n), set())
            new = set(re.findall(r"~?[A-Z]", text))
            if not any(
                new == (one - {x}) | (other - {negated(x)}) for x in one if negated(x) in other
            ):
                return False
            known[len(known) + 1] = new
        return set() in known.values()


class Places(OneAnswer):
    def __init__(self, text):
        found = re.search(r"It has (.*), and (.*?)\. An .*? it, (?:facing (\w+))?", text)
        pits, wumpus, cave = squares(found[1]), squares(found[2]), floor(text)
        left_of = dict(pairwise([*STEPS, "east"]))
        right_of = {after: before for before, after in left_of.items()}
        places = set(product(cave, [found[3]] if found[3] else STEPS))
        for _, action, felt in tables(text)[0][1:]:
            before, places = places, set()
            for (x, y), facing in before:
                to = (x + STEPS[facing][0], y + STEPS[facing][1]) if action == "forward" else (x, y)
                at = to if to in cave else (x, y)
                turn = {"turn left": left_of, "turn right": right_of}.get(action, {})
                would = {
                    "bump": at != to,
                    "breeze": any(touches(at, pit) for pit in pits),
                    "stench": any(touches(at, lair) for lair in wumpus),
                }
                if at not in pits + wumpus and all((s in felt) == would[s] for s in would):
                    places.add((at, turn.get(facing, facing)))
        self.lines = [f"({x},{y}) {facing}" for (x, y), facing in sorted(places)]


SOLVERS = {
    "traversal": Traversal,
    "tick": Tick,
    "translate": Translate,
    "entails": Entails,
    "cnf": Cnf,
    "dpll": Dpll,
    "safe-squares": SafeSquares,
    "threats": Threats,
    "odds": Odds,
    "chaining": Chaining,
    "resolution": Resolution,
    "places": Places,
}
