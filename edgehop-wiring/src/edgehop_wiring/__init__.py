"""What wires code without being code: SQL, settings and documents. Each is a plugin of its own."""
