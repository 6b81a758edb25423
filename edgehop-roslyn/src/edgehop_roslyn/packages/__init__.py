"""Restored packages. Assemblies are parsed, never loaded or run.

`image`, `tables`, `blobs` and `assembly` read the public signatures of one assembly (ECMA-335, partition II) into the
records of the framework's table. `listing` lists which assembly has which name; the plan publishes that, and an
assembly is opened only when a binder needs one of its types.
"""
