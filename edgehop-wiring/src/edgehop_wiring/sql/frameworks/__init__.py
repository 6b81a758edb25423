"""The libraries that reach a database, one module each."""

from typing import Final

from edgehop import LazyFramework

OTHER_LANGUAGES: Final = ("js", "python", "go", "java", "kotlin", "rust", "ruby", "php")
_VERBS: Final = ("SELECT ", "SELECT\n", "INSERT INTO", "UPDATE ", "DELETE FROM", "CALL ")
_SQL: Final = (*_VERBS, *map(str.lower, _VERBS))
_DOTNET_ENGINES: Final = ("Sql", "Npgsql", "SQLite", "Oracle", "Spanner", "Mongo", "Cosmos", "Redis")
_ENGINES: Final = ("sql", "pg", "mongo", "motor", "redis", "sequelize", "typeorm", "prisma", "gorm")

FRAMEWORKS = [
    LazyFramework(
        f"{__name__}.dotnet_sql:DotnetSql", "csharp", ("Dapper", "Command", "FromSql", "ExecuteSql", "SqlQuery")
    ),
    LazyFramework(f"{__name__}.ef_core:EfCore", "csharp", ("DbContext", "[Table(", "IEntityTypeConfiguration")),
    LazyFramework(f"{__name__}.connections:DotnetConnections", "csharp", _DOTNET_ENGINES),
    LazyFramework(f"{__name__}.connections:DriverConnections", ("js", "python", "go", "java", "kotlin"), _ENGINES),
    LazyFramework(f"{__name__}.jpa:Jpa", ("java", "kotlin"), (".persistence",)),
    LazyFramework(f"{__name__}.drivers:Drivers", OTHER_LANGUAGES, _SQL),
    LazyFramework(f"{__name__}.django:DjangoModels", "python", ("django.db",)),
    LazyFramework(f"{__name__}.sqlalchemy:SqlAlchemy", "python", ("sqlalchemy", "sqlmodel")),
    LazyFramework(f"{__name__}.typeorm:TypeOrm", "js", ("typeorm",)),
    LazyFramework(f"{__name__}.prisma_client:PrismaClient", "js", ("prisma", "Prisma")),
]
