"""The node that writes the results of nodes in other processes."""
