"""Figures stay legible under other styles, and draw what they are given."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb

from helpers import plots

STOCK = [name for name in plt.style.available if not name.startswith("_")]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def contrast(*colours):
    """The ratio of luminances that the web's accessibility guidelines use."""
    rgb = np.array([to_rgb(colour) for colour in colours])
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    dark, light = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return light / dark


@pytest.mark.parametrize(
    "style",
    [
        *STOCK,
        "default",
        ["default", "dark_background"],
        {"text.color": "#aaa", "axes.facecolor": "#111"},
    ],
)
def test_a_style_applied_after_the_import_leaves_figures_legible(style):
    with plt.style.context(style):
        figure, ax = plt.subplots()
        (bound,) = ax.plot([0, 1], marker="x", label="bound", **plots.BOUND)
        label, note = ax.set_xlabel("n"), ax.text(0, 0, "note")
        plots.legend(ax)
        figure.draw_without_rendering()
        for ink in (bound.get_color(), note.get_color()):
            assert contrast(ink, ax.get_facecolor()) > 3
        assert contrast(note.get_color(), "white") > 3  # the chapters' label boxes
        assert contrast(label.get_color(), figure.get_facecolor()) > 3
        assert bound.get_markeredgewidth() > 0
        assert figure.legends[0].get_window_extent().y1 <= label.get_window_extent().y0


def test_a_dark_style_before_or_after_the_import_gives_the_books_picture():
    code = """
import matplotlib.pyplot as plt
plt.style.use("dark_background")
from helpers import plots

def picture():
    ax = plots.axes("x", "y", title="title")
    ax.plot([0, 1], label="curve")
    plots.legend(ax)
    ax.figure.canvas.draw()
    return bytes(ax.figure.canvas.buffer_rgba())

before = picture()
plt.style.use("dark_background")
after = picture()
plt.style.use(["default", plots.STYLE])
print(before == after == picture())
"""
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"True"


def test_a_readers_own_settings_are_kept():
    with plt.rc_context({"axes.facecolor": "ivory", "text.color": "navy"}):
        ax = plots.axes("x", "y")
        assert to_rgb(ax.get_facecolor()) == to_rgb("ivory")
        assert ax.text(0, 0, "note").get_color() == "navy"


x, SHUFFLED = pd.Series([1, -1, 1]), pd.DataFrame(np.eye(3, 2), index=[2, 0, 1])


@pytest.mark.parametrize(
    "draw, arguments, cause",
    [
        (plots.sample, (SHUFFLED, x), "different indexes"),
        (plots.spread, (x, SHUFFLED), "different indexes"),
        (plots.band, (x, SHUFFLED[0], 0, 1), "different indexes"),
        (plots.band, ([1, 2, 3], x, 0, SHUFFLED[0]), "different indexes"),
        (plots.spread, ({1, 2, 3}, SHUFFLED), "not a set"),
        (plots.spread, ([1, 2], SHUFFLED), "transposed"),
        (plots.hyperplane, ([1, 0], np.nan), "level"),
    ],
)
def test_bad_input_is_named(draw, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        draw(plots.axes("x", "y"), *arguments)


def test_matplotlibs_own_layouts_work_under_its_default_style():
    with plt.style.context("default"):
        figure, ax = plt.subplots()
        figure.colorbar(ax.imshow(np.eye(2)))
        figure.tight_layout()
        assert not figure.get_constrained_layout()
    plt.close(figure)


def test_the_keys_of_a_dictionary_will_do_for_x():
    runs = {10: [1, 2, 3], 20: [4, 5, 6]}
    ax = plots.axes("n", "risk")
    plots.spread(ax, runs.keys(), [*runs.values()])
    assert ax.lines[0].get_xydata().tolist() == [[10, 2], [20, 5]]
    plt.close(ax.figure)
