namespace Ardalis.Specification
{
    public interface ISpecification<T>;
    public interface ISpecification<T, TResult> : ISpecification<T>;

    public class Specification<T> : ISpecification<T>
    {
        public ISpecificationBuilder<T> Query { get; }
        public virtual IEnumerable<T> Evaluate(IEnumerable<T> entities);
        public virtual bool IsSatisfiedBy(T entity);
    }

    public class Specification<T, TResult> : Specification<T>, ISpecification<T, TResult>
    {
        public new ISpecificationBuilder<T, TResult> Query { get; }
        public new virtual IEnumerable<TResult> Evaluate(IEnumerable<T> entities);
    }

    public class SingleResultSpecification<T> : Specification<T>;
    public class SingleResultSpecification<T, TResult> : Specification<T, TResult>;

    public interface ISpecificationBuilder<T>;
    public interface ISpecificationBuilder<T, TResult> : ISpecificationBuilder<T>;
    public interface IIncludableSpecificationBuilder<T, out TProperty> : ISpecificationBuilder<T>;

    public static class SpecificationBuilderExtensions
    {
        public static ISpecificationBuilder<T> Where<T>(this ISpecificationBuilder<T> builder, Expression<Func<T, bool>> predicate, bool condition = true);
        public static ISpecificationBuilder<T> OrderBy<T>(this ISpecificationBuilder<T> builder, Expression<Func<T, object>> keySelector, bool condition = true);
        public static ISpecificationBuilder<T> OrderByDescending<T>(this ISpecificationBuilder<T> builder, Expression<Func<T, object>> keySelector, bool condition = true);
        public static ISpecificationBuilder<T> ThenBy<T>(this ISpecificationBuilder<T> builder, Expression<Func<T, object>> keySelector, bool condition = true);
        public static ISpecificationBuilder<T> ThenByDescending<T>(this ISpecificationBuilder<T> builder, Expression<Func<T, object>> keySelector, bool condition = true);
        public static ISpecificationBuilder<T> Search<T>(this ISpecificationBuilder<T> builder, Expression<Func<T, string>> keySelector, string pattern, params object[] rest);
        public static ISpecificationBuilder<T> Skip<T>(this ISpecificationBuilder<T> builder, int skip, bool condition = true);
        public static ISpecificationBuilder<T> Take<T>(this ISpecificationBuilder<T> builder, int take, bool condition = true);
        public static ISpecificationBuilder<T> AsNoTracking<T>(this ISpecificationBuilder<T> builder, bool condition = true);
        public static ISpecificationBuilder<T> AsSplitQuery<T>(this ISpecificationBuilder<T> builder, bool condition = true);
        public static ISpecificationBuilder<T> IgnoreQueryFilters<T>(this ISpecificationBuilder<T> builder, bool condition = true);
        public static ISpecificationBuilder<T> Select<T, TResult>(this ISpecificationBuilder<T> builder, Expression<Func<T, TResult>> selector);
        public static ISpecificationBuilder<T> SelectMany<T, TResult>(this ISpecificationBuilder<T> builder, Expression<Func<T, IEnumerable<TResult>>> selector);
        public static ISpecificationBuilder<T> Include<T>(this ISpecificationBuilder<T> builder, string includeString, bool condition = true);
        public static IIncludableSpecificationBuilder<T, TProperty> Include<T, TProperty>(this ISpecificationBuilder<T> builder, Expression<Func<T, TProperty>> navigationSelector, bool condition = true);
        public static IIncludableSpecificationBuilder<T, TProperty> ThenInclude<T, TPrevious, TProperty>(this IIncludableSpecificationBuilder<T, TPrevious> builder, Expression<Func<TPrevious, TProperty>> navigationSelector, bool condition = true);
        public static IIncludableSpecificationBuilder<T, TProperty> ThenInclude<T, TPrevious, TProperty>(this IIncludableSpecificationBuilder<T, IEnumerable<TPrevious>> builder, Expression<Func<TPrevious, TProperty>> navigationSelector, bool condition = true);
    }

    public interface IReadRepositoryBase<T>
    {
        Task<T> GetByIdAsync<TId>(TId id, CancellationToken cancellationToken = default);
        Task<T> GetBySpecAsync(ISpecification<T> specification, CancellationToken cancellationToken = default);
        Task<T> FirstOrDefaultAsync(ISpecification<T> specification, CancellationToken cancellationToken = default);
        Task<TResult> FirstOrDefaultAsync<TResult>(ISpecification<T, TResult> specification, CancellationToken cancellationToken = default);
        Task<T> SingleOrDefaultAsync(ISpecification<T> specification, CancellationToken cancellationToken = default);
        Task<TResult> SingleOrDefaultAsync<TResult>(ISpecification<T, TResult> specification, CancellationToken cancellationToken = default);
        Task<List<T>> ListAsync(CancellationToken cancellationToken = default);
        Task<List<T>> ListAsync(ISpecification<T> specification, CancellationToken cancellationToken = default);
        Task<List<TResult>> ListAsync<TResult>(ISpecification<T, TResult> specification, CancellationToken cancellationToken = default);
        Task<int> CountAsync(CancellationToken cancellationToken = default);
        Task<int> CountAsync(ISpecification<T> specification, CancellationToken cancellationToken = default);
        Task<bool> AnyAsync(CancellationToken cancellationToken = default);
        Task<bool> AnyAsync(ISpecification<T> specification, CancellationToken cancellationToken = default);
        IAsyncEnumerable<T> AsAsyncEnumerable(ISpecification<T> specification);
    }

    public interface IRepositoryBase<T> : IReadRepositoryBase<T>
    {
        Task<T> AddAsync(T entity, CancellationToken cancellationToken = default);
        Task<IEnumerable<T>> AddRangeAsync(IEnumerable<T> entities, CancellationToken cancellationToken = default);
    }
}
