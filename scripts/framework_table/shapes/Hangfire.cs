namespace Hangfire
{
    public interface IBackgroundJobClient;
    public interface IRecurringJobManager;

    public class BackgroundJob
    {
        public static string Enqueue(Expression<Action> methodCall);
        public static string Enqueue(string queue, Expression<Action> methodCall);
        public static string Enqueue(Expression<Func<Task>> methodCall);
        public static string Enqueue(string queue, Expression<Func<Task>> methodCall);
        public static string Enqueue<T>(Expression<Action<T>> methodCall);
        public static string Enqueue<T>(string queue, Expression<Action<T>> methodCall);
        public static string Enqueue<T>(Expression<Func<T, Task>> methodCall);
        public static string Enqueue<T>(string queue, Expression<Func<T, Task>> methodCall);
        public static string Schedule(Expression<Action> methodCall, object when);
        public static string Schedule(string queue, Expression<Action> methodCall, object when);
        public static string Schedule(Expression<Func<Task>> methodCall, object when);
        public static string Schedule(string queue, Expression<Func<Task>> methodCall, object when);
        public static string Schedule<T>(Expression<Action<T>> methodCall, object when);
        public static string Schedule<T>(string queue, Expression<Action<T>> methodCall, object when);
        public static string Schedule<T>(Expression<Func<T, Task>> methodCall, object when);
        public static string Schedule<T>(string queue, Expression<Func<T, Task>> methodCall, object when);
        public static string ContinueJobWith(string parentId, Expression<Action> methodCall, params object[] options);
        public static string ContinueJobWith(string parentId, Expression<Func<Task>> methodCall, params object[] options);
        public static string ContinueJobWith<T>(string parentId, Expression<Action<T>> methodCall, params object[] options);
        public static string ContinueJobWith<T>(string parentId, Expression<Func<T, Task>> methodCall, params object[] options);
    }

    public static class BackgroundJobClientExtensions
    {
        public static string Enqueue(this IBackgroundJobClient client, Expression<Action> methodCall);
        public static string Enqueue(this IBackgroundJobClient client, string queue, Expression<Action> methodCall);
        public static string Enqueue(this IBackgroundJobClient client, Expression<Func<Task>> methodCall);
        public static string Enqueue(this IBackgroundJobClient client, string queue, Expression<Func<Task>> methodCall);
        public static string Enqueue<T>(this IBackgroundJobClient client, Expression<Action<T>> methodCall);
        public static string Enqueue<T>(this IBackgroundJobClient client, string queue, Expression<Action<T>> methodCall);
        public static string Enqueue<T>(this IBackgroundJobClient client, Expression<Func<T, Task>> methodCall);
        public static string Enqueue<T>(this IBackgroundJobClient client, string queue, Expression<Func<T, Task>> methodCall);
        public static string Schedule(this IBackgroundJobClient client, Expression<Action> methodCall, object when);
        public static string Schedule(this IBackgroundJobClient client, string queue, Expression<Action> methodCall, object when);
        public static string Schedule(this IBackgroundJobClient client, Expression<Func<Task>> methodCall, object when);
        public static string Schedule(this IBackgroundJobClient client, string queue, Expression<Func<Task>> methodCall, object when);
        public static string Schedule<T>(this IBackgroundJobClient client, Expression<Action<T>> methodCall, object when);
        public static string Schedule<T>(this IBackgroundJobClient client, string queue, Expression<Action<T>> methodCall, object when);
        public static string Schedule<T>(this IBackgroundJobClient client, Expression<Func<T, Task>> methodCall, object when);
        public static string Schedule<T>(this IBackgroundJobClient client, string queue, Expression<Func<T, Task>> methodCall, object when);
        public static string ContinueJobWith(this IBackgroundJobClient client, string parentId, Expression<Action> methodCall, params object[] options);
        public static string ContinueJobWith(this IBackgroundJobClient client, string parentId, Expression<Func<Task>> methodCall, params object[] options);
        public static string ContinueJobWith<T>(this IBackgroundJobClient client, string parentId, Expression<Action<T>> methodCall, params object[] options);
        public static string ContinueJobWith<T>(this IBackgroundJobClient client, string parentId, Expression<Func<T, Task>> methodCall, params object[] options);
    }

    public static class RecurringJob
    {
        public static void AddOrUpdate(Expression<Action> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(string recurringJobId, Expression<Action> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(string recurringJobId, string queueName, Expression<Action> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(Expression<Func<Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(string recurringJobId, Expression<Func<Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(string recurringJobId, string queueName, Expression<Func<Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(Expression<Action<T>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(string recurringJobId, Expression<Action<T>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(string recurringJobId, string queueName, Expression<Action<T>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(Expression<Func<T, Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(string recurringJobId, Expression<Func<T, Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(string recurringJobId, string queueName, Expression<Func<T, Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
    }

    public static class RecurringJobManagerExtensions
    {
        public static void AddOrUpdate(this IRecurringJobManager manager, Expression<Action> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(this IRecurringJobManager manager, string recurringJobId, Expression<Action> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(this IRecurringJobManager manager, string recurringJobId, string queueName, Expression<Action> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(this IRecurringJobManager manager, Expression<Func<Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(this IRecurringJobManager manager, string recurringJobId, Expression<Func<Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate(this IRecurringJobManager manager, string recurringJobId, string queueName, Expression<Func<Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(this IRecurringJobManager manager, Expression<Action<T>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(this IRecurringJobManager manager, string recurringJobId, Expression<Action<T>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(this IRecurringJobManager manager, string recurringJobId, string queueName, Expression<Action<T>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(this IRecurringJobManager manager, Expression<Func<T, Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(this IRecurringJobManager manager, string recurringJobId, Expression<Func<T, Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
        public static void AddOrUpdate<T>(this IRecurringJobManager manager, string recurringJobId, string queueName, Expression<Func<T, Task>> methodCall, object cronExpression, object options = null, object timeZone = null, string queue = null);
    }
}
