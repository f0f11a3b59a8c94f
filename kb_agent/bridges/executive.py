"""The executive: a behavior tree that asks the planner for plans, and carries them out.

This one is `replan`, the strategy of Warner's study, which Russell and Norvig call action
monitoring (section 11.5.3). The others change two things: when a plan is doubted, and how the next
one is made. The planner is the ground plan-space search in planning/tuned/, unless `play` is
asked for the textbook's UCPOP.

>>> from kb_agent.bridges import Schedule, World
>>> moat = Map.from_text("1=>")
>>> world, agent = World(moat, (1, 1), Schedule(moat, rate=0, seed=0)), Executive(moat, rate=0)
>>> agent.act(world.percept).kind, agent.reason
('think', 'Planning')
>>> [str(step) for step in agent.intention.ahead]
['cross bridge1', 'leave by the exit']
"""

from kb_agent.behavior import Behavior, Condition, Observer, Selector, Sequence, Status, Task
from kb_agent.bridges.agent.domain import Facts, all_ways, changing_facts
from kb_agent.bridges.agent.execution import Intention
from kb_agent.bridges.agent.metered_search import Bounds, MeteredSearch
from kb_agent.bridges.agent.places import places_of
from kb_agent.bridges.follower import PlanFollower
from kb_agent.bridges.terrain import Map
from kb_agent.bridges.world import GIVE_UP, WAIT, Action, Percept
from kb_agent.planning import PartialPlan


class Executive:
    """Goes on until a step fails, and then plans afresh.

    It knows the map and the bridges' rate, and sees a Percept each turn. It never holds the world.
    """

    name = "replan"

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)

    def __init__(
        self,
        terrain: Map,
        rate: float,
        price: float = 1,
        bounds: Bounds | None = None,
        planner: str = "tuned",
    ) -> None:
        self.places, self.rate = places_of(terrain), rate
        self.search = MeteredSearch(self.places, price, bounds or Bounds(), planner)
        self.follower = PlanFollower(self.search, Intention)
        self.reason = ""  # for the latest action
        self._way_out: bool | None = None  # with every bridge down; None until it is surveyed
        self.tree = self.make_tree()

    def make_tree(self) -> Behavior:
        """The tree. The leaf that is left running has chosen the turn's action."""
        follower = self.follower
        return Sequence(
            "Escape",
            Task("Finish thinking", follower.think),
            Selector(
                "Check the plan",
                Condition("In mid-crossing?", follower.is_crossing),
                Sequence(
                    "Keep the plan", Condition("Is there one?", follower.has_plan), *self.doubts()
                ),
                Task("Drop the plan", self.abandon_plan),
            ),
            Selector(
                "Have a plan",
                Condition("Still have one?", follower.has_plan),
                Sequence(
                    "Know when to stop",
                    Task("Survey the map", self.survey_the_map),
                    Condition("No way out at all?", self.is_walled_in),
                    Task("Give up", self.give_up),
                ),
                Sequence(
                    "Make a plan",
                    Condition("Anything new?", self.is_worth_trying),
                    Task("Ask the planner", self.make_plan),
                ),
                Task("Wait for a change", self.wait_for_a_change),
            ),
            Task("Follow the plan", follower.follow_plan),
        )

    def act(self, percept: Percept, observer: Observer | None = None) -> Action:
        """This turn's action."""
        self.follower.begin_turn(percept)
        self.tree.tick(observer)
        self.reason = self.follower.reason
        return self.follower.action

    # What a strategy overrides.

    def doubts(self) -> list[Behavior]:
        """The conditions that a plan must meet, each turn, to be kept. They only ask."""
        return [Condition("Next step possible?", self.can_take_next_step)]

    def find_plan(self) -> PartialPlan | None:
        """A plan for the world as it is now, made from nothing."""
        return self.search.plan(self.facts(), all_ways(self.places))

    # The conditions, which ask.

    def can_take_next_step(self) -> bool:
        """False on coming to a bridge and finding it up."""
        return not (self.intention and self.intention.barred_by(self.trusted))

    def is_walled_in(self) -> bool:
        """Whether the survey found that the map is to blame, and not the bridges."""
        return self._way_out is False

    def is_worth_trying(self) -> bool:
        """False while the bridges are just as they were when the planner found no plan."""
        return self.percept.down != self.follower.stuck_with

    # The tasks, which act.

    def abandon_plan(self) -> None:
        """Drop the plan, if there is one, and say what is wrong with it."""
        if self.intention and (bridge := self.intention.barred_by(self.percept)):
            self.drop_plan(f"{bridge} is up, so the step fails", bridge)
        else:
            self._drop_for_a_link()

    def make_plan(self) -> Status:
        """Ask the planner, and hand its answer to the follower."""
        self.abandon_plan()  # in case a tree of one's own has not
        return self.follower.adopt(self.find_plan())

    def survey_the_map(self) -> None:
        """When planning first fails, work out whether there is a way with every bridge down."""
        if self.follower.stuck_with is not None and self._way_out is None:
            self._way_out = self.places.can_be_finished(self.follower.here, self.percept.keys)
            self.search.charge_path_nodes(len(self.places.names))

    def wait_for_a_change(self) -> Status:
        """Stand still."""
        return self.follower.choose(WAIT, "The bridges leave no plan; waiting for one to change")

    def give_up(self) -> Status:
        """End the run."""
        reason = "There is no way to the exit, even with every bridge down"
        return self.follower.choose(GIVE_UP, reason)

    # What a strategy's leaves may use.

    @property
    def percept(self) -> Percept:
        """What it sees this turn."""
        return self.follower.percept

    @property
    def intention(self) -> Intention | None:
        """The plan that is under way, if any."""
        return self.follower.intention

    @property
    def trusted(self) -> Percept:
        """The percept, as plans are made and doubted by it.

        Above a rate of 1/2, a bridge that is up will more likely than not be down next turn, and
        any plan would be stale before it was paid for. So then every bridge counts as down.
        """
        if self.rate <= 1 / 2:
            return self.percept
        return self.percept._replace(down=frozenset(each.name for each in self.places.map.bridges))

    def facts(self) -> Facts:
        """What is true now, and may not be later."""
        return changing_facts(self.places.areas[self.follower.here], self.trusted)

    def drop_plan(self, reason: str, bridge: str | None = None) -> None:
        """Give the plan up, for a reason that the playback shows."""
        self.follower.drop_plan(reason, bridge)

    def _drop_for_a_link(self) -> None:
        if self.intention and (broken := self.intention.broken_links(self.percept)):
            self.drop_plan(f"The link for {broken[0].literal} has broken")
        elif self.intention:
            self.drop_plan("The strategy doubts the plan")
