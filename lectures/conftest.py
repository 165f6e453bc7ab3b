import os
from pathlib import Path

from scripts import notebooks

# A progress bar appears only on a slow machine, so nbval must not see one.
os.environ["TQDM_DISABLE"] = "1"

# Such as Untitled.ipynb, which is no part of the book.
collect_ignore = [*{*Path(__file__).parent.glob("*.ipynb")} - {*notebooks.CHAPTERS}]
