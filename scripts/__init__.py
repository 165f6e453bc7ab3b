"""The commands behind the Makefile. Run each as `python -m scripts.NAME`."""

import sys
from typing import Any

# jsonschema, which nbformat imports, would spend over a second on this optional
# grammar of web addresses. No notebook needs it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def _report(kind: type[BaseException], *details: Any) -> None:
    if kind is KeyboardInterrupt:  # no command leaves a file half written
        print("Interrupted.", file=sys.stderr)
    else:
        sys.__excepthook__(kind, *details)


sys.excepthook = _report
