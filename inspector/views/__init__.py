"""Widgets that draw and forward input."""
