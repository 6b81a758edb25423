"""What common generators write, known without running them.

A `.proto` or `.resx` file is translated to C# declarations, each on the line that it is made from, so its members are
nodes in that file. The MVVM Toolkit's members are no nodes: each stands for the field or method that it is made from.
"""
