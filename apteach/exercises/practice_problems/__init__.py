"""Seeded practice problems."""
