"""The `apteach` command, and installing the course in a student's directory."""

from apteach.cli.command import main
