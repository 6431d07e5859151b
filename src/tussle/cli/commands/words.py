"""`tussle words`"""

from pathlib import Path

from tussle import limits
from tussle.cli.output import report
from tussle.cli.piped import file_or_pipe
from tussle.errors import in_file
from tussle.text import counted, decode
from tussle.text.prose import count_words

_MOST_BYTES = 4 * limits.PROSE_CHARACTERS


def print_words(file: Path, as_json: bool) -> None:
    with in_file(str(file)):
        count = count_words(decode(file_or_pipe(file, _MOST_BYTES)))
    report(as_json, {"words": count}, counted(count, "word"))
