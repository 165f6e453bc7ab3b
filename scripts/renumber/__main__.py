"""Number the boxes in order again, and mend every link, mention and tag."""

import argparse
import sys

from scripts import notebooks
from scripts.renumber import journal, moves


def renumber() -> None:
    if journal.FOLDER.exists():
        print("Finishing a renumbering that was interrupted.")
    else:
        plan = moves.plan()
        if all(move.old == move.new for move in plan):
            print("The boxes are in order.")
            return
        # Try every file first, so that a doubt stops the job before any is changed.
        changed, notes = [], []
        for path in moves.files():
            rewriter, content = moves.Rewriter(plan, path), path.read_bytes()
            changed += [path] * (rewriter.content(content) != content)
            notes += rewriter.notes
        if notes:
            print("These mentions are not links. Please read them:", *notes, sep="\n")
        journal.begin(plan, changed)
    done, names = journal.finish()
    for move in done:
        if move.old != move.new:
            print(f"{move.old} is now {move.new}.")
    print(f"Changed {', '.join(names)}.")
    print("If one is open in JupyterLab, choose File, Reload from Disk.")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    try:
        renumber()
    except (moves.Unclear, notebooks.Unreadable) as error:
        sys.exit(str(error))
    except (OSError, KeyboardInterrupt) as error:
        sys.exit(f"Stopped ({error!r}). Nothing is lost: run `make renumber` again.")


if __name__ == "__main__":
    main()
