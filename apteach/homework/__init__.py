"""Individual problems for each student, as a notebook and on paper. See docs/homework.md."""
