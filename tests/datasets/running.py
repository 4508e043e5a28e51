"""Running `inarow label` on a file with given content."""

import csv
import json

from tests.pipes import run


def label(folder, content, *options, output="out.csv", name="input"):
    """The result of the command, with the output's path as `path`."""
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    result = run("label", folder / name, "-o", folder / output, "--hash", 4, *options)
    result.path = folder / output
    return result


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [json.loads(line) for line in file] if path.suffix == ".jsonl" else list(csv.reader(file))


def labelled(folder, content, *options, output="out.csv"):
    result = label(folder, content, *options, output=output)
    assert result.exit_code == 0, result.stderr
    return rows_of(result.path)
