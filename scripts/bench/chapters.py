"""Each chapter's time, peak memory and slowest slider, in a new kernel."""

import json
import time
from pathlib import Path

from nbformat.v4 import new_code_cell

from scripts import notebooks
from scripts.execute import kernel

# Runs after the last cell. Each slider visits up to five places, from end to end.
PROBE = """
import json as _json, resource as _resource, sys as _sys, time as _time
import ipywidgets as _widgets

def _probe():
    end, slowest = _time.time(), 0
    peak = _resource.getrusage(_resource.RUSAGE_SELF).ru_maxrss
    for slider in list(_widgets.widgets.widget._instances.values()):
        if isinstance(slider, _widgets.SelectionSlider):
            for quarter in range(5):
                start = _time.perf_counter()
                slider.index = quarter * (len(slider.options) - 1) // 4
                slowest = max(slowest, _time.perf_counter() - start)
    unit = 1 if _sys.platform == "darwin" else 1024
    print(_json.dumps([end, peak * unit, slowest]))

_probe()
"""


def report(paths: list[Path]) -> None:
    print("| Chapter | Time | Peak memory | Slowest slider move |")
    print("|---|---|---|---|")
    for path in paths:
        notebook = notebooks.read(path)
        notebook.cells.append(new_code_cell(PROBE))
        start = time.time()
        probe = kernel.executed(notebook, path).cells[-1]
        end, peak, slider = json.loads(probe.outputs[-1].text)
        over = " (over the limit)" * (end - start > 45 or peak > 1e9 or slider > 0.15)
        print(
            f"| {path.stem}{over} | {end - start:.0f} s | {peak / 1e6:.0f} MB "
            f"| {1000 * slider:.0f} ms |",
            flush=True,
        )
