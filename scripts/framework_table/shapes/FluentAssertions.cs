using FluentAssertions.Collections;
using FluentAssertions.Equivalency;
using FluentAssertions.Primitives;
using FluentAssertions.Specialized;

namespace FluentAssertions
{
    public static class AssertionExtensions
    {
        public static ObjectAssertions Should(this object actualValue);
        public static StringAssertions Should(this string actualValue);
        public static GenericCollectionAssertions<T> Should<T>(this IEnumerable<T> actualValue);
        public static GenericDictionaryAssertions<TKey, TValue> Should<TKey, TValue>(this IEnumerable<KeyValuePair<TKey, TValue>> actualValue);
        public static ActionAssertions Should(this Delegate action);
        public static TTo As<TTo>(this object subject);
        public static Action Invoking<T>(this T subject, Action<T> action);
        public static Func<TResult> Invoking<T, TResult>(this T subject, Func<T, TResult> action);
        public static Func<Task> Awaiting<T>(this T subject, Func<T, Task> action);
    }

    public class AndConstraint<TParent>
    {
        public TParent And { get; }
    }

    public class AndWhichConstraint<TParent, TSubject> : AndConstraint<TParent>
    {
        public TSubject Which { get; }
        public TSubject Subject { get; }
    }
}

namespace FluentAssertions.Equivalency
{
    public class EquivalencyOptions<T>
    {
        public EquivalencyOptions<T> Excluding(Expression<Func<T, object>> expression);
        public EquivalencyOptions<T> Including(Expression<Func<T, object>> expression);
    }
}

namespace FluentAssertions.Primitives
{
    public class ReferenceTypeAssertions<TAssertions>
    {
        public AndConstraint<TAssertions> NotBeNull(string because = "", params object[] becauseArgs);
        public AndWhichConstraint<TAssertions, T> BeOfType<T>(string because = "", params object[] becauseArgs);
        public AndWhichConstraint<TAssertions, T> BeAssignableTo<T>(string because = "", params object[] becauseArgs);
        public AndConstraint<TAssertions> Match<T>(Expression<Func<T, bool>> predicate, string because = "", params object[] becauseArgs);
        public AndConstraint<TAssertions> Satisfy<T>(Action<T> assertion);
    }

    public class StringAssertions : ReferenceTypeAssertions<StringAssertions>;

    public class ObjectAssertions : ReferenceTypeAssertions<ObjectAssertions>
    {
        public AndConstraint<ObjectAssertions> BeEquivalentTo<T>(T expectation, string because = "", params object[] becauseArgs);
        public AndConstraint<ObjectAssertions> BeEquivalentTo<T>(T expectation, Func<EquivalencyOptions<T>, EquivalencyOptions<T>> config, string because = "", params object[] becauseArgs);
    }
}

namespace FluentAssertions.Collections
{
    public class GenericCollectionAssertions<T> : ReferenceTypeAssertions<GenericCollectionAssertions<T>>
    {
        public AndConstraint<GenericCollectionAssertions<T>> HaveCount(int expected, string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> NotBeEmpty(string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> NotBeNullOrEmpty(string because = "", params object[] becauseArgs);
        public AndWhichConstraint<GenericCollectionAssertions<T>, T> ContainSingle(string because = "", params object[] becauseArgs);
        public AndWhichConstraint<GenericCollectionAssertions<T>, T> ContainSingle(Expression<Func<T, bool>> predicate, string because = "", params object[] becauseArgs);
        public AndWhichConstraint<GenericCollectionAssertions<T>, T> Contain(T expected, string because = "", params object[] becauseArgs);
        public AndWhichConstraint<GenericCollectionAssertions<T>, T> Contain(Expression<Func<T, bool>> predicate, string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> NotContain(T unexpected, string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> NotContain(Expression<Func<T, bool>> predicate, string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> OnlyContain(Expression<Func<T, bool>> predicate, string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> AllSatisfy(Action<T> expected, string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> Satisfy(params Expression<Func<T, bool>>[] predicates);
        public AndConstraint<GenericCollectionAssertions<T>> SatisfyRespectively(params Action<T>[] elementInspectors);
        public AndConstraint<GenericCollectionAssertions<T>> OnlyHaveUniqueItems<TKey>(Expression<Func<T, TKey>> predicate, string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> BeInAscendingOrder<TKey>(Expression<Func<T, TKey>> propertyExpression, string because = "", params object[] becauseArgs);
        public AndConstraint<GenericCollectionAssertions<T>> BeInDescendingOrder<TKey>(Expression<Func<T, TKey>> propertyExpression, string because = "", params object[] becauseArgs);
    }

    public class GenericDictionaryAssertions<TKey, TValue> : GenericCollectionAssertions<KeyValuePair<TKey, TValue>>
    {
        public WhoseValueConstraint<TKey, TValue> ContainKey(TKey expected, string because = "", params object[] becauseArgs);
    }

    public class WhoseValueConstraint<TKey, TValue> : AndConstraint<GenericDictionaryAssertions<TKey, TValue>>
    {
        public TValue WhoseValue { get; }
    }
}

namespace FluentAssertions.Specialized
{
    public class ActionAssertions
    {
        public ExceptionAssertions<TException> Throw<TException>(string because = "", params object[] becauseArgs);
        public ExceptionAssertions<TException> ThrowExactly<TException>(string because = "", params object[] becauseArgs);
        public Task<ExceptionAssertions<TException>> ThrowAsync<TException>(string because = "", params object[] becauseArgs);
        public Task<ExceptionAssertions<TException>> ThrowExactlyAsync<TException>(string because = "", params object[] becauseArgs);
    }

    public class ExceptionAssertions<TException>
    {
        public TException And { get; }
        public TException Which { get; }
        public ExceptionAssertions<TException> Where(Expression<Func<TException, bool>> exceptionExpression, string because = "", params object[] becauseArgs);
        public ExceptionAssertions<TException> WithMessage(string expectedWildcardPattern, string because = "", params object[] becauseArgs);
    }
}
