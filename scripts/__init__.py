"""The commands behind the Makefile. Run each as `python -m scripts.NAME`."""

import sys

# jsonschema, which nbformat imports, would spend over a second on this optional
# grammar of web addresses. No notebook needs it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
