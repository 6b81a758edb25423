"""Binds lowered bodies to symbols."""
