"""`inarow kaggle`: the archive, unpacked elsewhere and played where inarow is not installed."""

import json
import subprocess
import sys
import sysconfig
import tarfile
from importlib.util import find_spec

import pytest

from tests.pipes import run

# With -I -S, no .pth file is read, so this Python has the packages of ours but not an editable inarow.
# One that is installed in full is shadowed by the archive's, as `source` shows.
GAME = """
import json, random, sys
sys.path.append(sys.argv[1])
import kaggle_environments

assert "inarow" not in sys.modules
random.seed(0)
env = kaggle_environments.make("connectx", debug=True)
states = env.run([sys.argv[2], "random"])[-1]
print(json.dumps({
    "rewards": [state.reward for state in states],
    "source": sys.modules["inarow"].__file__,
    "backend": sys.modules["inarow.native"].__name__,
}))
"""


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("archive") / "agent.tar.gz"
    assert run("kaggle", path, "--time", 0.03, "--hash", 4).exit_code == 0
    return path


@pytest.mark.skipif(not find_spec("kaggle_environments"), reason="kaggle-environments is not installed")
@pytest.mark.parametrize("backend", ["inarow.native", "inarow.reference"])
def test_it_wins_a_whole_game_with_or_without_its_compiled_core(archive, tmp_path, backend):
    folder = tmp_path / "agent"
    folder.mkdir()
    subprocess.run(["tar", "xzf", archive, "-C", folder], check=True)
    if backend == "inarow.reference":  # As if it had been built for another Python.
        for module in folder.rglob("*.so"):
            module.rename(module.with_name(module.name.partition(".")[0] + ".cpython-39-other.so"))
    command = [sys.executable, "-I", "-S", "-c", GAME, sysconfig.get_path("purelib"), folder / "main.py"]
    done = subprocess.run(command, cwd="/", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == {
        "rewards": [1, -1],
        "source": str(folder / "inarow" / "__init__.py"),
        "backend": backend,
    }


def test_it_has_main_at_its_root_and_fits_kaggles_limit(archive):
    with tarfile.open(archive) as opened:
        assert {name.partition("/")[0] for name in opened.getnames()} == {"main.py", "inarow"}
    assert archive.stat().st_size < 100e6


@pytest.mark.parametrize(("name", "cause"), [("agent.zip", ".tar.gz"), ("nowhere/agent.tar.gz", "no folder")])
def test_a_bad_name_writes_nothing(tmp_path, name, cause):
    result = run("kaggle", tmp_path / name)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert cause in result.stderr
