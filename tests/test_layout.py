"""What docs/architecture.md promises of the layout, beyond the layers that lint-imports holds."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
MOST_MODULES = 15


def modules():
    """By the name that each is imported under. The dashboard's own folder is on its path."""
    found = {}
    for base, folder in ((ROOT, ROOT / "absq_core"), (ROOT / "dashboard", ROOT / "dashboard")):
        for path in folder.rglob("*.py"):
            found[".".join(path.relative_to(base).with_suffix("").parts)] = path
    return {name.removesuffix(".__init__"): path for name, path in found.items()}


def imports(path, known):
    """Wherever they stand: in a function, or under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in known else node.module for name in inner)


def test_no_module_imports_itself_by_any_route():
    known = modules()
    graph = {name: known.keys() & set(imports(path, known)) for name, path in known.items()}
    assert "absq_core.analysis.tables" in graph["absq_core.analysis.result"]
    assert len(list(TopologicalSorter(graph).static_order())) == len(known)


def test_no_folder_holds_too_many_modules():
    folders = {path.parent for path in modules().values()}
    sizes = {folder: len(list(folder.glob("[!_]*.py"))) for folder in folders}
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}
