namespace Xunit
{
    public class Assert
    {
        public static T Single<T>(IEnumerable<T> collection);
        public static T Single<T>(IEnumerable<T> collection, Predicate<T> predicate);
        public static T IsType<T>(object @object, bool exactMatch = true);
        public static T IsAssignableFrom<T>(object @object);
        public static T Throws<T>(Action testCode);
        public static T Throws<T>(Func<object> testCode);
        public static T Throws<T>(string paramName, Action testCode);
        public static T Throws<T>(string paramName, Func<object> testCode);
        public static T ThrowsAny<T>(Action testCode);
        public static T ThrowsAny<T>(Func<object> testCode);
        public static Task<T> ThrowsAsync<T>(Func<Task> testCode);
        public static Task<T> ThrowsAsync<T>(string paramName, Func<Task> testCode);
        public static Task<T> ThrowsAnyAsync<T>(Func<Task> testCode);
        public static void All<T>(IEnumerable<T> collection, Action<T> action);
        public static void All<T>(IEnumerable<T> collection, Action<T, int> action);
        public static Task AllAsync<T>(IEnumerable<T> collection, Func<T, Task> action);
        public static void Collection<T>(IEnumerable<T> collection, params Action<T>[] elementInspectors);
        public static void Contains<T>(IEnumerable<T> collection, Predicate<T> filter);
        public static void Contains<T>(T expected, IEnumerable<T> collection);
        public static void Contains(string expectedSubstring, string actualString, StringComparison comparisonType = default);
        public static TValue Contains<TKey, TValue>(TKey expected, IDictionary<TKey, TValue> collection);
        public static void DoesNotContain<T>(IEnumerable<T> collection, Predicate<T> filter);
        public static void DoesNotContain<T>(T expected, IEnumerable<T> collection);
        public static void DoesNotContain(string expectedSubstring, string actualString, StringComparison comparisonType = default);
    }
}
