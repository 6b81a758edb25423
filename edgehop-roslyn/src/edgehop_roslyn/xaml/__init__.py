"""XAML, as WPF, MAUI, Avalonia and WinUI compile it.

`document` parses a file, and `summary` publishes its class and named fields as C#'s declarations are. Binding then
works out each element's type (`elements`) and data context (`contexts`), and records what its names mean (`binder`).
"""
