"""A student's progress, read from the saved notebooks. No code in them is run."""
