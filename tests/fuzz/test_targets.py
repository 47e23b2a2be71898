import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fuzz import targets


@pytest.mark.parametrize("name", targets.NAMES)
def test_a_target_passes_its_seeds_and_every_input_that_has_failed(name):
    target = targets.load(name)
    for data in [*target.seeds(), *targets.found(name)]:
        target.check(data)


@pytest.mark.soak
@pytest.mark.parametrize("name", targets.NAMES)
def test_a_campaign_finds_no_fault(name):
    pytest.importorskip("atheris", reason="on x86-64 Linux: pip install -e '.[fuzz]'")
    seconds = os.environ.get("SPRINGTABLE_FUZZ_S", "60")
    argv = [sys.executable, "-m", "tests.fuzz.campaign", name, seconds]
    run = subprocess.run(argv, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True)
    assert run.returncode == 0 and ", 0 faults" in run.stdout, run.stdout
