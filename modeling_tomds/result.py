"""What a summarizer returns for one cluster; docs/use.md lists its keys."""

from typing import Any

Result = dict[str, Any]
