"""Replaces filled triangles, such as arrowheads, by their outlines. Thinning would reduce them to a line."""

import cv2
import numpy as np

from inklogic.core.arrays import Ints

# Lengths are in pen widths.
_MIN_THICKNESS = 2.3
_MAX_PINHOLE_SIDE = 1.5
_MIN_TRIANGULARITY = 0.72  # area over that of the enclosing triangle; a disc has 0.6
_MAX_ELONGATION = 6


def outline_filled_triangles(mask: Ints) -> Ints:
    """Return a copy of a uint8 mask in which solid or hatched triangles are hollow."""
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    if not (perimeter := sum(cv2.arcLength(contour, True) for contour in contours)):
        return mask
    width = 2 * cv2.countNonZero(mask) / perimeter
    max_area = (_MAX_PINHOLE_SIDE * width + 1) ** 2
    pinholes = [contour for contour in contours if 0 < cv2.contourArea(contour, oriented=True) < max_area]
    solid = cv2.drawContours(mask.copy(), pinholes, -1, 255, cv2.FILLED)
    thick = cv2.morphologyEx(solid, cv2.MORPH_OPEN, _make_disc(_MIN_THICKNESS * width))
    outlined = mask.copy()
    for contour in cv2.findContours(thick, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area, triangle_area = cv2.contourArea(contour), cv2.minEnclosingTriangle(contour)[0]
        short, long = sorted(cv2.minAreaRect(contour)[1])
        if area > _MIN_TRIANGULARITY * triangle_area and long < _MAX_ELONGATION * short:
            left, top, columns, rows = cv2.boundingRect(contour)
            window = np.s_[max(0, top - 1) : top + rows + 1, max(0, left - 1) : left + columns + 1]
            outlined[window] |= thick[window]
            outlined[window] &= ~cv2.erode(thick[window], _make_disc(max(3, 1.4 * width)))
    return outlined


def _make_disc(diameter: float) -> Ints:
    side = round(diameter) | 1
    disc: Ints = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    return disc
