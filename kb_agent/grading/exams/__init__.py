"""Exams on paper and quizzes in an LMS, from the problems of `kb_agent.problems`.

papers.py       who gets which problems, under which code
printing.py     papers.pdf and key.pdf, from the layouts in templates/
typesetting.py  Typst, which is given everyone's words as data
quiz.py         a quiz, as a file to import
bank.py         a question's variants, in the forms that an LMS can mark
qti.py          a bank for Canvas
moodle_xml.py   a bank for Moodle
"""
