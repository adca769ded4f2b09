import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="The caps on memory and time need Linux.")
def test_each_limit_holds_at_its_edge_and_far_beyond(tmp_path):
    command = [sys.executable, Path(__file__).with_name("limits.py"), tmp_path]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    *faults, total = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert faults == []
    assert int(total.split()[0]) > 80
