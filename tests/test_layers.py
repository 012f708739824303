"""Imports point down the layers and form no circle.

An import inside a function counts, and one under `TYPE_CHECKING` does not.
"""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import framevec

PACKAGE = Path(framevec.__file__).parent
# Top first. "" is the package itself, which gives the public names.
LAYERS = [
    *("__main__", "cli", "server", "", "tasks", "learn", "words", "runtime", "formats", "data"),
    *("_util", "_version"),
]


def imported_names(node, package):
    """The dotted name of everything that is imported when the code runs."""
    match node:
        case ast.Import():
            yield from (alias.name for alias in node.names)
        case ast.ImportFrom():
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            for child in node.orelse:
                yield from imported_names(child, package)
        case ast.expr():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from imported_names(child, package)


def names_by_module(root):
    """A package's stub counts too, since it lists what the package imports lazily."""
    modules = {}
    for file in [*root.rglob("*.py"), *root.rglob("*.pyi")]:
        parts = file.relative_to(root.parent).with_suffix("").parts
        names = imported_names(ast.parse(file.read_bytes()), ".".join(parts[:-1]))
        modules.setdefault(".".join(parts).removesuffix(".__init__"), set()).update(names)
    return modules


def import_graph(names):
    """The modules of the package that each of its modules imports."""
    return {
        module: {name if name in names else name.rpartition(".")[0] for name in imported}
        & (names.keys() - {module})
        for module, imported in names.items()
    }


def circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return None


def depth(module):
    return LAYERS.index(f"{module}.".split(".")[1])


@pytest.fixture(scope="module")
def names():
    return names_by_module(PACKAGE)


def test_imports_point_down_the_layers(names):
    edges = [(a, b) for a, imported in import_graph(names).items() for b in imported]
    assert ("framevec.tasks.training", "framevec.learn.trainer") in edges
    assert [f"{a} imports {b}" for a, b in edges if depth(b) < depth(a)] == []


def test_no_modules_import_each_other_in_a_circle(names):
    assert circle_in(import_graph(names)) is None


def test_the_types_of_words_know_nothing_of_files(names):
    for module in "framevec.words.embeddings", "framevec.words.backoff":
        assert not [name for name in names[module] if name.startswith("framevec.words.io")]


def test_onnxruntime_is_imported_only_through_the_module_that_turns_its_telemetry_off(names):
    direct = {m for m in names if any(name.split(".")[0] == "onnxruntime" for name in names[m])}
    # test_telemetry.py checks the order of the imports in the second.
    assert direct == {"framevec._util.onnx", "framevec.learn.export.tracing"}


@pytest.mark.parametrize(("opening", "found"), [("def f():", True), ("if TYPE_CHECKING:", False)])
def test_the_check_sees_what_runs(tmp_path, opening, found):
    (root := tmp_path / "package").mkdir()
    (root / "a.py").write_text("from package.b import name")
    (root / "b.py").write_text(f"{opening}\n    from . import a")
    assert bool(circle_in(import_graph(names_by_module(root)))) == found
