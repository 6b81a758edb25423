"""The types of rows and the declarations that they name, worked out on demand. Nothing here sees syntax.

Each module uses only those before it: `types`, `context`, `symbols`, `generics`, `hierarchy`, `members`, `signatures`,
`relations`, `inference`, then `calls`, `conditionals` and `narrowing`, then `evaluation` and `memory`. Where the
language itself is recursive, a module asks the `Checker` that it is given.
"""
