"""Number the boxes in order again, and mend every link, mention and tag.

moves    works out the new numbers, and rewrites a file for them
journal  rewrites all the files, so that an interruption loses nothing
"""
