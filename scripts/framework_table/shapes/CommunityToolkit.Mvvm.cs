namespace CommunityToolkit.Mvvm.Input
{
    public interface IRelayCommand : System.Windows.Input.ICommand
    {
        void NotifyCanExecuteChanged();
    }

    public interface IRelayCommand<in T> : IRelayCommand
    {
        bool CanExecute(T parameter);
        void Execute(T parameter);
    }

    public interface IAsyncRelayCommand : IRelayCommand
    {
        Task ExecuteAsync(object parameter);
        void Cancel();
    }

    public interface IAsyncRelayCommand<in T> : IAsyncRelayCommand, IRelayCommand<T>
    {
        Task ExecuteAsync(T parameter);
    }
}
