"""The files of a course, and how they are read and changed. Nothing here knows of scores."""
