"""What takes a pass over a whole graph to derive: the search index, the graph of files, and its communities.

Each is saved in the branch's cache under the state that it was made from, and is brought from there to the present
state by the changelog. Where that cannot be done, as for an import, it is made anew from the store.
"""
