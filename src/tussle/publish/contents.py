"""Works out every file of the page. The same Tussle and rulebooks give the same bytes."""

import json
import re
import tarfile
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from jinja2 import Template

from tussle import limits
from tussle.page.bridge import OWN_RULEBOOKS
from tussle.publish import downloads

Files = dict[str, bytes]

_SOURCE = Path(__file__).parents[1]
_OWN, _SITES = _SOURCE / "page/static", _SOURCE / "site/static/tussle"
_SITES_STYLES = (
    "base.css",
    "forms.css",
    "fight.css",
    "orders.css",
    "questions.css",
    "rules.css",
    "profiles.css",
    "practice.css",
    "builder.css",
)
_SITES_FILES = ("site.js", "orders.js", "grid.js", "builder.js", "mark.svg")
# Not every host serves a .mjs file as a script.
_FROM_PYODIDE = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}
_NOT_OF_TUSSLE = re.compile(r"(cli|site|publish|page/static)/|.*(__pycache__|/\.)")
_NOT_OF_WHEELS = re.compile(r".*\.dist-info/|pydantic/(v1/|mypy\.py)|lark/(tools|__pyinstaller)/")
_LICENCE = re.compile(r".*\.dist-info/.*(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)


def _json(data: object) -> bytes:
    return json.dumps(data, sort_keys=True).encode()


def _name(kind: str, files: Files) -> str:
    """Names a folder for its content, so a browser can keep it for good and never mixes two versions."""
    return f"{kind}-{sha256(_json({name: sha256(data).hexdigest() for name, data in files.items()})).hexdigest()[:12]}"


def _runtime() -> tuple[Files, dict[str, str]]:
    """Pyodide and the libraries, with the libraries' licences."""
    with tarfile.open(fileobj=BytesIO(downloads.pyodide())) as package:
        members = {member.name: file.read() for member in package if (file := package.extractfile(member))}
    files = {name: members[f"package/{theirs}"] for theirs, name in _FROM_PYODIDE.items()}
    python, licences = {}, {}
    for wheel in (ZipFile(BytesIO(content)) for content in downloads.wheels()):
        for name in (name for name in wheel.namelist() if not name.endswith("/")):
            if _LICENCE.match(name):
                licences[name.replace(".dist-info", "")] = wheel.read(name).decode()
            elif name.startswith("pydantic_core/") and name.endswith(".so"):
                files["pydantic_core.wasm"] = wheel.read(name)
            elif name.endswith((".py", ".lark")) and not _NOT_OF_WHEELS.match(name):
                python[name] = wheel.read(name).decode()
    return files | {"python.json": _json(python)}, licences


def _tussle(rulebooks: Mapping[str, str]) -> bytes:
    paths = {path.relative_to(_SOURCE).as_posix(): path for path in _SOURCE.rglob("*") if path.is_file()}
    texts = {name: path.read_text("utf-8") for name, path in paths.items() if not _NOT_OF_TUSSLE.match(name)}
    texts[f"page/{OWN_RULEBOOKS}"] = json.dumps(rulebooks)
    return _json({f"tussle/{name}": text for name, text in texts.items()})


def _licences(of_wheels: Mapping[str, str]) -> bytes:
    texts = {"Tussle": distribution("tussle").read_text("licenses/LICENSE") or ""}
    texts |= {path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).with_name("licences").iterdir())}
    return "\n\n".join(f"===== {name} =====\n\n{text}" for name, text in {**texts, **of_wheels}.items()).encode()


def page_files(rulebooks: Mapping[str, str]) -> Files:
    """Each file by its path. `index.html` comes last, so it is never written without the rest."""
    runtime, licences = _runtime()
    styles = [*(_SITES / name for name in _SITES_STYLES), *sorted(_OWN.glob("*.css"))]
    app = {path.name: path.read_bytes() for path in [*(_SITES / name for name in _SITES_FILES), *_OWN.glob("*.js")]}
    app["styles.css"] = b"\n".join(path.read_bytes() for path in styles)
    app |= {"python.json": _tussle(rulebooks), "licences.txt": _licences(licences)}
    offline, index = app.pop("offline.js"), (_OWN / "index.html").read_text("utf-8")
    runtime_name = _name("runtime", runtime)
    app_name = _name("app", app | {runtime_name: index.encode()})
    app["index.html"] = Template(index).render(app=app_name, limits=limits).encode()
    files = {f"{runtime_name}/{name}": data for name, data in runtime.items()}
    files |= {f"{app_name}/{name}": data for name, data in app.items()}
    listed = {"APP": app_name, "RUNTIME": runtime_name, "SIZES": {path: len(data) for path, data in files.items()}}
    contents = b"".join(b"export const %s = %s;\n" % (name.encode(), _json(value)) for name, value in listed.items())
    return files | {f"{app_name}/contents.js": contents, "offline.js": offline, "index.html": app["index.html"]}
