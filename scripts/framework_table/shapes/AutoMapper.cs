namespace AutoMapper
{
    public interface IMapperBase
    {
        TDestination Map<TDestination>(object source);
        TDestination Map<TSource, TDestination>(TSource source);
        TDestination Map<TSource, TDestination>(TSource source, TDestination destination);
    }

    public interface IMapper : IMapperBase
    {
        TDestination Map<TDestination>(object source, Action<IMappingOperationOptions<object, TDestination>> opts);
        TDestination Map<TSource, TDestination>(TSource source, Action<IMappingOperationOptions<TSource, TDestination>> opts);
        IQueryable<TDestination> ProjectTo<TDestination>(IQueryable source, params object[] rest);
    }

    public interface IMappingOperationOptions<TSource, TDestination>
    {
        void BeforeMap(Action<TSource, TDestination> beforeFunction);
        void AfterMap(Action<TSource, TDestination> afterFunction);
    }

    public class ResolutionContext
    {
        public IMapperBase Mapper { get; }
    }

    public class MapperConfiguration
    {
        public MapperConfiguration(Action<IMapperConfigurationExpression> configure, params object[] rest);
        public IMapper CreateMapper();
    }

    public interface IProfileExpression
    {
        IMappingExpression<TSource, TDestination> CreateMap<TSource, TDestination>(params object[] memberList);
        IMappingExpression<TSource, TDestination> CreateProjection<TSource, TDestination>(params object[] memberList);
    }

    public interface IMapperConfigurationExpression : IProfileExpression;

    public class Profile : IProfileExpression
    {
        public IMappingExpression<TSource, TDestination> CreateMap<TSource, TDestination>(params object[] memberList);
        public IMappingExpression<TSource, TDestination> CreateProjection<TSource, TDestination>(params object[] memberList);
    }

    public interface IMappingExpression<TSource, TDestination>
    {
        IMappingExpression<TSource, TDestination> ForMember<TMember>(Expression<Func<TDestination, TMember>> destinationMember, Action<IMemberConfigurationExpression<TSource, TDestination, TMember>> memberOptions);
        IMappingExpression<TSource, TDestination> ForMember(string name, Action<IMemberConfigurationExpression<TSource, TDestination, object>> memberOptions);
        IMappingExpression<TSource, TDestination> ForPath<TMember>(Expression<Func<TDestination, TMember>> destinationMember, Action<IMemberConfigurationExpression<TSource, TDestination, TMember>> memberOptions);
        IMappingExpression<TSource, TDestination> ForCtorParam(string ctorParamName, Action<IMemberConfigurationExpression<TSource, TDestination, object>> paramOptions);
        IMappingExpression<TSource, TDestination> ForSourceMember(Expression<Func<TSource, object>> sourceMember, Action<IMemberConfigurationExpression<TSource, TDestination, object>> memberOptions);
        IMappingExpression<TSource, TDestination> BeforeMap(Action<TSource, TDestination> beforeFunction);
        IMappingExpression<TSource, TDestination> BeforeMap(Action<TSource, TDestination, ResolutionContext> beforeFunction);
        IMappingExpression<TSource, TDestination> AfterMap(Action<TSource, TDestination> afterFunction);
        IMappingExpression<TSource, TDestination> AfterMap(Action<TSource, TDestination, ResolutionContext> afterFunction);
        IMappingExpression<TSource, TDestination> ConstructUsing(Expression<Func<TSource, TDestination>> ctor);
        IMappingExpression<TSource, TDestination> ConstructUsing(Func<TSource, ResolutionContext, TDestination> ctor);
        IMappingExpression<TSource, TDestination> Include<TOtherSource, TOtherDestination>();
        IMappingExpression<TSource, TDestination> IncludeBase<TSourceBase, TDestinationBase>();
        IMappingExpression<TSource, TDestination> IncludeAllDerived();
        IMappingExpression<TSource, TDestination> IncludeMembers(params Expression<Func<TSource, object>>[] memberExpressions);
        IMappingExpression<TSource, TDestination> PreserveReferences();
        IMappingExpression<TDestination, TSource> ReverseMap();
        void ForAllMembers(Action<IMemberConfigurationExpression<TSource, TDestination, object>> memberOptions);
        void ConvertUsing(Expression<Func<TSource, TDestination>> mappingExpression);
        void ConvertUsing(Func<TSource, TDestination, TDestination> mappingFunction);
        void ConvertUsing(Func<TSource, TDestination, ResolutionContext, TDestination> mappingFunction);
    }

    public interface IMemberConfigurationExpression<TSource, TDestination, TMember>
    {
        void MapFrom<TSourceMember>(Expression<Func<TSource, TSourceMember>> mapExpression);
        void MapFrom<TResult>(Func<TSource, TDestination, TResult> mappingFunction);
        void MapFrom<TResult>(Func<TSource, TDestination, TMember, TResult> mappingFunction);
        void MapFrom<TResult>(Func<TSource, TDestination, TMember, ResolutionContext, TResult> mappingFunction);
        void MapFrom<TValueResolver>();
        void MapFrom(string sourceMembersPath);
        void Condition(Func<TSource, bool> condition);
        void Condition(Func<TSource, TDestination, bool> condition);
        void Condition(Func<TSource, TDestination, TMember, bool> condition);
        void PreCondition(Func<TSource, bool> condition);
        void Ignore();
    }
}

namespace AutoMapper.QueryableExtensions
{
    public static class Extensions
    {
        public static IQueryable<TDestination> ProjectTo<TDestination>(this IQueryable source, params object[] rest);
    }
}
