"""This course's settings. nbgrader reads them when it is started in this folder."""

from pathlib import Path

from kb_agent.grading import keep_tests_private, late_policy  # noqa: F401 (for the last line)

c = get_config()  # noqa: F821 (nbgrader provides it)
root = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "kb-agent"
c.CourseDirectory.root = str(root)

c.Exchange.root = str(root / "exchange")
c.ExchangeReleaseAssignment.force = True  # releasing again replaces the copy in the exchange

# Gives seed.txt to the hidden tests, keeps both out of the feedback, and confines students' code.
keep_tests_private(c, root)

# The zone of your due dates, and of the times in your downloads. Without one, they are in UTC.
# c.Term.timezone = "America/New_York"

# Late work costs nothing until you take the "#" off one of these two lines. The first gives it no
# points. The second takes a share of its score for each day, or part of a day.
# c.LateSubmissionPlugin.penalty_method = "zero"
# late_policy(c, percent_a_day=10, grace_minutes=15, at_most_percent=50)
