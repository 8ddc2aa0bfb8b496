"""Splits strokes at likely wires, into the sections from which clusters are built."""

from collections.abc import Iterator

import numpy as np

from inklogic.core.arrays import Bools, Floats
from inklogic.geometry.primitives.fitting import measure_bend
from inklogic.geometry.primitives.fragments import Fragments

MAX_LEAD_BEND = 0.16
MIN_LEAD_LENGTH, MIN_WIRE_LENGTH = 0.12, 0.6
MAX_HOOK_LENGTH = 0.15
MAX_AXIS_SLOPE = 0.4
MAX_FRAGMENTS = 40
MIN_FRAGMENTS = 3  # of a symbol drawn without a pen lift along a wire
MIN_LENGTH_RATIO = 1.25


class WireSplitter:
    """Sections are ranges of fragment indices."""

    def __init__(self, fragments: Fragments) -> None:
        self.fragments = fragments
        lengths, chords = fragments.lengths, np.abs(fragments.chords)
        self.is_straight: Bools = measure_bend(fragments.samples) < MAX_LEAD_BEND
        self.is_axis_aligned: Bools = self.is_straight & (
            chords.min(axis=1) < MAX_AXIS_SLOPE * chords.max(axis=1)
        )
        self.is_wire: Bools = self.is_axis_aligned & (lengths > MIN_WIRE_LENGTH)
        self.weights: Floats = lengths * np.where(self.is_axis_aligned, 1, 0.6 * self.is_straight)

    def split_at_wires(self) -> list[range]:
        """Return all the ink as sections, with each long axis-aligned line as a section of its own."""
        sections = []
        for run in self.fragments.of_stroke:
            cuts = sorted(
                {
                    run.start,
                    run.stop,
                    *(fragment + side for fragment in run if self.is_wire[fragment] for side in (0, 1)),
                }
            )
            sections += [
                section
                for section in map(range, cuts, cuts[1:])
                if section == run or self.fragments.length(section) > MAX_HOOK_LENGTH
            ]
        return sections

    def find_inline_sections(self) -> set[range]:
        """Return the sections left by removing each stroke's longest lines, with and without leads."""
        return {
            trimmed
            for stroke in self.fragments.of_stroke
            for run in self._split_recursively(stroke)
            if len(run) <= MAX_FRAGMENTS
            for trimmed in self._trim_leads(run)
            if len(trimmed) >= MIN_FRAGMENTS
        }

    def _split_recursively(self, stroke: range) -> Iterator[range]:
        runs = [stroke]
        while runs:
            if len(run := runs.pop()) >= MIN_FRAGMENTS:
                yield run
                longest = run[int(self.weights[run.start : run.stop].argmax())]
                median = np.median(self.fragments.lengths[run.start : run.stop])
                if self.weights[longest] > min(MIN_LENGTH_RATIO * median, 2 * MIN_WIRE_LENGTH):
                    runs += [range(run.start, longest), range(longest + 1, run.stop)]

    def _trim_leads(self, run: range) -> Iterator[range]:
        before, after = ({0, self._count_lead_fragments(ends)} for ends in (run, run[::-1]))
        yield from (run[start : len(run) - end] for start in before for end in after)

    def _count_lead_fragments(self, inward: range) -> int:
        """Return the fragment count of the first line and any hook before it; 0 if it is not straight."""
        for count, fragment in enumerate(inward[:2], 1):
            if self.fragments.lengths[fragment] > MIN_LEAD_LENGTH:
                return count * bool(self.is_straight[fragment])
        return 0
