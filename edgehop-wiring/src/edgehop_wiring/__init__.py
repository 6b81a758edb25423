"""What wires code without being code: SQL, settings, documents and `.proto` files. Each is a plugin of its own."""
