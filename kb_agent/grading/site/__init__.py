"""What a class gets: the released notebooks, as a site that runs them or as a wheel to install.

`contents` has the notebooks, and `student_wheel` packs them with the library. `handout` writes
that for `course handout`. `building` puts `course site` together from it, the `colab` copies, and
JupyterLite (`lite`) on a `pyodide` of our own packing. extension/ keeps the work there safe.
"""
