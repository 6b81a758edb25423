using System.Runtime.CompilerServices;

namespace Grpc.Core
{
    public class CallOptions;
    public class Metadata;
    public abstract class ClientBase<T>;

    public class AsyncUnaryCall<TResponse> : IDisposable
    {
        public Task<TResponse> ResponseAsync { get; }
        public TaskAwaiter<TResponse> GetAwaiter();
        public ConfiguredTaskAwaitable<TResponse> ConfigureAwait(bool continueOnCapturedContext);
    }

    public class AsyncClientStreamingCall<TRequest, TResponse> : IDisposable
    {
        public Task<TResponse> ResponseAsync { get; }
        public TaskAwaiter<TResponse> GetAwaiter();
        public ConfiguredTaskAwaitable<TResponse> ConfigureAwait(bool continueOnCapturedContext);
    }

    public class AsyncServerStreamingCall<TResponse> : IDisposable
    {
        public IAsyncStreamReader<TResponse> ResponseStream { get; }
    }

    public class AsyncDuplexStreamingCall<TRequest, TResponse> : IDisposable
    {
        public IAsyncStreamReader<TResponse> ResponseStream { get; }
    }

    public interface IAsyncStreamReader<out T>
    {
        T Current { get; }
        Task<bool> MoveNext(CancellationToken cancellationToken = default);
    }

    public static class AsyncStreamReaderExtensions
    {
        public static IAsyncEnumerable<T> ReadAllAsync<T>(this IAsyncStreamReader<T> streamReader, CancellationToken cancellationToken = default);
    }
}
