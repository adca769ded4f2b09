"""Lists the packages, since pyproject.toml cannot both find some and name others."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["mathcore*", "webapp*"]), "webapp.static", "webapp.templates"]
)
