namespace Mapster
{
    public static class TypeAdapter
    {
        public static TDestination Adapt<TDestination>(this object source, TypeAdapterConfig config = null);
        public static TDestination Adapt<TSource, TDestination>(this TSource source);
        public static TDestination Adapt<TSource, TDestination>(this TSource source, TDestination destination, TypeAdapterConfig config = null);
    }

    public static class Extensions
    {
        public static IQueryable<TDestination> ProjectToType<TDestination>(this IQueryable source, TypeAdapterConfig config = null);
    }

    public class TypeAdapterConfig
    {
        public static TypeAdapterConfig GlobalSettings { get; }
        public TypeAdapterSetter<TSource, TDestination> NewConfig<TSource, TDestination>();
        public TypeAdapterSetter<TSource, TDestination> ForType<TSource, TDestination>();
    }

    public static class TypeAdapterConfig<TSource, TDestination>
    {
        public static TypeAdapterSetter<TSource, TDestination> NewConfig();
        public static TypeAdapterSetter<TSource, TDestination> ForType();
    }

    public class TypeAdapterSetter<TSource, TDestination>
    {
        public TypeAdapterSetter<TSource, TDestination> Map<TDestinationMember, TSourceMember>(Expression<Func<TDestination, TDestinationMember>> member, Expression<Func<TSource, TSourceMember>> source, Expression<Func<TSource, bool>> shouldMap = null);
        public TypeAdapterSetter<TSource, TDestination> Ignore(params Expression<Func<TDestination, object>>[] members);
        public TypeAdapterSetter<TSource, TDestination> IgnoreIf(Expression<Func<TSource, TDestination, bool>> condition, params Expression<Func<TDestination, object>>[] members);
        public TypeAdapterSetter<TSource, TDestination> IgnoreNullValues(bool value);
        public TypeAdapterSetter<TSource, TDestination> ConstructUsing(Expression<Func<TSource, TDestination>> constructUsing);
        public TypeAdapterSetter<TSource, TDestination> MapWith(Expression<Func<TSource, TDestination>> converterFactory, bool applySettings = false);
        public TypeAdapterSetter<TSource, TDestination> BeforeMapping(Action<TSource, TDestination> action);
        public TypeAdapterSetter<TSource, TDestination> AfterMapping(Action<TSource, TDestination> action);
        public TypeAdapterSetter<TSource, TDestination> TwoWays();
    }
}

namespace MapsterMapper
{
    public interface IMapper
    {
        TDestination Map<TDestination>(object source);
        TDestination Map<TSource, TDestination>(TSource source);
        TDestination Map<TSource, TDestination>(TSource source, TDestination destination);
    }
}
