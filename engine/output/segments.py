"""The stroke groups of each segmenter as SVG, side by side."""

from itertools import cycle
from xml.etree.ElementTree import SubElement

from inklogic.core.colors import PALETTE
from inklogic.geometry.drawing.canvas import InkCanvas, create_svg_root, serialize_svg
from inklogic.models.segmentation.segmenter import Segmentation


def segmentation_svg(segmentation: Segmentation) -> str:
    canvases = [InkCanvas(segmentation.sketch) for _ in segmentation.groups]
    width, height = canvases[0].width, canvases[0].height
    root = create_svg_root(segmentation.sketch.name, 2 * width, 2 * height)
    for index, (canvas, (name, groups)) in enumerate(zip(canvases, segmentation.groups.items(), strict=True)):
        for number, (group, color) in enumerate(zip(groups, cycle(PALETTE)), 1):
            canvas.draw_ink(group, color, f"{name} group {number}")
        SubElement(canvas.notes, "text", {"font-size": "22"}, x="12", y="30").text = f"{name}: {len(groups)}"
        row, column = divmod(index, 2)
        panel = SubElement(root, "g", transform=f"translate({column * width:.0f} {row * height:.0f})")
        panel.extend([canvas.lines, canvas.notes])
    return serialize_svg(root)
