"""The characters that the network can emit."""

# ruff: noqa: RUF001

import string

BLANK = 0
"""Index of the CTC blank. The character `ALPHABET[i]` has index `i + 1`."""

ALPHABET = " " + string.ascii_letters + string.digits + "!\"#$%&'()*+,-./:;<=>?@[]^_{|}~αβγθλµπσφΔΣΩ≤≥≠×÷±→←∞"
CHARACTER_INDEX = {character: index for index, character in enumerate(ALPHABET, start=1)}
