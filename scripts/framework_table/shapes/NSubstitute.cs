using NSubstitute.Core;

namespace NSubstitute
{
    public static class Substitute
    {
        public static T For<T>(params object[] constructorArguments);
        public static T1 For<T1, T2>(params object[] constructorArguments);
        public static T1 For<T1, T2, T3>(params object[] constructorArguments);
        public static T ForPartsOf<T>(params object[] constructorArguments);
        public static TInterface ForTypeForwardingTo<TInterface, TClass>(params object[] constructorArguments);
    }

    public static class Arg
    {
        public static T Any<T>();
        public static T Is<T>(T value);
        public static T Is<T>(Expression<Predicate<T>> predicate);
        public static T Do<T>(Action<T> useArgument);
    }

    public static class SubstituteExtensions
    {
        public static T Received<T>(this T substitute);
        public static T Received<T>(this T substitute, int requiredNumberOfCalls);
        public static T ReceivedWithAnyArgs<T>(this T substitute);
        public static T ReceivedWithAnyArgs<T>(this T substitute, int requiredNumberOfCalls);
        public static T DidNotReceive<T>(this T substitute);
        public static T DidNotReceiveWithAnyArgs<T>(this T substitute);
        public static WhenCalled<T> When<T>(this T substitute, Action<T> substituteCall);
        public static WhenCalled<T> WhenForAnyArgs<T>(this T substitute, Action<T> substituteCall);

        public static ConfiguredCall Returns<T>(this T value, T returnThis, params T[] returnThese);
        public static ConfiguredCall Returns<T>(this T value, Func<CallInfo, T> returnThis, params Func<CallInfo, T>[] returnThese);
        public static ConfiguredCall Returns<T>(this Task<T> value, T returnThis, params T[] returnThese);
        public static ConfiguredCall Returns<T>(this Task<T> value, Func<CallInfo, T> returnThis, params Func<CallInfo, T>[] returnThese);
        public static ConfiguredCall Returns<T>(this ValueTask<T> value, T returnThis, params T[] returnThese);
        public static ConfiguredCall Returns<T>(this ValueTask<T> value, Func<CallInfo, T> returnThis, params Func<CallInfo, T>[] returnThese);
        public static ConfiguredCall ReturnsForAnyArgs<T>(this T value, T returnThis, params T[] returnThese);
        public static ConfiguredCall ReturnsForAnyArgs<T>(this T value, Func<CallInfo, T> returnThis, params Func<CallInfo, T>[] returnThese);
        public static ConfiguredCall ReturnsForAnyArgs<T>(this Task<T> value, T returnThis, params T[] returnThese);
        public static ConfiguredCall ReturnsForAnyArgs<T>(this Task<T> value, Func<CallInfo, T> returnThis, params Func<CallInfo, T>[] returnThese);
        public static ConfiguredCall ReturnsForAnyArgs<T>(this ValueTask<T> value, T returnThis, params T[] returnThese);
        public static ConfiguredCall ReturnsForAnyArgs<T>(this ValueTask<T> value, Func<CallInfo, T> returnThis, params Func<CallInfo, T>[] returnThese);
    }
}

namespace NSubstitute.Core
{
    public class CallInfo
    {
        public object this[int index] { get; set; }
        public T Arg<T>();
        public T ArgAt<T>(int position);
    }

    public class ConfiguredCall
    {
        public ConfiguredCall AndDoes(Action<CallInfo> action);
    }

    public class WhenCalled<T>
    {
        public void Do(Action<CallInfo> callbackWithArguments);
    }
}

namespace NSubstitute.Extensions
{
    public static class ConfigurationExtensions
    {
        public static T Configure<T>(this T substitute);
    }
}

namespace NSubstitute.ReceivedExtensions
{
    public abstract class Quantity;

    public static class ReceivedExtensions
    {
        public static T Received<T>(this T substitute, Quantity requiredQuantity);
        public static T ReceivedWithAnyArgs<T>(this T substitute, Quantity requiredQuantity);
    }
}
