"""Keeps students' code away from the instructor's files and from the network.

`view` lists what the code may read. `bubblewrap` shows it only that. Where bubblewrap does not
work, the process shuts itself in, with `landlock` on Linux and `seatbelt` on macOS. Whichever it
is, it is believed only after the `proof` has failed to get out of it.
"""
