"""Notebooks for tests, saved as Jupyter saves them."""

import json


def code_cell(source, outputs=()):
    lines = source.splitlines(keepends=True)
    fields = {"execution_count": None, "metadata": {}, "outputs": list(outputs), "source": lines}
    return {"cell_type": "code", **fields}


def notebook(*cells, indent=1, language="python"):
    """A cell is given as its code, or whole."""
    kernel = {"name": language, "display_name": language, "language": language}
    data = {
        "cells": [code_cell(cell) if isinstance(cell, str) else cell for cell in cells],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(data, indent=indent) + "\n"
