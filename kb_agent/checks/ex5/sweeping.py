"""The check for a Minesweeper player that never guesses, and pictures of its games."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

from kb_agent.checks.ex5 import answers
from kb_agent.checks.ex5.minefield import Board, Square, minefield
from kb_agent.checks.exam import Exam, check
from kb_agent.checks.wording import NO_RETURN, TooSlow, show
from kb_agent.drawing import Cell, Drawing
from kb_agent.drawing.svg import element, finish, text

Verdicts = dict[Square, bool]  # whether each decided square has a mine
Deduce = Callable[[Board], Any]
_SMALL = (
    Board(2, 1, 1, {(1, 1): 1}),
    Board(3, 1, 1, {(2, 1): 1}),
    Board(3, 1, 1, {(1, 1): 0}),
    Board(1, 1, 0, {(1, 1): 0}),
    Board(2, 1, 0, {}),
    Board(4, 1, 1, {(2, 1): 1}),
    Board(3, 2, 1, {(1, 1): 1, (2, 1): 1, (3, 1): 1}),
    Board(3, 2, 2, {(1, 1): 1, (2, 1): 2, (3, 1): 1}),
    Board(4, 3, 4, {(2, 1): 1, (3, 1): 3, (1, 1): 1}),
)
# In each, something follows that comparing the clues two at a time does not show.
_LARGE = (
    "...0...0. ...1..12. .....3.3. 134....42 .2..3.23. 1.3..1.2.",
    "..2.102.2 ....2.3.2 2..1..32. .3....2.1 ..3..11.. ...1....0",
    "1..2.0... 234...1.. ........2 2.3.312.. 1....011. .1...0.0.",
    "111.12.2. .......3. ..21..3.. .1.....3. ...1222.. 00...0.2.",
    "1...3...1 .......2. 1102.311. 00.1.2... 1..3....1 .....2.2.",
)
_GAMES = (*range(16), 63)  # and so does something in the last
_SECONDS = 5
_TIERS = (
    (0.5, "from several clues together"),
    (0.3, "once the number of mines is counted too"),
)  # the rest is for what follows from one clue


class Position(NamedTuple):
    """A board, and all that follows from single clues, from all clues, and from the count too."""

    board: Board
    levels: tuple[Verdicts, Verdicts, Verdicts]
    seed: int | None = None
    round: int = 0

    def __str__(self) -> str:
        if self.seed is None:
            return f"deduce(ex5.{self.board})"
        return f"in round {self.round} of ex5.minefield({self.seed}), deduce"

    @property
    def to_watch(self) -> str:
        """The line that shows its game."""
        line = f"\nTo watch it, run this in a new cell: ex5.replay(deduce, {self.seed})"
        return "" if self.seed is None else line


@check
def check_deduce(exam: Exam, deduce: Deduce) -> None:
    """It says nothing that does not follow, and earns more as it finds more of what does."""
    exam.seconds, exam.forbidden = _SECONDS, (answers, minefield)
    seeds = [*exam.once(_GAMES), *(rng.randrange(10**6) for rng in exam.draws(0, 6))]
    missed: dict[int, str] = {}
    for position in [*map(_position, _SMALL), *(each for s in seeds for each in _rounds(s))]:
        missed = _omissions(exam, deduce, position) | missed
    for rows in exam.once(_LARGE) if 0 not in missed else ():
        try:
            missed = _omissions(exam, deduce, _position(_large(rows))) | missed
        except TooSlow as failure:
            hint = "there are too many ways to lay these mines to try them all."
            missed[0] = f"{failure}\nHint: {hint}"
            break
    for tier, (share, _) in enumerate(_TIERS):
        if tier in missed or 0 in missed:
            exam.deduct(share, missed.get(tier, "The last tier needs the one before it."))


def _omissions(exam: Exam, deduce: Deduce, position: Position) -> dict[int, str]:
    """Words for what it misses of each harder tier. A graver fault fails."""
    said, (one_clue, *harder) = _verdicts(exam, deduce, position), position.levels
    if wrong := [s for s in sorted(said) if harder[-1].get(s) != said[s]]:
        exam.fail(_rashness(position, wrong[0], said[wrong[0]]), picture=_draw(position, said))
    if words := _omission(position, one_clue, said):
        exam.fail(f"{words} from a single clue.{position.to_watch}", picture=_draw(position, said))
    return {
        tier: f"{words} {_TIERS[tier][1]}.{position.to_watch}"
        for tier, verdicts in enumerate(harder)
        if (words := _omission(position, verdicts, said, tier))
    }


def replay(deduce: Deduce, seed: int) -> Drawing:
    """Each round of a game, with what your `deduce` says beside what really follows."""
    parts, positions, exam = [], _rounds(seed), Exam("replay")
    exam.seconds = _SECONDS
    for place, position in enumerate(positions):
        left, top = 290 * (place % 2), 30 + 270 * (place // 2)
        picture = _draw(position, _verdicts(exam, deduce, position))
        parts.append(text(f"Round {position.round}", left + 150, top + 10, 14))
        parts.append(element("g", picture.svg, transform=f"translate({left} {top + 20}) scale(.6)"))
    key = "Blue: you say safe. Gold: you say mine. Orange: you are wrong, or missed it."
    parts.append(text(key, 290, 16, 14, "plain"))
    rows = (len(positions) + 1) // 2
    return finish(parts, 2 * 290, 30 + 270 * rows, f"The game of minefield({seed})")


def _verdicts(exam: Exam, deduce: Deduce, position: Position) -> Verdicts:
    board = position.board
    got = exam.call(str(position), deduce, deepcopy(board))
    is_pair = isinstance(got, tuple | list) and len(got) == 2
    if not is_pair or not all(isinstance(part, set | frozenset | list) for part in got):
        message = f"{position} gave {show(got)}, not a pair of sets: (safe, mines)"
        exam.fail(message, NO_RETURN * (got is None))
    safe, mines = got
    if strays := [each for each in (*safe, *mines) if each not in board.closed]:
        exam.fail(f"{position} named {show(strays[0])}, which is not a closed square")
    if both := sorted({*safe} & {*mines}):
        exam.fail(f"{position} called {both[0]} both safe and a mine")
    return dict.fromkeys(safe, False) | dict.fromkeys(mines, True)


def _rashness(position: Position, square: Square, is_mine: bool) -> str:
    words = f"{position} called {square} {'a mine' if is_mine else 'safe'}, which does not follow."
    if position.seed is not None and not is_mine and square in minefield(position.seed).mined:
        words += " It has a mine, so opening it loses the game."
    return words + position.to_watch


def _omission(position: Position, verdicts: Verdicts, said: Verdicts, tier: int = -1) -> str:
    """Words for a square that was left undecided, and is not one of an easier tier's."""
    easier = position.levels[tier] if tier >= 0 else {}
    for square in sorted(verdicts.keys() - said.keys() - easier.keys()):
        verdict = "a mine" if verdicts[square] else "safe"
        return f"{position} missed that {square} is {verdict}, which follows"
    return ""


def _draw(position: Position, said: Verdicts) -> Drawing:
    right, marked = position.levels[-1], {}
    for square in {*right, *said}:
        word = "mine" if said.get(square, right.get(square)) else "safe"
        if said.get(square) == right.get(square):
            marked[square] = Cell(label=word, fill="gold-soft" if said[square] else "good-soft")
        else:
            marked[square] = Cell(label="wrong" if square in said else "missed", fill="bad-soft")
    return position.board.draw(marked)


def _rounds(seed: int) -> list[Position]:
    """A game as a perfect player has it, until it is won or would need a guess."""
    field, positions = minefield(seed), list[Position]()
    board = field.board
    while True:
        positions.append(_position(board)._replace(seed=seed, round=len(positions) + 1))
        if not (safe := [s for s, is_mine in positions[-1].levels[-1].items() if not is_mine]):
            return positions
        board = field.opened(board, safe)


def _position(board: Board) -> Position:
    closed = set(board.closed)
    sums = [
        (clue, sorted(closed.intersection(board.around(at)))) for at, clue in board.clues.items()
    ]
    one_clue = {at: clue > 0 for clue, near in sums if clue in (0, len(near)) for at in near}
    counted = [*sums, (board.mines, board.closed)]
    return Position(board, (one_clue, answers.forced_by(sums), answers.forced_by(counted)))


def _large(rows: str) -> Board:
    clues = {
        (x, y): int(clue)
        for y, row in enumerate(reversed(rows.split()), 1)
        for x, clue in enumerate(row, 1)
        if clue != "."
    }
    return Board(9, 6, 12, clues)
