"""What Laravel's container and Eloquent's look-ups give."""

from edgehop import Framework

_FINDERS = (
    "find findOrFail first firstOrFail firstWhere sole create forceCreate firstOrCreate firstOrNew updateOrCreate"
)
# A query stands for its model, which has the same finders.
_QUERIES = "query newQuery where whereIn whereNull whereNotNull whereHas with withTrashed orderBy latest oldest"
_METHODS = "\n".join(
    f"  public static function {name}(...$given): static {{}}" for name in f"{_FINDERS} {_QUERIES}".split()
)
_MAKES = "/**\n * @param class-string<T> $abstract\n * @return T\n */"


class LaravelTypes(Framework):
    language = "php"
    shapes = f"""<?php
{_MAKES}
function app($abstract, $parameters = []) {{}}
{_MAKES}
function resolve($abstract, $parameters = []) {{}}
// module Illuminate.Database.Eloquent
<?php
namespace Illuminate\\Database\\Eloquent;
class Model {{
{_METHODS}
  public function fresh(): static {{}}
  public function refresh(): static {{}}
}}
// module Illuminate.Foundation.Auth
<?php
namespace Illuminate\\Foundation\\Auth;
class User extends \\Illuminate\\Database\\Eloquent\\Model {{}}
// module Illuminate.Support.Facades
<?php
namespace Illuminate\\Support\\Facades;
class App {{
{_MAKES}
  public static function make($abstract, $parameters = []) {{}}
}}
"""
