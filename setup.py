"""Builds the egg for `scrapyd-deploy`, and nothing else: pip installs the project from pyproject.toml.

An egg is a zip that brings no dependencies, so copytrail is installed beside Scrapyd (see docs/scheduling.md). The
egg only names its settings. One with code in it would hide the installed package, whose data files must be on disk.
"""

import contextlib
import sys
import tempfile

from setuptools import setup

if not {"clean", "bdist_egg"} & set(sys.argv):
    sys.exit("This file is only for scrapyd-deploy. To install copytrail, run: pip install .")

# In an empty folder, setuptools neither reads pyproject.toml nor leaves build files in the checkout.
with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):
    setup(name="copytrail-scrapyd", version="1", packages=[], entry_points={"scrapy": ["settings = crawler.settings"]})
