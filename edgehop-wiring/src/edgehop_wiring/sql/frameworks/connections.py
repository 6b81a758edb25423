"""Where code connects to a database. Each place is an unbound row of the type `CONNECTS`.

A row's name is the engine, and then what the connection is called, if it is: "PostgreSQL/setting/Orders" for a key of
`ConnectionStrings`, and "Redis/resource/cache" for what Aspire knows by that name in every application. Last comes the
`DbContext` that it is given to, as in "SQLite@Library". The text of a connection string may hold a password, and is
never kept.
"""

from typing import Final

from edgehop import BoundCall, CallPattern, Fragment, Framework, Text, Value

_ANY: Final = "SQL"
# How a driver's name or a URL's scheme begins.
_SCHEMES: Final = {
    "PostgreSQL": ("postgres", "pgx", "jdbc:postgres"),
    "MySQL": ("mysql", "mariadb", "jdbc:mysql", "jdbc:mariadb"),
    "SQLite": ("sqlite", "jdbc:sqlite"),
    "SQLServer": ("mssql", "sqlserver", "jdbc:sqlserver"),
}


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: engine for engine, names in table.items() for name in names.split()}


_ASPIRE: Final = _by_name(
    {
        "PostgreSQL": "AddNpgsqlDbContext AddNpgsqlDataSource AddKeyedNpgsqlDataSource AddAzureNpgsqlDbContext",
        "SQLServer": "AddSqlServerDbContext AddSqlServerClient",
        "MySQL": "AddMySqlDbContext AddMySqlDataSource",
        "Oracle": "AddOracleDatabaseDbContext",
        "MongoDB": "AddMongoDBClient",
        "CosmosDB": "AddCosmosDbContext AddAzureCosmosClient",
        "Redis": "AddRedisClient AddKeyedRedisClient AddRedisDistributedCache AddRedisOutputCache",
        _ANY: "AddDatabase",
    }
)
_PROVIDERS: Final = _by_name(
    {
        "PostgreSQL": "UseNpgsql AddNpgsql NpgsqlConnection NpgsqlDataSourceBuilder",
        "SQLServer": "UseSqlServer AddSqlServer UseAzureSql SqlConnection",
        "MySQL": "UseMySql UseMySQL MySqlConnection",
        "SQLite": "UseSqlite AddSqlite SqliteConnection SQLiteConnection",
        "Oracle": "UseOracle OracleConnection",
        "Spanner": "SpannerConnection",
        "MongoDB": "MongoClient UseMongoDB",
        "CosmosDB": "CosmosClient UseCosmos",
        "Redis": "AddStackExchangeRedisCache",
    }
)
# For each engine, the modules of its drivers with the functions or classes that connect.
_DRIVERS: Final = {
    "PostgreSQL": {
        "pg": "Pool Client",
        "psycopg2": "connect",
        "psycopg": "connect",
        "asyncpg": "connect create_pool",
        "github.com/jackc/pgx/v5": "Connect",
        "github.com/jackc/pgx/v5/pgxpool": "New NewWithConfig",
        "github.com/jackc/pgx/v4/pgxpool": "Connect",
    },
    "MySQL": {
        "mysql": "createConnection createPool",
        "mysql2": "createConnection createPool",
        "mysql2/promise": "createConnection createPool",
        "pymysql": "connect",
        "mysql.connector": "connect",
    },
    "SQLite": {"sqlite3": "connect Database", "aiosqlite": "connect"},
    "MongoDB": {
        "mongoose": "connect createConnection",
        "mongodb": "MongoClient",
        "pymongo": "MongoClient AsyncMongoClient",
        "motor.motor_asyncio": "AsyncIOMotorClient",
        "go.mongodb.org/mongo-driver/mongo": "Connect",
        "go.mongodb.org/mongo-driver/v2/mongo": "Connect",
        "com.mongodb.client.MongoClients": "create",
    },
    "Redis": {
        "redis": "createClient Redis StrictRedis from_url",
        "redis.asyncio": "Redis from_url",
        "ioredis": "Redis default",
        "github.com/redis/go-redis/v9": "NewClient",
        "github.com/go-redis/redis/v8": "NewClient",
    },
    _ANY: {
        "sequelize": "Sequelize",
        "typeorm": "DataSource",
        "@prisma/client": "PrismaClient",
        "sqlalchemy": "create_engine",
        "sqlalchemy.ext.asyncio": "create_async_engine",
        "sqlmodel": "create_engine",
        "flask_sqlalchemy": "SQLAlchemy",
        "database/sql": "Open",
        "github.com/jmoiron/sqlx": "Open Connect MustConnect",
        "gorm.io/gorm": "Open",
        "java.sql.DriverManager": "getConnection",
    },
}


class DotnetConnections(Framework):
    language = "csharp"
    calls = (CallPattern("*", (*_ASPIRE, *_PROVIDERS)),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return
        first = call.argument(0)
        names = [f"/setting/{name}" for name in _settings(first)]
        if call.name in _ASPIRE:
            names = names or [f"/resource/{name}" for name in _plain_names(first)]
        registrations = [each for each in (call, call.enclosing) if each and each.name.startswith("Add")]
        context = next((f"@{each.type_arguments[-1].name}" for each in registrations if each.type_arguments), "")
        engine = _ASPIRE.get(call.name) or _PROVIDERS[call.name]
        for name in names or [""]:
            out.unbound(call.source, engine + name + context, call.line, "CONNECTS")


class DriverConnections(Framework):
    language = ("js", "python", "go", "java", "kotlin")
    calls = tuple(CallPattern(module, names.split()) for each in _DRIVERS.values() for module, names in each.items())

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        engine = next((engine for engine, modules in _DRIVERS.items() if call.is_on(*modules)), _ANY)
        if engine == _ANY:
            written = next(iter(_literals(call.argument(0))), "")
            engine = next((engine for engine, starts in _SCHEMES.items() if written.startswith(starts)), _ANY)
        out.unbound(call.source, engine, call.line, "CONNECTS")


def _settings(connection: Value) -> list[str]:
    readers = [call for call in connection.known_calls() if call.name == "GetConnectionString"]
    return [name for call in readers for name in _plain_names(call.argument(0))]


def _plain_names(value: Value) -> list[str]:
    return [text for text in _literals(value) if text.replace("-", "").replace("_", "").isalnum()]


def _literals(value: Value) -> list[str]:
    """Asked so that it makes no wrapper: the connection is where it is written."""
    return [text for each in value.options() if isinstance(each, Text) for text in each.texts()]
