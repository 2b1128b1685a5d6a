"""ELAN's own schemas, from the folder that VISDIAR_EAF_SCHEMAS names."""

import os
from pathlib import Path

import pytest


def assert_valid_eaf(path):
    if not (folder := os.environ.get("VISDIAR_EAF_SCHEMAS")):
        pytest.skip("Set VISDIAR_EAF_SCHEMAS to a folder with EAFv2.8.xsd and EAFv3.0.xsd.")
    etree = pytest.importorskip("lxml.etree")
    document = etree.parse(str(path))
    version = "3.0" if document.getroot().get("VERSION") == "3.0" else "2.8"
    etree.XMLSchema(file=str(Path(folder, f"EAFv{version}.xsd"))).assertValid(document)
