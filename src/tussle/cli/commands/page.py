"""`tussle page`"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tussle.cli.output import report
from tussle.publish.folder import read_rulebooks, write_page
from tussle.publish.preview import page_server


def build_page(folder: Path, rulebook_paths: Sequence[Path], port: int | None, as_json: bool) -> None:
    rulebooks = read_rulebooks(rulebook_paths)
    paths = write_page(folder, rulebooks)
    server = None if port is None else page_server(folder, port)
    address = server and f"http://127.0.0.1:{server.server_port}/"
    written = {"folder": str(folder), "files": list(map(str, paths)), "rulebooks": list(rulebooks)}
    data = written | {"bytes": sum(path.stat().st_size for path in paths), "address": address}
    own = f", with {', '.join(rulebooks)}" if rulebooks else ""
    then = f"Open {address} to try it. Ctrl+C stops it." if address else "Put that folder on any static host."
    report(as_json, data, f"Wrote the page to {folder}{own}.", then)
    if server:
        with server, suppress(KeyboardInterrupt):
            server.serve_forever()
