using System.Data;

namespace Dapper
{
    public class CommandDefinition;

    public static class SqlMapper
    {
        public static IEnumerable<T> Query<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, bool buffered = true, int? commandTimeout = null, CommandType? commandType = null);
        public static IEnumerable<T> Query<T>(this IDbConnection cnn, CommandDefinition command);
        public static Task<IEnumerable<T>> QueryAsync<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static Task<IEnumerable<T>> QueryAsync<T>(this IDbConnection cnn, CommandDefinition command);
        public static T QueryFirst<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static T QueryFirst<T>(this IDbConnection cnn, CommandDefinition command);
        public static Task<T> QueryFirstAsync<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static Task<T> QueryFirstAsync<T>(this IDbConnection cnn, CommandDefinition command);
        public static T QueryFirstOrDefault<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static T QueryFirstOrDefault<T>(this IDbConnection cnn, CommandDefinition command);
        public static Task<T> QueryFirstOrDefaultAsync<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static Task<T> QueryFirstOrDefaultAsync<T>(this IDbConnection cnn, CommandDefinition command);
        public static T QuerySingle<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static T QuerySingle<T>(this IDbConnection cnn, CommandDefinition command);
        public static Task<T> QuerySingleAsync<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static Task<T> QuerySingleAsync<T>(this IDbConnection cnn, CommandDefinition command);
        public static T QuerySingleOrDefault<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static T QuerySingleOrDefault<T>(this IDbConnection cnn, CommandDefinition command);
        public static Task<T> QuerySingleOrDefaultAsync<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static Task<T> QuerySingleOrDefaultAsync<T>(this IDbConnection cnn, CommandDefinition command);
        public static T ExecuteScalar<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static T ExecuteScalar<T>(this IDbConnection cnn, CommandDefinition command);
        public static Task<T> ExecuteScalarAsync<T>(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static Task<T> ExecuteScalarAsync<T>(this IDbConnection cnn, CommandDefinition command);
        public static int Execute(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static int Execute(this IDbConnection cnn, CommandDefinition command);
        public static Task<int> ExecuteAsync(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static Task<int> ExecuteAsync(this IDbConnection cnn, CommandDefinition command);
        public static GridReader QueryMultiple(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static GridReader QueryMultiple(this IDbConnection cnn, CommandDefinition command);
        public static Task<GridReader> QueryMultipleAsync(this IDbConnection cnn, string sql, object param = null, IDbTransaction transaction = null, int? commandTimeout = null, CommandType? commandType = null);
        public static Task<GridReader> QueryMultipleAsync(this IDbConnection cnn, CommandDefinition command);

        public static IEnumerable<TReturn> Query<T1, T2, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static Task<IEnumerable<TReturn>> QueryAsync<T1, T2, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static IEnumerable<TReturn> Query<T1, T2, T3, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static Task<IEnumerable<TReturn>> QueryAsync<T1, T2, T3, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static IEnumerable<TReturn> Query<T1, T2, T3, T4, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, T4, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static Task<IEnumerable<TReturn>> QueryAsync<T1, T2, T3, T4, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, T4, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static IEnumerable<TReturn> Query<T1, T2, T3, T4, T5, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, T4, T5, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static Task<IEnumerable<TReturn>> QueryAsync<T1, T2, T3, T4, T5, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, T4, T5, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static IEnumerable<TReturn> Query<T1, T2, T3, T4, T5, T6, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, T4, T5, T6, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static Task<IEnumerable<TReturn>> QueryAsync<T1, T2, T3, T4, T5, T6, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, T4, T5, T6, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static IEnumerable<TReturn> Query<T1, T2, T3, T4, T5, T6, T7, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, T4, T5, T6, T7, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);
        public static Task<IEnumerable<TReturn>> QueryAsync<T1, T2, T3, T4, T5, T6, T7, TReturn>(this IDbConnection cnn, string sql, Func<T1, T2, T3, T4, T5, T6, T7, TReturn> map, object param = null, IDbTransaction transaction = null, bool buffered = true, string splitOn = "Id", int? commandTimeout = null, CommandType? commandType = null);

        public class GridReader : IDisposable
        {
            public IEnumerable<T> Read<T>(bool buffered = true);
            public Task<IEnumerable<T>> ReadAsync<T>(bool buffered = true);
            public T ReadFirst<T>();
            public Task<T> ReadFirstAsync<T>();
            public T ReadFirstOrDefault<T>();
            public Task<T> ReadFirstOrDefaultAsync<T>();
            public T ReadSingle<T>();
            public Task<T> ReadSingleAsync<T>();
            public T ReadSingleOrDefault<T>();
            public Task<T> ReadSingleOrDefaultAsync<T>();
        }
    }
}
