"""What each learning management system calls a file, a student and a score.

`system` says what there is to know of one, and each has a module. To add one, write its module and
list it in SYSTEMS: no other file names a system. `tables` reads a spreadsheet, `class_lists` finds
the students in one, and `identities` decides which known student an id or a name speaks of.
"""

from kb_agent.files import InputError, excerpt
from kb_agent.grading.lms.blackboard import Blackboard
from kb_agent.grading.lms.brightspace import Brightspace
from kb_agent.grading.lms.canvas import Canvas
from kb_agent.grading.lms.moodle import Moodle
from kb_agent.grading.lms.system import System

# Names and tables are tried in this order. Canvas's are the least distinctive, so it comes last.
SYSTEMS: tuple[System, ...] = (Moodle(), Brightspace(), Blackboard(), Canvas())


def system_called(name: str) -> System:
    """The system of this name, in any case."""
    for system in SYSTEMS:
        if system.name.casefold() == name.casefold():
            return system
    raise InputError(f"{excerpt(name)} is not one of {', '.join(map(str, SYSTEMS))}")
