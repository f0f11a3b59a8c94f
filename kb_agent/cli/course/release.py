"""`kb-agent course release`."""

from pathlib import Path

from kb_agent.cli._output import warn
from kb_agent.cli.course._shared import DryRun, Folder, Name, say
from kb_agent.cli.course.grade import Walled


def release(
    assignment: Name, course: Folder = Path(), dry_run: DryRun = False, sandbox: Walled = True
) -> None:
    """Try a master against its own tests, and hand it out. Its private/ folder stays behind."""
    from kb_agent import grading
    from kb_agent.grading.setup.releasing import outbound

    home = grading.Course(course)
    done = grading.release_assignment(home, assignment, dry_run=dry_run, sandbox=sandbox, warn=warn)
    say(f"{done.name} passes its own tests. Students get:")
    for file in done.files:
        say(f"  {file}" + "  (changed)" * (file in done.stale))
    if done.withheld:
        say(f"They do not get: {', '.join(done.withheld)}")
    if gone := [file for file in done.stale if file not in done.files]:
        say(f"They no longer get: {', '.join(gone)}")
    if dry_run:
        say("This was a dry run: nothing was changed.")
        return
    exchange = " and in the exchange" if outbound(home, done.name) else ""
    say(f"It is in {home.folder('release', done.name)}{exchange}.")
    if not exchange and home.config.Exchange.get("root"):
        say(f"`nbgrader release_assignment {done.name}` puts it in your own exchange.")
    if done.stale:
        say("Students who have fetched it already must fetch it again.")
