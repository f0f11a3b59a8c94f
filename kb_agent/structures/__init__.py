"""LinkedList and TreeNode: the finished classes of the first assignment, ex0.

1. `linked_list`: the queue on which the explorer searches for routes.
2. `tree_node`: the tree that holds its behaviors, and three ways to walk it.
3. `contracts`: the methods that your own versions need, to stand in for these.

`squares` is no part of the assignment: it holds what the worlds' grids have in common.
"""

from kb_agent.structures.contracts import Queue, Tree
from kb_agent.structures.linked_list import Cursor, LinkedList
from kb_agent.structures.tree_node import TreeNode

__all__ = ["Cursor", "LinkedList", "Queue", "Tree", "TreeNode"]
