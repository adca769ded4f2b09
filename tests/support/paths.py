"""Folders of the checkout."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIRST_RELEASE = ROOT / "tests/stored/first-release"
