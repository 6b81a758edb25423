namespace Google.Protobuf
{
    public class MessageParser<T>
    {
        public T ParseFrom(object data, params object[] rest);
        public T ParseDelimitedFrom(System.IO.Stream input);
        public T ParseJson(string json);
    }
}

namespace Google.Protobuf.Collections
{
    public class RepeatedField<T> : IList<T>, IReadOnlyList<T>
    {
        public int Count { get; }
        public T this[int index] { get; set; }
        public void Add(T item);
        public void Add(IEnumerable<T> values);
        public void AddRange(IEnumerable<T> values);
    }

    public class MapField<TKey, TValue> : IDictionary<TKey, TValue>
    {
        public int Count { get; }
        public TValue this[TKey key] { get; set; }
        public ICollection<TKey> Keys { get; }
        public ICollection<TValue> Values { get; }
        public bool TryGetValue(TKey key, out TValue value);
    }
}
