"""From C# text to typed records. Nothing here knows of any other file."""
