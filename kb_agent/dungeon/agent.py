"""One agent with a knowledge base, a behavior tree and a planner.

It is the hybrid agent of Russell and Norvig's figure 7.20, with the replanning of their section
11.5.3. The knowledge base alone says what is safe. The planner plans over keys, doors and bridges,
hoping that undecided squares are passable. As in the dynamic world's `adaptive` strategy,
Dijkstra's algorithm chooses the crossings, and a plan follower carries the plan out. The tree joins
them.

>>> from kb_agent.dungeon import play
>>> run = play("pitfall", rate=0)
>>> print(next(step["reason"] for step in run.trace.steps if "broke" in step))
The way to key b crosses (15,7), a proven pit, so the plan goes by bridge 2
"""

from kb_agent.behavior import Behavior, Condition, Observer, Selector, Sequence, Status, Task
from kb_agent.bridges import Action
from kb_agent.bridges.follower import PlanFollower
from kb_agent.bridges.grid import Square, beside
from kb_agent.bridges.world import GIVE_UP, PICK_UP
from kb_agent.dungeon.knowledge import DungeonKnowledge
from kb_agent.dungeon.navigation.intention import HopefulIntention
from kb_agent.dungeon.navigation.scouting import Scout
from kb_agent.dungeon.navigation.targeting import Targeting
from kb_agent.dungeon.navigation.ways import HopefulSearch
from kb_agent.dungeon.replanning import Replanner
from kb_agent.dungeon.world import Briefing, Percept
from kb_agent.planning import PartialPlan
from kb_agent.wumpus.grid import named


class Adventurer:
    """Steps only onto squares that are proven safe. It is briefed, and never holds the dungeon."""

    name = "adventurer"
    percept: Percept

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)

    def __init__(self, briefing: Briefing) -> None:
        self.knowledge = DungeonKnowledge(briefing.map, briefing.wumpuses)
        search = HopefulSearch(briefing, self.knowledge)
        self.follower = PlanFollower(search, HopefulIntention)
        self.replanner = Replanner(self.follower, search, briefing.rate)
        self.scout, self.targeting = Scout(search, briefing.rate), Targeting(search)
        self.reason, self.account = "", self.replanner.account
        self._last_action: Action | None = None
        self.tree = self.make_tree()

    def make_tree(self) -> Behavior:
        """The tree. The leaf that is left running has chosen the turn's action."""
        follower, replanner = self.follower, self.replanner
        return Sequence(
            "Escape the dungeon",
            Task("Tell the knowledge base", self.tell),
            Task("Finish thinking", follower.think),
            Selector(
                "Check the plan",
                Sequence(
                    "Keep the plan",
                    Condition("Is there one?", follower.has_plan),
                    Task("Find its ways", replanner.find_ways),
                    Condition("Do its links hold?", replanner.no_way_is_cut),
                    Task("Weigh a detour", replanner.weigh_a_detour),
                    Condition("No quicker way?", replanner.forecaster.is_quickest),
                ),
                Task("Drop the plan", replanner.abandon_plan),
            ),
            Selector(
                "Act",
                Sequence(
                    "Go by the plan",
                    Selector(
                        "Have a plan",
                        Condition("Still have one?", follower.has_plan),
                        Task("Ask the planner", self.make_plan),
                    ),
                    Condition("Next square proven safe?", self.next_square_is_safe),
                    Task("Follow the plan", replanner.follow_plan),
                ),
                Sequence(
                    "Open the way",
                    Task("Take aim", self.take_aim),
                    Condition("Only a Wumpus bars it?", self.shot_would_open_the_way),
                    Task("Shoot", self.shoot),
                ),
                Task("Gather evidence", self.gather_evidence),
                Task("Try an arrow", self.try_an_arrow),
                Task("Give up", self.give_up),
            ),
        )

    def act(self, percept: Percept, observer: Observer | None = None) -> Action:
        """This turn's action."""
        self.percept = percept
        self.follower.begin_turn(percept.sight)
        self.tree.tick(observer)
        self._last_action, self.reason = self.follower.action, self.follower.reason
        return self._last_action

    def find_plan(self) -> PartialPlan | None:
        """A plan for getting out that avoids the barred squares. A subclass may make its own."""
        return self.replanner.find_plan()

    # The conditions, which ask. Those about the plan are in replanning.py.

    def next_square_is_safe(self) -> bool:
        """Whether the knowledge base proves that the plan's next action cannot kill."""
        intention = self.follower.intention
        if not (intention and intention.actions):
            return False
        return self.knowledge.is_safe(intention.actions[0].square or self.percept.square)

    def shot_would_open_the_way(self) -> bool:
        """Whether there would be hope of the exit again, once one square is free of Wumpuses."""
        return self.targeting.opens_the_way

    # The tasks, which act.

    def tell(self) -> None:
        """Tell the knowledge base the percept."""
        self.knowledge.observe(self.percept, self._last_action)

    def make_plan(self) -> Status:
        """Ask the planner until it gives a plan whose every walk has a way."""
        return self.replanner.make_plan(self.find_plan)

    def take_aim(self) -> None:
        """Choose the square that is most worth an arrow, if there is an arrow."""
        self.targeting.aim(self.percept)

    def shoot(self) -> Status:
        """Go and stand beside that square, and shoot into it."""
        if not (target := self.targeting.target):
            return Status.FAILURE
        reason = f"Only a Wumpus can bar {named(target)}, so hit or miss a shot makes it safe"
        if self.percept.square in beside(target):
            return self._do(Action("shoot", target), reason, target)
        step = self.scout.next_action(self.percept.sight, lambda square: square in beside(target))
        return self._do(step, reason, target) if step else Status.FAILURE

    def gather_evidence(self) -> Status:
        """Go where something can be learned, fetching keys and opening doors on the way."""
        if self.scout.key_at(self.percept.square, self.percept.sight):
            return self._do(PICK_UP, "No plan is left, but the key may lead to evidence", None)
        if not (step := self.scout.seek_evidence(self.percept.sight)):
            return Status.FAILURE
        goal = self.scout.way[-1]
        return self._do(step, f"No plan is left, so it seeks evidence at {named(goal)}", goal)

    def try_an_arrow(self) -> Status:
        """With nothing else left to learn, any shot that makes a square safe is worth it."""
        self.targeting.aim(self.percept, urgent=True)
        return self.shoot()

    def give_up(self) -> Status:
        """End the run."""
        return self.follower.choose(GIVE_UP, "Nothing more can be proven safe")

    def _do(self, action: Action, reason: str, about: Square | None) -> Status:
        """Choose an action, once the thinking that led to it is paid for."""
        self.account.about = about
        self.account.way = self.scout.way if action.kind != "shoot" else ()
        self.follower.choose(action, reason)
        self.follower.think()
        return Status.RUNNING
