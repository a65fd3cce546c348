"""Choose a file's reader by its content, since dumps often have no telling extension."""

import codecs
import re
from pathlib import Path

from polar_core.errors import PolarError
from polar_core.sources.archives import open_bytes
from polar_core.sources.convokit import ConvoKit
from polar_core.sources.delimited import Delimited
from polar_core.sources.json_lines import JsonLines
from polar_core.sources.options import ReadOptions
from polar_core.sources.parquet import Parquet
from polar_core.sources.table import Table

_OBJECT = rb'\s*\{\s*"'
_READS = "polar reads CSV, TSV, JSON Lines, Parquet, Reddit dumps and ConvoKit folders."

_OTHER_KINDS = {
    rb"\s*\Z": "the file is empty.",
    rb"PK\x03\x04": "a zip archive or a spreadsheet. Unpack it, or save the sheet as CSV UTF-8.",
    rb"\xff\xfe|\xfe\xff": "the text is UTF-16. Save the file again as UTF-8.",
    rb"\s*(\[\s*[{\]]|\{\s*\n)": "one JSON document, not JSON Lines. Write one object a line, "
    "for example with: jq -c '.[]'",
    rb"\s*<[!?a-zA-Z]": f"an HTML or XML page, as a failed download leaves. {_READS}",
    rb"%PDF|\x89PNG|\xff\xd8\xff|[^\n]*[\x00-\x08]": f"not a table of comments. {_READS}",
}


def open_table(path: Path, options: ReadOptions) -> Table:
    """Open a file or a ConvoKit folder."""
    if path.is_dir():
        return ConvoKit(path, options.columns)
    with open_bytes(path) as stream:
        head = stream.read(2**16).removeprefix(codecs.BOM_UTF8)
    if head.startswith(b"PAR1"):
        return Parquet(path)
    # Most lines, not the first: that one may be broken.
    lines = [line for line in head.split(b"\n")[:20] if line.strip()]
    n_objects = sum(bool(re.match(_OBJECT, line)) for line in lines)
    if 2 * n_objects > len(lines) and not head.lstrip().startswith(b"["):
        return JsonLines(path, options.columns)
    for start, problem in _OTHER_KINDS.items():
        if re.match(start, head):
            raise PolarError(f"{path}: {problem}")
    return JsonLines(path, options.columns) if re.match(_OBJECT, head) else Delimited(path, options)
