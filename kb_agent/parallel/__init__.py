"""A map over cores or a cluster, with progress.

mapping.py   `parallel_map`: batches of items go to processes, and results come back in order
processes.py those processes, which can be stopped at any moment
children.py  ending a child process with its family, and ending with the parent
cluster.py   the same on a Dask cluster
progress.py  a bar that counts the results as they come
"""

from kb_agent.parallel.mapping import cores, parallel_map
from kb_agent.parallel.processes import WorkerDied
from kb_agent.parallel.progress import with_progress

__all__ = ["WorkerDied", "cores", "parallel_map", "with_progress"]
