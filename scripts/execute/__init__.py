"""Execute each chapter once, for every edition of the book.

kernel   runs a notebook
trace    notes, inside the kernel, which files the run reads
inputs   says what else a run depends on
cache    keeps the runs, and repeats one only if any of that has changed
stored   puts a run's text into the notebook, for nbval to compare
"""
