"""help() is enough: every public name documents its parameters, and has an example that runs."""

import doctest
import inspect
import re

import pytest

import dungeon_fast
from dungeon_fast import movingai


def public_objects():
    """What the public modules export, and the members that the package gives its classes."""
    for module in (dungeon_fast, movingai):
        for name in module.__all__:
            exported = getattr(module, name)
            yield name, exported
            if inspect.isclass(exported):
                for member_name, member in own_members(exported).items():
                    yield f"{name}.{member_name}", member


def own_members(cls):
    members = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("dungeon_fast"):
            members.update(vars(base))
    return {name: member for name, member in members.items() if not name.startswith("_")}


PUBLIC = dict(public_objects())
CALLABLES = {name: value for name, value in PUBLIC.items() if callable(value)}
PROPERTIES = {name: value for name, value in PUBLIC.items() if isinstance(value, property)}
WITH_EXAMPLES = {"dungeon_fast": dungeon_fast, **CALLABLES}


def sections(documented):
    """The text under each heading of a NumPy-style docstring."""
    docstring = inspect.cleandoc(documented.__doc__ or "")
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring, flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def test_functions_methods_and_properties_are_found():
    assert {"solve_text", "read_map", "Terrain", "Terrain.route"} <= CALLABLES.keys()
    assert {"Dungeon.shape", "Terrain.costs"} <= PROPERTIES.keys()


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_examples_run(name):
    documented = WITH_EXAMPLES[name]
    assert ">>>" in sections(documented).get("Examples", "")
    # With no globals, an example must import what it needs.
    test = doctest.DocTestParser().get_doctest(documented.__doc__, {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
    assert attempted and not failed
    for example in test.examples:
        assert "array(" not in example.want, "print a list: an array's repr varies by platform"


@pytest.mark.parametrize("name", CALLABLES)
def test_exactly_the_parameters_are_documented(name):
    documented = CALLABLES[name]
    found = sections(documented)
    text = found.get("Parameters", "")
    if inspect.isclass(documented) and issubclass(documented, tuple):
        text = text or found.get("Attributes", "")  # a named tuple's fields are both
    named = []
    for names in re.findall(r"^(\w+(?:, \w+)*) :", text, re.M):
        named += names.split(", ")
    parameters = inspect.signature(documented).parameters.keys() - {"self"}
    assert sorted(named) == sorted(parameters)


@pytest.mark.parametrize("name", [name for name in CALLABLES if inspect.isfunction(PUBLIC[name])])
def test_the_result_is_documented(name):
    assert sections(CALLABLES[name]).keys() & {"Returns", "Yields"}


@pytest.mark.parametrize("name", PROPERTIES)
def test_a_property_has_one_line(name):
    assert len((PROPERTIES[name].__doc__ or "").splitlines()) == 1
