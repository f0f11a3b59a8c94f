"""The explorer: a behavior tree whose conditions are the knowledge base's proofs.

It is the knowledge-based agent of Russell and Norvig's Figure 7.1, with the priorities of their
Figure 7.20 written as a tree.

>>> agent = Explorer(policy="cautious")
>>> agent.act(Percept())
<Action.FORWARD: 'forward'>
>>> agent.explain()
'(2,1) is safe: no breeze at (1,1), no stench at (1,1)'
"""

from collections.abc import Callable

from kb_agent.behavior import Behavior, Condition, Observer, Selector, Sequence, Status, Task
from kb_agent.behavior.node import FAILURE, RUNNING, SUCCESS, NodeClass
from kb_agent.files import InputError
from kb_agent.structures import LinkedList, Queue, TreeNode
from kb_agent.wumpus.cave import PIT_RATE
from kb_agent.wumpus.grid import Size, Square, named
from kb_agent.wumpus.knowledge import CaveKnowledge
from kb_agent.wumpus.policies import DEFAULT_POLICY, policy_named
from kb_agent.wumpus.policies.cautious import CautiousPolicy, Errand
from kb_agent.wumpus.policies.expected_score import Option
from kb_agent.wumpus.policies.priors import Priors
from kb_agent.wumpus.routes import QueueClass
from kb_agent.wumpus.rules import Action, Percept
from kb_agent.wumpus.state import AgentState

Question = Callable[[], Errand | None]  # to a policy: is there an errand of this kind to run?


def explorer_tree(agent: "Explorer") -> Behavior:
    """What to do, in order of priority. A Condition asks, and the Task beside it acts."""
    # fmt: off
    return Sequence("Explorer",
        Task("Process percepts", agent.process_percepts),
        Selector("Choose action",
            Sequence("Take the gold",
                Condition("Glitter?", agent.sees_glitter),
                Task("Grab", agent.grab)),
            Sequence("Bring it home",
                Condition("Has the gold?", agent.has_gold),
                Task("Go home", agent.go_home)),
            Sequence("Explore",
                Condition("Safe square left?", agent.can_explore),
                Task("Go there", agent.explore)),
            Sequence("Clear the way",
                Condition("Would a shot help?", agent.can_shoot),
                Task("Aim and shoot", agent.shoot)),
            Sequence("Take a risk",
                Condition("Does a risk pay?", agent.can_gamble),
                Task("Step in", agent.gamble)),
            Task("Give up", agent.go_home)))
    # fmt: on


class Explorer:
    """An agent that is given percepts and nothing else. One explorer plays one game.

    `size` is the cave's (width, height), or None if it is not told. `policy` is a name from
    `POLICIES` or a class. `queue_class`, `node_class` and `knowledge_class` stand in for
    LinkedList, TreeNode and CaveKnowledge, and `tree` builds the behavior tree from the
    explorer's conditions and tasks.
    """

    def __init__(
        self,
        size: Size | None = None,
        policy: str | type[CautiousPolicy] = DEFAULT_POLICY,
        *,
        start: Square = (1, 1),
        wumpuses: int = 1,
        arrows: int = 1,
        pit_rate: float = PIT_RATE,
        sides: tuple[int, int] = (4, 7),
        queue_class: QueueClass = LinkedList,
        node_class: NodeClass = TreeNode,
        knowledge_class: Callable[[Size | None, int], CaveKnowledge] = CaveKnowledge,
        tree: Callable[["Explorer"], Behavior] = explorer_tree,
    ) -> None:
        self.size = size
        self.knowledge = knowledge_class(size, wumpuses)
        if not self.knowledge.may_exist(start):
            raise InputError(f"the start, {named(start)}, is outside the cave")
        self.state = AgentState(self.knowledge, start, arrows)
        self.priors = Priors(pit_rate, sides)
        self.policy_name, policy_class = policy_named(policy)
        self.policy = policy_class(self.state, queue_class, self.priors)
        self.observer: Observer | None = None  # is shown every tick

        self._percept: Percept | None = None  # until it has been processed
        self._last_action: Action | None = None
        self._action: Action | None = None
        self._answers: dict[Question, Errand | None] = {}  # those of the policy that still hold
        self._under_way: Question | None = None  # the one whose errand is being run
        self._route: Queue[Action] = queue_class()  # the actions that are left of that errand
        self._reason: Callable[[], str] | None = None

        self.tree = tree(self)
        if node_class is not TreeNode:
            self.tree.built_on(node_class)

    def act(self, percept: Percept) -> Action:
        """Tick the tree once, and return the action that it chose."""
        self._percept = percept
        self._last_action, self._action = self._action, None
        self.tree.tick(self.observer)
        if self._percept is not None:
            raise RuntimeError("the behavior tree must run process_percepts on every tick")
        if self._action is None:
            raise RuntimeError("the behavior tree chose no action; does it end with go_home?")
        self._drop_idle_errands()
        return self._action

    def explain(self) -> str:
        """The reason for the last action, in plain words."""
        return self._reason() if self._reason else "nothing has been decided yet"

    def options(self) -> list[Option]:
        """The risks and shots that were weighed for the last action, best first."""
        return self.policy.options()

    # Conditions

    def sees_glitter(self) -> bool:
        """Whether the gold is here."""
        return self.state.percept.glitter

    def has_gold(self) -> bool:
        """Whether the gold has been grabbed."""
        return self.state.has_gold

    def can_explore(self) -> bool:
        """Whether an unvisited square is proven safe."""
        return self._ask(self.policy.explore) is not None

    def can_shoot(self) -> bool:
        """Whether an arrow can open the way."""
        return self._ask(self.policy.shoot) is not None

    def can_gamble(self) -> bool:
        """Whether a step into a square that is not proven safe would pay."""
        return self._ask(self.policy.gamble) is not None

    # Tasks

    def process_percepts(self) -> Status:
        """Tell the knowledge base what was perceived. If any of it is news, think afresh."""
        if self._percept is not None:
            before = self.knowledge.revision
            self.state.update(self._last_action, self._percept)
            self._percept = None
            if self.knowledge.revision != before:
                self._answers, self._under_way = {}, None
        return SUCCESS

    def grab(self) -> Status:
        """Pick up the gold."""
        return self._run(self.policy.grab)

    def explore(self) -> Status:
        """Go to an unvisited square that is proven safe. Fails if there is none."""
        return self._run(self.policy.explore)

    def shoot(self) -> Status:
        """Take aim and shoot. Fails if no shot would help."""
        return self._run(self.policy.shoot)

    def gamble(self) -> Status:
        """Take the risk that pays best. Fails if none pays."""
        return self._run(self.policy.gamble)

    def go_home(self) -> Status:
        """Return to the start and climb out."""
        return self._run(self.policy.go_home)

    # Errands

    def _ask(self, question: Question) -> Errand | None:
        """The policy's answer, so that a task runs the very errand that its condition saw."""
        if question not in self._answers:
            self._answers[question] = question()
        return self._answers[question]

    def _run(self, question: Question) -> Status:
        """Take the next action of an errand, putting its actions on the route if it is new."""
        if self._action is not None:
            raise RuntimeError("the behavior tree chose two actions in one tick")
        errand = self._ask(question)
        if errand is None:
            return FAILURE
        if question != self._under_way:
            self._under_way, self._reason = question, errand.reason
            self._route = self.policy.queue_class()
            for action in errand.actions:
                self._route.enqueue(action)
        self._action = self._route.dequeue()
        if not self._route.is_empty():
            return RUNNING
        self._under_way = None
        return SUCCESS

    def _drop_idle_errands(self) -> None:
        """An errand starts from where the agent stood, so one that is not under way is stale."""
        for question, errand in list(self._answers.items()):
            if errand is not None and question != self._under_way:
                del self._answers[question]
