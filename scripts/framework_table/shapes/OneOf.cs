namespace OneOf
{
    public class OneOf<T0, T1>
    {
        public static implicit operator OneOf<T0, T1>(T0 value);
        public static implicit operator OneOf<T0, T1>(T1 value);
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1);
        public void Switch(Action<T0> f0, Action<T1> f1);
        public bool TryPickT0(out T0 value, out T1 remainder);
        public bool TryPickT1(out T1 value, out T0 remainder);
    }

    public class OneOfBase<T0, T1>
    {
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1);
        public void Switch(Action<T0> f0, Action<T1> f1);
        public bool TryPickT0(out T0 value, out T1 remainder);
        public bool TryPickT1(out T1 value, out T0 remainder);
    }

    public class OneOf<T0, T1, T2>
    {
        public static implicit operator OneOf<T0, T1, T2>(T0 value);
        public static implicit operator OneOf<T0, T1, T2>(T1 value);
        public static implicit operator OneOf<T0, T1, T2>(T2 value);
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public T2 AsT2 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1, Func<T2, TResult> f2);
        public void Switch(Action<T0> f0, Action<T1> f1, Action<T2> f2);
    }

    public class OneOfBase<T0, T1, T2>
    {
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public T2 AsT2 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1, Func<T2, TResult> f2);
        public void Switch(Action<T0> f0, Action<T1> f1, Action<T2> f2);
    }

    public class OneOf<T0, T1, T2, T3>
    {
        public static implicit operator OneOf<T0, T1, T2, T3>(T0 value);
        public static implicit operator OneOf<T0, T1, T2, T3>(T1 value);
        public static implicit operator OneOf<T0, T1, T2, T3>(T2 value);
        public static implicit operator OneOf<T0, T1, T2, T3>(T3 value);
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public T2 AsT2 { get; }
        public T3 AsT3 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1, Func<T2, TResult> f2, Func<T3, TResult> f3);
        public void Switch(Action<T0> f0, Action<T1> f1, Action<T2> f2, Action<T3> f3);
    }

    public class OneOfBase<T0, T1, T2, T3>
    {
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public T2 AsT2 { get; }
        public T3 AsT3 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1, Func<T2, TResult> f2, Func<T3, TResult> f3);
        public void Switch(Action<T0> f0, Action<T1> f1, Action<T2> f2, Action<T3> f3);
    }

    public class OneOf<T0, T1, T2, T3, T4>
    {
        public static implicit operator OneOf<T0, T1, T2, T3, T4>(T0 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4>(T1 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4>(T2 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4>(T3 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4>(T4 value);
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public T2 AsT2 { get; }
        public T3 AsT3 { get; }
        public T4 AsT4 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1, Func<T2, TResult> f2, Func<T3, TResult> f3, Func<T4, TResult> f4);
        public void Switch(Action<T0> f0, Action<T1> f1, Action<T2> f2, Action<T3> f3, Action<T4> f4);
    }

    public class OneOfBase<T0, T1, T2, T3, T4>
    {
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public T2 AsT2 { get; }
        public T3 AsT3 { get; }
        public T4 AsT4 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1, Func<T2, TResult> f2, Func<T3, TResult> f3, Func<T4, TResult> f4);
        public void Switch(Action<T0> f0, Action<T1> f1, Action<T2> f2, Action<T3> f3, Action<T4> f4);
    }

    public class OneOf<T0, T1, T2, T3, T4, T5>
    {
        public static implicit operator OneOf<T0, T1, T2, T3, T4, T5>(T0 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4, T5>(T1 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4, T5>(T2 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4, T5>(T3 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4, T5>(T4 value);
        public static implicit operator OneOf<T0, T1, T2, T3, T4, T5>(T5 value);
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public T2 AsT2 { get; }
        public T3 AsT3 { get; }
        public T4 AsT4 { get; }
        public T5 AsT5 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1, Func<T2, TResult> f2, Func<T3, TResult> f3, Func<T4, TResult> f4, Func<T5, TResult> f5);
        public void Switch(Action<T0> f0, Action<T1> f1, Action<T2> f2, Action<T3> f3, Action<T4> f4, Action<T5> f5);
    }

    public class OneOfBase<T0, T1, T2, T3, T4, T5>
    {
        public T0 AsT0 { get; }
        public T1 AsT1 { get; }
        public T2 AsT2 { get; }
        public T3 AsT3 { get; }
        public T4 AsT4 { get; }
        public T5 AsT5 { get; }
        public TResult Match<TResult>(Func<T0, TResult> f0, Func<T1, TResult> f1, Func<T2, TResult> f2, Func<T3, TResult> f3, Func<T4, TResult> f4, Func<T5, TResult> f5);
        public void Switch(Action<T0> f0, Action<T1> f1, Action<T2> f2, Action<T3> f3, Action<T4> f4, Action<T5> f5);
    }
}
