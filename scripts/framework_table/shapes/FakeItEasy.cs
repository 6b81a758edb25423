using FakeItEasy.Configuration;
using FakeItEasy.Core;
using FakeItEasy.Creation;

namespace FakeItEasy
{
    public static class A
    {
        public static T Fake<T>();
        public static T Fake<T>(Action<IFakeOptions<T>> optionsBuilder);
        public static T Dummy<T>();
        public static IList<T> CollectionOfFake<T>(int numberOfFakes);
        public static IList<T> CollectionOfDummy<T>(int numberOfDummies);
        public static IVoidArgumentValidationConfiguration CallTo(Expression<Action> callSpecification);
        public static IReturnValueArgumentValidationConfiguration<T> CallTo<T>(Expression<Func<T>> callSpecification);
    }

    public static class A<T>
    {
        public static T _ { get; }
        public static T Ignored { get; }
        public static INegatableArgumentConstraintManager<T> That { get; }
    }

    public static class An<T>
    {
        public static T _ { get; }
        public static T Ignored { get; }
        public static INegatableArgumentConstraintManager<T> That { get; }
    }

    public interface INegatableArgumentConstraintManager<T>
    {
        INegatableArgumentConstraintManager<T> Not { get; }
        T Matches(Expression<Func<T, bool>> predicate, params object[] description);
        T IsEqualTo(T value);
        T IsSameAs(T value);
        T IsNull();
        T IsNotNull();
    }

    public class Fake<T>
    {
        public T FakedObject { get; }
        public IVoidArgumentValidationConfiguration CallsTo(Expression<Action<T>> callSpecification);
        public IReturnValueArgumentValidationConfiguration<TMember> CallsTo<TMember>(Expression<Func<T, TMember>> callSpecification);
    }

    public static class FakeObjectCallExtensions
    {
        public static T GetArgument<T>(this IFakeObjectCall call, object indexOrName);
    }
}

namespace FakeItEasy.Configuration
{
    public interface IVoidArgumentValidationConfiguration
    {
        IVoidArgumentValidationConfiguration Invokes(Action<IFakeObjectCall> action);
    }

    public interface IReturnValueArgumentValidationConfiguration<TReturn>
    {
        IReturnValueArgumentValidationConfiguration<TReturn> Invokes(Action<IFakeObjectCall> action);
    }
}

namespace FakeItEasy.Core
{
    public interface IFakeObjectCall;
}

namespace FakeItEasy.Creation
{
    public interface IFakeOptions<T>
    {
        IFakeOptions<T> ConfigureFake(Action<T> action);
    }
}
