"""Separates ink from paper in a photo or scan."""

import cv2
import numpy as np

from inklogic.core.arrays import Bools, Floats, Ints

_MIN_CONTRAST = 14  # of 255
_COLUMN_STEP = 4
_RULE_LENGTH = 25  # pixels at a size of 1,600
_MARGIN_WIDTH = 0.1  # of the image
_CLUSTER_GRID, _CLUSTER_GAP = 100, 5  # cells along the image's longer side, and between clusters
_MIN_CLUSTER_SPECKS = 4


def find_ink(image: Ints) -> tuple[Ints, Ints]:
    """Return a mask that is 255 on ink, and each channel's darkness relative to the paper. All are uint8."""
    size = max(image.shape[:2])
    if is_inverted := _is_light_on_dark(image):
        image = 255 - image
    paper = _estimate_paper(image, size)
    channels = [
        255 - cv2.divide(cv2.GaussianBlur(image[..., index], (3, 3), 0.6), paper[..., index], scale=255)
        for index in range(image.shape[2])
    ]
    off_page = _find_off_page(paper)
    for channel in channels:
        channel[off_page] = 0
    darkness: Ints = np.maximum.reduce(channels)
    residual = _subtract_ruling(channels, darkness)
    ink_level = _measure_ink_level(residual)
    lower, upper = np.percentile(residual[::5, ::5], (25, 75))
    floor = max(_MIN_CONTRAST, 0.2 * ink_level, 4 * (upper - lower))
    # Cutting each stroke at half of its own peak keeps the holes of small letters open.
    is_core = darkness >= cv2.dilate(darkness, np.ones((5, 5), np.uint8)) // 2
    mask = (is_core & (residual > floor)).astype(np.uint8)
    if residual is not darkness:
        bridged = cv2.morphologyEx(cv2.dilate(mask, None), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        mask |= bridged & is_core & (darkness > max(floor, 0.55 * _measure_ink_level(darkness)))
    mask = _remove_clutter(
        mask > 0, residual > max(2 * _MIN_CONTRAST, 1.5 * floor, 0.42 * ink_level), paper, off_page
    )
    # Light ink on a dark ground was inverted, so its colors are unknown.
    return mask, np.dstack(channels[:1] if is_inverted else channels)


def _shrink_image(image: Ints, size: int) -> Ints:
    height, width = image.shape[:2]
    scale = min(1, size / max(height, width))
    shape = max(1, round(width * scale)), max(1, round(height * scale))
    while image.shape[1] >= 2 * shape[0] + 2 and len(image) >= 2 * shape[1] + 2:  # halving is much faster
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    resized: Ints = cv2.resize(image, shape, interpolation=cv2.INTER_AREA).reshape(*shape[::-1], -1)
    return resized


def _is_light_on_dark(image: Ints) -> bool:
    """Return whether thin features are lighter than their surroundings, as chalk is."""
    gray = _shrink_image(image, 500).mean(axis=2).astype(np.uint8)
    if np.median(gray) >= 160:
        return False
    detail = gray.astype(float) - cv2.medianBlur(gray, 15)
    return bool((detail**3).sum() > 0)


def _estimate_paper(image: Ints, size: int) -> Ints:
    """Return the image without its ink. A closing keeps the edges of shadows and of the page sharp."""
    side = max(31, size // 50) | 1
    # With a replicated border, a narrow strip of desk is background and not a line.
    smooth = cv2.copyMakeBorder(cv2.blur(image, (5, 5)), side, side, side, side, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))[side:-side, side:-side]
    background: Ints = np.maximum(paper, 1).reshape(image.shape)
    return background


def _find_off_page(paper: Ints) -> Bools:
    """Return the regions along the image's border that are far darker than the page, or of another hue."""
    small = _shrink_image(paper, 200).astype(float)
    height, width = small.shape[:2]
    center = small[height // 4 : height - height // 4, width // 4 : width - width // 4]
    ratios = small / np.median(center, axis=(0, 1))
    brightness = ratios.mean(axis=2)
    is_other = (brightness < 0.33) | (np.ptp(ratios, axis=2) > 0.35 * brightness)
    _, labels = cv2.connectedComponents(is_other.astype(np.uint8))
    is_off_page = is_other & np.isin(labels, np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    grown = cv2.dilate(is_off_page.astype(np.uint8), np.ones((5, 5), np.uint8))
    mask: Bools = cv2.resize(grown, paper.shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0
    return mask


def _measure_ink_level(darkness: Ints) -> float:
    """Return the typical darkness along the middle of the strokes."""
    threshold, _ = cv2.threshold(darkness, 0, 255, cv2.THRESH_OTSU)
    values = darkness[darkness > threshold]
    return float(np.percentile(values, 70)) if len(values) else 255


def _make_line_kernel(length: int, angle: float) -> Ints:
    offsets = np.arange(-(length // 2), length // 2 + 1)
    rows = np.rint(offsets * np.tan(np.radians(angle))).astype(int)
    kernel = np.zeros((2 * np.abs(rows).max() + 1, len(offsets)), np.uint8)
    kernel[rows + len(kernel) // 2, offsets + length // 2] = 1
    return kernel


def _find_periodic_ridges(lines: Ints) -> tuple[Ints, Ints] | None:
    """Return sample rows and columns of evenly spaced, near-horizontal lines, or None if there are few."""
    profiles = lines[:, ::_COLUMN_STEP].T.astype(np.int16)
    middle, sides = profiles[:, 4:-4], np.maximum(profiles[:, :-8], profiles[:, 8:])
    columns, rows = np.nonzero(
        (middle > profiles[:, 3:-5]) & (middle >= profiles[:, 5:-3]) & (middle - sides > 2)
    )
    gaps = np.diff(rows)
    if len(gaps) < 3:
        return None
    is_even = (np.abs(np.diff(gaps)) <= 1 + 0.04 * gaps[1:]) & (gaps[1:] > 7)
    # Three equal gaps in a row are rare in a drawing.
    indices = np.flatnonzero(is_even[1:] & is_even[:-1]) + 1
    if len(indices) < len(profiles) or len(indices) < 0.03 * len(rows):
        return None
    return rows[indices] + 4, columns[indices] * _COLUMN_STEP


def _estimate_skew(darkness: Ints) -> float:
    """Return the dominant angle of near-horizontal edges, in degrees."""
    smooth = cv2.GaussianBlur(_shrink_image(darkness, 800), (0, 0), 1.2)
    dx, dy = (cv2.Scharr(smooth, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.blur(product, (9, 9))[::4, ::4] for product in (dx * dx, dx * dy, dy * dy))
    angles = np.degrees(np.arctan2(-2 * xy, yy - xx)) / 2
    is_edge = (np.abs(angles) < 45) & (yy > 300)
    return float(np.median(angles[is_edge])) if is_edge.any() else 0


def _subtract_ruling(channels: list[Ints], darkness: Ints) -> Ints:
    """Return `darkness` less that of the paper's lines, or `darkness` itself if the paper has none."""
    length = max(15, _RULE_LENGTH * max(darkness.shape) // 1600)
    chroma = cv2.blur(darkness - np.minimum.reduce(channels), (3, 3))
    rulings, ruling_chroma = [], 0.0
    for orient in (np.asarray, cv2.transpose):
        oriented = orient(darkness)
        kernel = _make_line_kernel(length, _estimate_skew(oriented))
        if ridges := _find_periodic_ridges(cv2.morphologyEx(oriented, cv2.MORPH_OPEN, kernel)):
            level = min(255, round(1.2 * np.percentile(oriented[ridges], 75)))
            ruling_chroma = max(ruling_chroma, float(np.percentile(orient(chroma)[ridges], 80)))
            widened = cv2.blur(cv2.dilate(oriented, np.ones((2, 1), np.uint8)), (5, 1))
            lines = cv2.convertScaleAbs(cv2.morphologyEx(widened, cv2.MORPH_OPEN, kernel), alpha=1.25)
            rulings.append(orient(lines.clip(max=level)))
    if not rulings:
        return darkness
    ruling = rulings[0]
    if len(rulings) == 2:  # crossings are darker than either line
        ruling = cv2.addWeighted(np.maximum(*rulings), 1, np.minimum(*rulings), 0.5, 0)
    # Where the hue is not that of the ruling, the line is ink.
    excess_chroma = cv2.addWeighted(chroma, 3, chroma, 0, -3 * (ruling_chroma + 3))
    cleaned: Ints = cv2.subtract(darkness, cv2.subtract(ruling, excess_chroma))
    return cleaned


def _remove_clutter(mask: Bools, is_strong: Bools, paper: Ints, off_page: Bools) -> Ints:
    """Drop components that are faint, tiny, or follow the edge of the page or of the image."""
    count, labels, stats, centers = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]

    def compute_fractions(region: Bools) -> Floats:
        fractions: Floats = np.bincount(labels[region & mask], minlength=count) / areas.clip(1)
        return fractions

    gray = paper[..., paper.shape[2] // 2]
    side = max(15, max(mask.shape) // 100)
    kernel = np.ones((side, side), np.uint8)
    is_edge = cv2.divide(cv2.erode(gray, kernel), cv2.dilate(gray, kernel), scale=255) < 200
    margin = max(2, max(mask.shape) // 200)
    is_edge |= cv2.dilate(off_page.astype(np.uint8), kernel) > 0
    is_edge[:margin] = is_edge[-margin:] = is_edge[:, :margin] = is_edge[:, -margin:] = True
    is_ink = (compute_fractions(is_strong) > 0.08) & (compute_fractions(is_edge) < 0.7) & (areas > 5)
    # Punched holes and the shadow beside the page are thick, and lie in the margins.
    side = max(5, max(mask.shape) // 180)
    is_thick = (
        compute_fractions(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((side, side))) > 0)
        > 0.5
    )
    if is_thick.sum() < 0.3 * is_ink.sum():
        is_ink &= ~is_thick | (np.abs(centers / mask.shape[::-1] - 0.5).max(axis=1) < 0.38)
    is_ink[0] = False
    is_ink[is_ink] = ~_find_margin_marks(stats[is_ink], np.array(mask.shape[::-1]))
    ink: Ints = (255 * is_ink.astype(np.uint8))[labels]
    return ink


def _find_margin_marks(stats: Ints, size: Ints) -> Bools:
    """Return which components are a sheet's edge along the image's border, or isolated specks."""
    low, extents = stats[:, :2], stats[:, 2:4]
    high, side = low + extents, size.max()
    in_margin = (high < _MARGIN_WIDTH * size) | (low > (1 - _MARGIN_WIDTH) * size)  # by axis
    reaches_border = np.minimum(low, size - high) < 0.02 * size
    is_edge = (in_margin[:, ::-1] & reaches_border & (extents > 0.4 * size)).any(axis=1)
    is_speck = extents.max(axis=1, initial=0) < np.where(in_margin.any(axis=1), 0.025, 0.008) * side
    # A dotted line or a small word is a cluster of specks, so the cluster's extent decides.
    occupied = np.zeros(size[::-1] * _CLUSTER_GRID // side + 2, np.uint8)
    first, last = low * _CLUSTER_GRID // side, high * _CLUSTER_GRID // side
    for (left, top), (right, bottom) in zip(first[~is_edge].tolist(), last[~is_edge].tolist(), strict=True):
        occupied[top : bottom + 1, left : right + 1] = 1
    _, clusters = cv2.connectedComponents(cv2.dilate(occupied, np.ones((_CLUSTER_GAP,) * 2, np.uint8)))
    cluster = clusters[first[:, 1], first[:, 0]]
    is_isolated = np.bincount(cluster, ~is_speck + 1 / _MIN_CLUSTER_SPECKS)[cluster] < 1
    is_mark: Bools = is_edge | (is_isolated & ~is_isolated.all())
    return is_mark
