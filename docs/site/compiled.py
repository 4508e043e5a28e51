"""A Griffe extension. What a compiled module's stub declares gets the docstring that `help()` shows."""

import inspect

import griffe


class CompiledDocstrings(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: object) -> None:
        if obj.docstring or obj.name.startswith("_") or not str(obj.filepath).endswith(".pyi"):
            return
        if obj.is_attribute and "property" not in obj.labels:  # A constant has only its type's docstring.
            return
        if text := inspect.getdoc(griffe.dynamic_import(obj.path)):
            obj.docstring = griffe.Docstring(text, parent=obj)
