"""Find the slips in the book's sources, and mend those that need no judgement.

slips      what a finding is, and the book that the rules look at
mend       the mechanical repairs
text       rules for Markdown: boxes, links and formulas
code       rules for code cells and their outputs
exercises  rules for exercises, and a trial of each solution
house      this book's own quotas and style, which are only advice
"""
