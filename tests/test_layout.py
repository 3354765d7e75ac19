"""What the import contracts in pyproject.toml cannot say."""

import sys

import grimp


def test_who_may_import_what():
    graph = grimp.build_graph("rerolltables", include_external_packages=True, cache_dir=None)
    engine = graph.find_descendants("rerolltables.engine")
    used = {name.split(".")[0] for module in engine for name in graph.find_modules_directly_imported_by(module)}
    assert used - sys.stdlib_module_names == {"numpy", "rerolltables"}
    assert not graph.find_modules_that_directly_import("rerolltables")
    assert all(name.startswith("rerolltables.cli") for name in graph.find_modules_that_directly_import("click"))
