"""A stand-in for each system: it takes uploads and grades, and gives downloads and gradebooks."""

import csv
import io
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

SYSTEMS = ("canvas", "moodle", "blackboard", "brightspace")


class Upload(NamedTuple):
    login: str
    time: datetime
    files: dict
    number: int


@dataclass
class Lms:
    """One assignment. `names` are the students', by login."""

    system: str
    names: dict
    due: datetime
    title: str = "Lab"
    points: int = 100
    uploads: list = field(default_factory=list)
    cells: dict = field(default_factory=dict)

    def number(self, login):
        return 101 + list(self.names).index(login)

    def upload(self, login, time, files):
        self.uploads.append(Upload(login, time, files, 9000 + len(self.uploads)))
        return self.uploads[-1]

    def shown(self):
        """The uploads that a download has: every attempt, or only each student's last."""
        if self.system in ("blackboard", "brightspace"):
            return list(self.uploads)
        return list({each.login: each for each in self.uploads}.values())

    def download(self):
        return {
            self._start(each) + name: content
            for each in self.shown()
            for name, content in each.files.items()
        }

    def _start(self, upload):
        name, user, time = self.names[upload.login], self.number(upload.login), upload.time
        sortable = "".join(name.lower().split()[::-1])
        return {
            "canvas": f"{sortable}{'_LATE' * (time > self.due)}_{user}_{upload.number}_",
            "moodle": f"{name}_{user}_assignsubmission_file/",
            "blackboard": f"{self.title}_{upload.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}_",
            "brightspace": f"{user}-7001 - {name} - {time:%b %d, %Y %I%M %p}/",
        }[self.system]

    def gradebook(self):
        """As CSV, with the assignment's column last."""
        rows = [self._row(login) for login in self.names]
        if self.system == "canvas":
            possible = ["    Points Possible", "", "", f"{self.points}.00"]
            rows.insert(0, dict(zip(rows[0], possible, strict=True)))
        writer = csv.DictWriter(text := io.StringIO(), rows[0])
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def _row(self, login):
        (first, last), user = self.names[login].split(), self.number(login)
        title, points, cell = self.title, self.points, self.cells.get(login, "")
        times = [each.time for each in self.uploads if each.login == login]
        person = {"Last Name": last, "First Name": first}
        return {
            "canvas": {"Student": f"{last}, {first}", "ID": user, "SIS Login ID": login}
            | {f"{title} (7)": cell},
            "moodle": {
                "Identifier": f"Participant {user}",
                "Full name": self.names[login],
                "Email address": f"{login}@u.example",
                "Maximum Grade": f"{points}.00",
                "Last modified (submission)": f"{times[-1]:%A, %d %B %Y, %I:%M %p}"
                if times
                else "-",
                "Grade": cell,
            },
            "blackboard": person
            | {"Username": login, f"{title} [Total Pts: {points} Score] |7": cell},
            "brightspace": person
            | {"OrgDefinedId": f"#7{user}", "Username": f"#{login}"}
            | {f"{title} Points Grade <Numeric MaxPoints:{points}>": cell},
        }[self.system]

    def import_(self, text):
        """Take in a filled gradebook. Numbers are then shown to two places."""
        rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
        given = {tuple(row[:3]): row[-1] for row in rows}
        for login in self.names:
            *who, there = map(str, self._row(login).values())
            cell = given.get(tuple(who[:3]))
            self.cells[login] = f"{float(cell):.2f}" if cell and cell != "EX" else cell or ""
            if cell is None:
                self.cells[login] = there
