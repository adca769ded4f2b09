"""Runs every benchmark, or those named: python -m benchmarks [NAME...]"""

import importlib
import os
import pkgutil
import platform
import sys
from pathlib import Path

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
for name in sys.argv[1:] or [name for name in found if not name.startswith("_")]:
    if main := getattr(importlib.import_module(f"benchmarks.{name}"), "main", None):
        print(f"\n== {name} ==", flush=True)
        main()
