"""Renders strokes as an image, and degrades it like a phone's photo of paper."""

from io import BytesIO

import cv2
import numpy as np
from PIL import Image


def fit_strokes(strokes, size):
    """Return the strokes scaled into an image whose longer side is about `size`, and its (width, height)."""
    points = np.vstack([stroke[:, :2] for stroke in strokes])
    scale = 0.84 * size / np.ptp(points, axis=0).max()
    fitted = [(stroke[:, :2] - points.min(axis=0)) * scale + 0.08 * size for stroke in strokes]
    return fitted, tuple((np.ptp(points, axis=0) * scale + 0.16 * size).astype(int).tolist())


def render_strokes(strokes, size, pen_width=3, color=(20, 20, 20), paper=(255, 255, 255), grid_step=0):
    """Return a uint8 RGB array of `size`, which is (width, height)."""
    image = np.full((size[1], size[0], 3), paper, np.uint8)
    if grid_step:
        image[::grid_step] = image[:, ::grid_step] = np.multiply(paper, (0.6, 0.62, 0.66))
    for stroke in strokes:
        points = np.rint(16 * (np.repeat(stroke[:, :2], 2, axis=0) - 0.5)).astype(np.int32)
        cv2.polylines(image, [points], False, color, max(1, pen_width - 1), cv2.LINE_AA, 4)
    return image


def degrade_image(image, seed=0):
    """Return the image with perspective, a desk, a shadow, blur and noise, and the homography."""
    rng, (height, width) = np.random.default_rng(seed), image.shape[:2]
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    inset = rng.uniform(0.01, 0.05, (4, 2)) * (width, height) * np.where(corners > 0, -1, 1)
    homography = cv2.getPerspectiveTransform(corners, np.float32(corners + inset))
    warped = cv2.warpPerspective(image, homography, (width, height), borderValue=(110, 70, 40))
    y, x = np.ogrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    shadow = 1 / (1 + np.exp(-60 * (x + 0.4 * y - rng.uniform(0.5, 1))))
    light = np.float32((0.95 - 0.25 * y) * (1 - 0.35 * shadow))[..., None]
    noise = 3 * rng.standard_normal((height, width, 1), np.float32)
    return (cv2.GaussianBlur(warped, (0, 0), 0.8) * light + noise).clip(0, 255).astype(np.uint8), homography


def encode_image(image, image_format="JPEG", **options):
    picture = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    picture.save(file := BytesIO(), image_format, **options)
    return file.getvalue()
