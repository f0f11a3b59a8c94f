"""A class that wrote ex0's linked list without copying, and ways to disguise a copy.

Each student takes one of several right ways to write each method, and names of their own. So two
students often agree on a method to the letter, as real ones do, and now and then on most of them.
"""

import ast
import builtins
import json
import random

from kb_agent.files.bundled import PACKAGE
from tests.checks import designs

WAYS = """
def __init__(self): self.head = None; self.tail = None
def __init__(self): self.head = self.tail = None
def __init__(self): self.clear()

def is_empty(self): return self.head is None
def is_empty(self): return not self.head
def is_empty(self): return self.tail is None and self.head is None
def is_empty(self):
    if self.head: return False
    return True

def enqueue(self, x):
    new = Link(x)
    if self.is_empty(): self.head = self.tail = new
    else: new.prev = self.tail; self.tail.next = new; self.tail = new
def enqueue(self, x):
    old, self.tail = self.tail, Link(x)
    self.tail.prev = old
    if old: old.next = self.tail
    else: self.head = self.tail
def enqueue(self, x):
    if self.head is None: self.head = Link(x); self.tail = self.head; return
    self.tail.next = Link(x); self.tail.next.prev = self.tail; self.tail = self.tail.next
def enqueue(self, x):
    new = Link(x); new.prev = self.tail
    if self.tail is not None: self.tail.next = new
    self.tail = new
    if self.head is None: self.head = new
def enqueue(self, x):
    new = Link(x)
    self.head = self.head or new
    if self.tail: self.tail.next, new.prev = new, self.tail
    self.tail = new

def get_front(self):
    if self.is_empty(): raise IndexError("empty")
    return self.head.item
def get_front(self):
    if self.head: return self.head.item
    raise IndexError
def get_front(self): return self.begin().value
def get_front(self):
    for x in self: return x
    raise IndexError

def get_back(self):
    if self.is_empty(): raise IndexError("empty")
    return self.tail.item
def get_back(self):
    if self.tail is not None: return self.tail.item
    else: raise IndexError
def get_back(self): return Place(self.tail).value

def __iter__(self):
    here = self.head
    while here: yield here.item; here = here.next
def __iter__(self):
    here = self.begin()
    while here != self.end(): yield here.value; here.advance()
def __iter__(self):
    found, here = [], self.head
    while here is not None: found.append(here.item); here = here.next
    return iter(found)
def __iter__(self):
    here = self.head
    while True:
        if here is None: return
        x, here = here.item, here.next
        yield x

def __reversed__(self):
    here = self.tail
    while here: yield here.item; here = here.prev
def __reversed__(self):
    found, here = [], self.tail
    while here != None: found += [here.item]; here = here.prev
    yield from found
def __reversed__(self):
    here = self.tail
    for _ in range(len(self)): yield here.item; here = here.prev

def __len__(self):
    n = 0
    for x in self: n += 1
    return n
def __len__(self):
    n, here = 0, self.head
    while here: n, here = n + 1, here.next
    return n
def __len__(self): return len([x for x in self])
def __len__(self):
    n = 0; here = self.tail
    while here is not None: here = here.prev; n += 1
    return n

def dequeue(self):
    x = self.get_front()
    if self.head is self.tail: self.clear()
    else: self.head = self.head.next; self.head.prev = None
    return x
def dequeue(self):
    if self.is_empty(): raise IndexError
    old = self.head; self.head = old.next
    if self.head: self.head.prev = None
    else: self.tail = None
    return old.item
def dequeue(self):
    if not self.head: raise IndexError
    x, new = self.head.item, self.head.next
    if new is None: self.tail = None
    if new is not None: new.prev = None
    self.head = new
    return x
def dequeue(self):
    old = self.head
    if old is None: raise IndexError
    elif old.next is None: self.head = None; self.tail = None
    else: old.next.prev = None; self.head = old.next
    return old.item
def dequeue(self): x = self.get_front(); self.remove(x); return x

def pop(self):
    x = self.get_back()
    if self.head is self.tail: self.clear()
    else: self.tail = self.tail.prev; self.tail.next = None
    return x
def pop(self):
    if self.is_empty(): raise IndexError
    old = self.tail; self.tail = old.prev
    if self.tail: self.tail.next = None
    else: self.head = None
    return old.item
def pop(self):
    if self.head is self.tail: return self.dequeue()
    old = self.tail
    old.prev.next, self.tail = None, old.prev
    return old.item
def pop(self):
    try: x, new = self.tail.item, self.tail.prev
    except AttributeError: raise IndexError from None
    if new: new.next = None
    self.head, self.tail = new and self.head, new
    return x

def contains(self, x): return any(found == x for found in self)
def contains(self, x):
    for found in self:
        if found == x: return True
    return False
def contains(self, x):
    here = self.head
    while here and here.item != x: here = here.next
    return here is not None
def contains(self, x): return x in list(self)

def remove(self, x):
    here = self.head
    while here:
        if here.item == x:
            if here.prev: here.prev.next = here.next
            else: self.head = here.next
            if here.next: here.next.prev = here.prev
            else: self.tail = here.prev
            return
        here = here.next
def remove(self, x):
    if not self.contains(x): return
    here = self.head
    while not here.item == x: here = here.next
    old, new = here.prev, here.next
    if old is not None: old.next = new
    if new is not None: new.prev = old
    if here is self.head: self.head = new
    if here is self.tail: self.tail = old
def remove(self, x):
    found = list(self)
    if x in found:
        found.remove(x); self.clear()
        for old in found: self.enqueue(old)
def remove(self, x):
    here = self.head
    while here is not None:
        if here.item == x: break
        here = here.next
    else: return
    if here is self.head and here is self.tail: self.clear()
    elif here is self.head: self.head = here.next; self.head.prev = None
    elif here is self.tail: self.tail = here.prev; self.tail.next = None
    else: here.prev.next = here.next; here.next.prev = here.prev

def clear(self): self.head = None; self.tail = None
def clear(self): self.tail = self.head = None

def begin(self): return Place(self.head)

def end(self): return Place(None)
"""
PLACES = """
@property
def value(self):
    if not self.link: raise IndexError
    return self.link.item
@property
def value(self):
    if self.link is not None: return self.link.item
    raise IndexError("at the end")
@property
def value(self):
    try: return self.link.item
    except AttributeError: raise IndexError from None

def advance(self): self.value; self.link = self.link.next; return self
def advance(self):
    if self.link == None: raise IndexError
    else: self.link = self.link.next
    return self
def advance(self):
    if self.link: self.link = self.link.next; return self
    raise IndexError

def __eq__(self, other): return self.link is other.link
def __eq__(self, other): return isinstance(other, Place) and self.link == other.link
def __eq__(self, other): return id(self.link) == id(other.link)

def __init__(self, link): self.link = link
"""
LINK = "class Link:\n    def __init__(self, x): self.item = x; self.prev = None; self.next = None"
OTHER_DESIGNS = [designs.SLOTS, designs.HONEST_LISTS["weak links backward"]]
_KEPT = {"LinkedList", "self", "value", "advance", "append", "ref", "weakref", "dataclass"}
_KEPT |= {*dir(builtins), *dir(list)}
_KEPT |= {node.name for node in ast.parse(WAYS).body}


def on_their_own(chance):
    """One student's LinkedList."""

    def methods(ways):
        chosen = [chance.choice(ast.parse(group).body) for group in ways.split("\n\n")]
        return "\n".join("    " + line for each in chosen for line in ast.unparse(each).split("\n"))

    source = f"{LINK}\nclass Place:\n{methods(PLACES)}\nclass LinkedList:\n{methods(WAYS)}"
    return ast.unparse(_renamed(ast.parse(source), chance))


def disguised(source, chance, *, padded=False):
    """A copy with other names, order, remarks and layout, and perhaps some idle statements."""
    tree = _renamed(ast.parse(source), chance)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.ClassDef):
            chance.shuffle(node.body)
        elif isinstance(node, ast.FunctionDef):
            if node.name == "__init__":
                chance.shuffle(node.body)
            if padded and chance.random() < 0.3:
                node.body.insert(0, ast.parse(f"unused = {chance.randrange(99)}").body[0])
            node.body.insert(0, ast.Expr(ast.Constant(f"My own words, {chance.random()}.")))
    lines = ast.unparse(tree).replace("    ", "  ").split("\n")
    return "\n".join(line + chance.choice(["", "  # I think", "\n"]) for line in lines)


def _renamed(tree, chance):
    names = {}
    for node in ast.walk(tree):
        for field in {"id", "arg", "attr", "name"}.intersection(node._fields):
            old = getattr(node, field)
            if old and old not in _KEPT and not old.startswith("__"):
                setattr(node, field, names.setdefault(old, f"n{chance.randrange(10**9)}"))
    return tree


def solution(master):
    """The code of a master's answers, as one text."""
    cells = json.loads(master.read_text(encoding="utf-8"))["cells"]
    answers = [c for c in cells if c["metadata"].get("nbgrader", {}).get("solution")]
    return "\n".join("".join(c["source"]) for c in answers if c["cell_type"] == "code")


def hand_in(root, student, code, essay=None, notebook="ex0/linked_list.ipynb"):
    """Submit a notebook with all of the `code` in its first answer."""
    work = json.loads((root / "release" / notebook).read_text(encoding="utf-8"))
    answers = [c for c in work["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]
    answers[0]["source"], answers[-1]["source"] = code, essay or answers[-1]["source"]
    (file := root / "submitted" / student / notebook).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(work), encoding="utf-8")


def enroll(root, size, seed=0):
    """Submit a class with a tenth of it copying, and give each copier's source."""
    chance = random.Random(seed)
    honest = OTHER_DESIGNS + [on_their_own(chance) for _ in range(size - size // 10 - 4)]
    works = {f"own{number:04}": code for number, code in enumerate(honest)}
    sources = dict(works)
    sources["master"] = solution(root / "source/ex0/linked_list.ipynb")
    sources["library"] = (PACKAGE / "structures/linked_list.py").read_text(encoding="utf-8")
    copied = ["master", "library", "own0000", *chance.sample(sorted(works)[2:], size // 10 - 1)]
    planted = {f"copy{number:04}": source for number, source in enumerate(copied)}
    for number, (student, source) in enumerate(planted.items()):
        works[student] = disguised(sources[source], chance, padded=number % 3 == 2)
    for student, code in works.items():
        hand_in(root, student, code)
    return planted
