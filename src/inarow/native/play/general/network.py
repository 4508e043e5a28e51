"""The network of evaluation.pxi, as fitting/evaluation.py wrote it."""

import json
from pathlib import Path

NETWORK: dict[str, object] = json.loads(Path(__file__).with_name("network.json").read_bytes())
