"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
import re
from collections import Counter

from tests.cli.helpers import ROOT

SOURCE = ROOT / "src/tussle"
DOORS = {"text", "language", "rulebook", "engine", "campaign", "importers", "lint", "match", "builder", "links"}
DOORS.add("practice")
INNER_DOORS = {"tussle.text.documents", "tussle.text.prose"}
QUERY = re.compile(
    r"\.objects\b|\.(?:filter|exclude|select_related|order_by|values_list|refresh_from_db)\(|"
    r"\.(?:all|exists|count|first|last)\(\)|\btransaction\."
)
PERMISSION = re.compile(r"\bactor\.(?:must_|may_|is_staff|holds|owns|role)")


def matches(pattern, paths):
    lines = ((path, line) for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return [f"{path.relative_to(SOURCE)}: {line.strip()}" for path, line in lines if pattern.search(line)]


def test_no_folder_holds_more_than_15_modules():
    sizes = Counter(path.parent for folder in (SOURCE, ROOT / "tests") for path in folder.rglob("*.py"))
    assert [str(folder) for folder, size in sizes.items() if size > 15 and folder.name != "migrations"] == []


def test_core_packages_are_imported_through_their_front_doors():
    inside = []
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (found := re.match(r"tussle\.(\w+)\.", node.module or "")):
                foreign = found[1] != path.relative_to(SOURCE).parts[0]
                if foreign and found[1] in DOORS and node.module not in INNER_DOORS:
                    inside.append(f"{path.relative_to(SOURCE)}: {node.module}")
    assert inside == []


def test_queries_and_permissions_are_in_services_only():
    thin = {"views", "api", "forms", "pages", "presenters", "bot"}
    paths = [
        path
        for path in (SOURCE / "site").rglob("*.py")
        if thin & set(parts := path.relative_to(SOURCE / "site").with_suffix("").parts) and parts[0] != "core"
    ]
    assert len(paths) > 50
    assert matches(QUERY, paths) + matches(PERMISSION, paths) == []


def test_templates_make_no_queries():
    query = re.compile(r"{[{%][^}]*\.(?:all|exists|count|objects)\b")
    assert matches(query, (SOURCE / "site").rglob("*.html")) == []
