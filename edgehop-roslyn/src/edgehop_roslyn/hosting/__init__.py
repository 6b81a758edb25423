"""Shows C# to frameworks: declarations as `views`, and the code of a member as terms, by `tracing`.

Only the members that may matter to a framework are traced, and others when a value is followed into them.
"""
