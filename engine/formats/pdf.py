"""PDF pages: vector paths, ink annotations, typed text and scans. Coordinates are points, as displayed."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw as pdfium

from inklogic.core.arrays import Floats
from inklogic.core.errors import InkError
from inklogic.core.limits import MAX_PAGES, check_ink_size, check_limit
from inklogic.core.sketch import Pen
from inklogic.formats.outlines import (
    close_polygon,
    flatten_bezier,
    make_ellipse,
    make_rectangle,
    rotate_points,
)
from inklogic.formats.raw_page import HIDDEN, PageReaders, RawPage, VectorPath
from inklogic.formats.vector import BACKGROUND, EVEN_ODD_FILL, NONZERO_FILL, extract_strokes, is_sliver
lazy from inklogic.formats import images

MAX_OBJECTS = 200_000
MAX_SEGMENTS = 1_000_000
_MIN_SCAN_COVERAGE = 0.1  # of the page's area
_CONTENT_LAYER, _ANNOTATION_LAYER = "Content", "Annotations"
_IGNORED_ANNOTATIONS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_WIDGET)
_PDFIUM_LOCK = Lock()  # PDFium is not thread-safe


def load_pages(content: bytes) -> PageReaders:
    with _PDFIUM_LOCK, _open_document(content) as document:
        check_limit(len(document), 10 * MAX_PAGES, "pages in a PDF")
        return [partial(_read_page, content, index) for index in range(len(document))]


def _open_document(content: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as cause:
        if cause.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise InkError("the PDF needs a password; save a copy without one") from None
        raise InkError("the PDF is damaged or cut off") from None


def _read_page(content: bytes, index: int, raw_page: RawPage) -> None:
    with _PDFIUM_LOCK, _open_document(content) as document:
        try:
            _PageReader(document[index], raw_page).read()
        except pypdfium2.PdfiumError as cause:
            raise InkError(f"the PDF is damaged ({cause})") from None


def _get_paint(getter: Any, *arguments: Any) -> tuple[str | None, float]:
    """Return the #rrggbb color and the opacity that a PDFium getter reports, or None and 1."""
    channels = [c_uint() for _ in range(4)]
    if not getter(*arguments, *channels):
        return None, 1
    return "#" + bytes(channel.value & 255 for channel in channels[:3]).hex(), channels[3].value / 255


def _get_stroke_width(path: Any) -> float:
    width = c_float()
    pdfium.FPDFPageObj_GetStrokeWidth(path, width)
    return width.value


def _transform_points(points: Any, matrix: Floats) -> Floats:
    transformed: Floats = np.reshape(points, (-1, 2)) @ matrix[:2, :2] + matrix[2, :2]
    return transformed


class _PageReader:
    def __init__(self, page: Any, raw_page: RawPage) -> None:
        self.page, self.raw_page, self.size = page, raw_page, np.array(page.get_size())
        self.segment_count = 0
        left, bottom, right, top = page.get_bbox()
        linear = rotate_points(np.diag([1.0, -1]), np.radians(page.get_rotation())).round()
        origin = (np.array([(left, bottom), (right, top)]) @ linear).min(axis=0)
        self.matrix = np.column_stack([np.vstack([linear, -origin]), (0, 0, 1)])  # a point is [x, y, 1]

    def read(self) -> None:
        paths: list[VectorPath] = []
        pictures = []
        for item, matrix in self._iterate_objects():
            if item.type == pdfium.FPDF_PAGEOBJ_PATH:
                paths += self._read_path(item, matrix, is_first=not paths)
            elif item.type == pdfium.FPDF_PAGEOBJ_IMAGE:
                pictures.append((item, abs(np.linalg.det(matrix)) / self.size.prod()))
        strokes = extract_strokes(paths + self._read_annotations(), self.size, self.raw_page)
        has_vector_ink = any(stroke.layer == _CONTENT_LAYER and not stroke.kind for stroke in strokes)
        self.raw_page.enter_layer(_CONTENT_LAYER, _CONTENT_LAYER)
        if not has_vector_ink and sum(coverage for _, coverage in pictures) >= _MIN_SCAN_COVERAGE:
            images.check_pixel_count(sum(np.prod(item.get_px_size()) for item, _ in pictures))
            bitmap = self.page.render(images.WORKING_SIZE / self.size.max(), draw_annots=False)
            images.trace_picture(bitmap.to_pil().convert("RGB"), self.size, self.raw_page)
            bitmap.close()
        else:
            self.raw_page.skipped["image"] += len(pictures)
            self._read_text()
        for stroke in strokes:
            self.raw_page.enter_layer(stroke.layer, str(stroke.layer))
            self.raw_page.add_stroke(stroke.points, stroke.pen, stroke.kind)

    def _iterate_objects(self) -> Iterator[tuple[Any, Floats]]:
        """Yield each object, also those in forms, with the matrix from its space to the display's."""
        matrices = [self.matrix]
        for count, item in enumerate(self.page.get_objects(max_depth=40)):
            check_limit(count, MAX_OBJECTS, "objects on a PDF page")
            if item.type != pdfium.FPDF_PAGEOBJ_SHADING:
                a, b, c, d, e, f = item.get_matrix().get()
                matrices[item.level + 1 :] = [
                    np.array([(a, b, 0), (c, d, 0), (e, f, 1)]) @ matrices[item.level]
                ]
                yield item, matrices[-1]

    def _count_segments(self, count: int) -> int:
        self.segment_count += count
        check_limit(self.segment_count, MAX_SEGMENTS, "path segments on a PDF page")
        return count

    def _flatten_path(self, path: Any) -> list[list[Any]]:
        subpaths: list[list[Any]] = []
        controls, x, y = [], c_float(), c_float()
        for index in range(self._count_segments(pdfium.FPDFPath_CountSegments(path))):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            segment_type = pdfium.FPDFPathSegment_GetType(segment)
            if segment_type == pdfium.FPDF_SEGMENT_MOVETO or not subpaths:
                subpaths.append([])
            controls.append((x.value, y.value))
            if segment_type != pdfium.FPDF_SEGMENT_BEZIERTO or len(controls) == 3:
                subpaths[-1] += flatten_bezier([*subpaths[-1][-1:], *controls], 8)
                controls = []
                if pdfium.FPDFPathSegment_GetClose(segment) and tuple(subpaths[-1][-1]) != subpaths[-1][0]:
                    subpaths[-1].append(subpaths[-1][0])
        return [subpath for subpath in subpaths if len(subpath) > 1]

    def _read_path(self, path: Any, matrix: Floats, is_first: bool) -> list[VectorPath]:
        fill_mode, is_stroked = c_int(), c_int()
        pdfium.FPDFPath_GetDrawMode(path, fill_mode, is_stroked)
        subpaths = [_transform_points(points, matrix) for points in self._flatten_path(path)]
        color, opacity = _get_paint(pdfium.FPDFPageObj_GetStrokeColor, path)
        fill, fill_opacity = _get_paint(pdfium.FPDFPageObj_GetFillColor, path)
        width = _get_stroke_width(path) * abs(np.linalg.det(matrix)) ** 0.5
        pen, kind = Pen(color, width, pdfium.FPDFPageObj_GetDashCount(path) > 0), None
        if fill_mode.value and (not is_stroked.value or (fill == color and all(map(is_sliver, subpaths)))):
            pen, opacity = Pen(fill), fill_opacity
            kind = EVEN_ODD_FILL if fill_mode.value == pdfium.FPDF_FILLMODE_ALTERNATE else NONZERO_FILL
            is_rectangle = len(subpaths) == 1 and len(subpaths[0]) <= 6
            if is_rectangle and (np.ptp(subpaths[0], axis=0) >= 0.95 * self.size).all():
                self.raw_page.skipped[BACKGROUND] += 1
                if is_first and fill:
                    self.raw_page.paper_color = fill
                return []
        if opacity == 1 and pdfium.FPDFPageObj_HasTransparency(path):  # a highlighter's blend mode
            opacity = 0.5
        kind = kind if opacity and (fill_mode.value or is_stroked.value) else HIDDEN
        return [VectorPath(points, pen, opacity, kind, _CONTENT_LAYER, path) for points in subpaths]

    def _read_annotations(self) -> list[VectorPath]:
        count, paths = pdfium.FPDFPage_GetAnnotCount(self.page), []
        check_ink_size(count)
        for index in range(count):
            annotation = pdfium.FPDFPage_GetAnnot(self.page, index)
            try:
                paths += self._read_annotation(annotation)
            finally:
                pdfium.FPDFPage_CloseAnnot(annotation)
        return paths

    def _read_annotation(self, annotation: Any) -> list[VectorPath]:
        subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
        if not (outlines := self._get_annotation_outlines(annotation, subtype)):
            self.raw_page.skipped["annotation"] += subtype not in _IGNORED_ANNOTATIONS
            return []
        # PDFium reports an annotation's own color only if it has no appearance stream.
        if appearance := pdfium.FPDFAnnot_GetObject(annotation, 0):
            color, opacity = _get_paint(pdfium.FPDFPageObj_GetStrokeColor, appearance)
            width = _get_stroke_width(appearance)
        else:
            color, opacity = _get_paint(
                pdfium.FPDFAnnot_GetColor, annotation, pdfium.FPDFANNOT_COLORTYPE_Color
            )
            border = c_float(), c_float(), c_float(1)
            pdfium.FPDFAnnot_GetBorder(annotation, *border)
            width = border[2].value
        if pdfium.FPDFAnnot_GetNumberValue(annotation, b"CA", constant_opacity := c_float()):
            opacity = constant_opacity.value
        kind = HIDDEN if pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN else None
        pen = Pen(color, width, False, subtype != pdfium.FPDF_ANNOT_INK)
        return [
            VectorPath(_transform_points(points, self.matrix), pen, opacity, kind, _ANNOTATION_LAYER)
            for points in outlines
        ]

    def _get_annotation_outlines(self, annotation: Any, subtype: int) -> list[Any]:
        def get_points(getter: Any, *arguments: Any) -> Floats:
            buffer = (pdfium.FS_POINTF * self._count_segments(getter(annotation, *arguments, None, 0)))()
            getter(annotation, *arguments, buffer, len(buffer))
            return np.frombuffer(buffer, np.float32).reshape(-1, 2).astype(float)

        match subtype:
            case pdfium.FPDF_ANNOT_INK:
                count = pdfium.FPDFAnnot_GetInkListCount(annotation)
                check_ink_size(count)
                return [get_points(pdfium.FPDFAnnot_GetInkListPath, index) for index in range(count)]
            case pdfium.FPDF_ANNOT_POLYLINE:
                return [get_points(pdfium.FPDFAnnot_GetVertices)]
            case pdfium.FPDF_ANNOT_POLYGON:
                return [close_polygon(get_points(pdfium.FPDFAnnot_GetVertices))]
            case pdfium.FPDF_ANNOT_LINE:
                ends = pdfium.FS_POINTF(), pdfium.FS_POINTF()
                return (
                    [[(end.x, end.y) for end in ends]] if pdfium.FPDFAnnot_GetLine(annotation, *ends) else []
                )
            case pdfium.FPDF_ANNOT_SQUARE | pdfium.FPDF_ANNOT_CIRCLE:
                pdfium.FPDFAnnot_GetRect(annotation, bounds := pdfium.FS_RECTF())
                make_outline = make_rectangle if subtype == pdfium.FPDF_ANNOT_SQUARE else make_ellipse
                outline = make_outline(bounds.right - bounds.left, bounds.top - bounds.bottom)
                return [outline + np.array([bounds.left, bounds.bottom])]
        return []

    def _read_text(self) -> None:
        """Add each run of text, except the invisible text that apps add for searching handwriting."""
        text_page = self.page.get_textpage()
        check_limit(text_page.count_chars(), MAX_OBJECTS // 10, "characters on a PDF page")
        for index in range(text_page.count_rects()):
            left, bottom, right, top = text_page.get_rect(index)
            character = text_page.get_index(left, (bottom + top) / 2, right - left, top - bottom)
            if character is None or (item := text_page.get_textobj(character)) is None:
                continue
            color, opacity = _get_paint(pdfium.FPDFPageObj_GetFillColor, item)
            if opacity and pdfium.FPDFTextObj_GetTextRenderMode(item) != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
                text = text_page.get_text_bounded(left, bottom, right, top)
                corners = _transform_points([(left, bottom), (right, top)], self.matrix)
                self.raw_page.add_caption(text, corners, color)
