"""CSS colors, and the style rules of an SVG document."""

from functools import lru_cache
from xml.etree.ElementTree import Element

lazy import cssselect2
lazy import tinycss2
lazy from tinycss2 import color4

from inklogic.core.colors import parse_hex_color


def parse_paint(text: str) -> tuple[str | None, float]:
    """Return a color as #rrggbb, or None if it is unknown, and its opacity."""
    text = text.strip().lower()
    if text in ("none", "transparent"):
        return None, 0
    if not text or (len(text) in (4, 7) and parse_hex_color(text)):
        return parse_hex_color(text), 1
    color = color4.parse_color(text[:100])
    if not isinstance(color, color4.Color) or color.space not in ("srgb", "hsl", "hwb"):
        return None, 1
    channels = (round(255 * min(max(channel or 0, 0), 1)) for channel in color.to("srgb").coordinates)
    return "#" + bytes(channels).hex(), color.alpha


def parse_color(text: str) -> str | None:
    return parse_paint(text)[0]


@lru_cache(maxsize=256)
def _parse_declarations(block: str) -> tuple[dict[str, str], dict[str, str]]:
    """Return the normal and the `!important` declarations of a block."""
    declarations: tuple[dict[str, str], dict[str, str]] = {}, {}
    for item in tinycss2.parse_blocks_contents(block, skip_comments=True) if block else ():
        if item.type == "declaration":
            declarations[item.important][item.lower_name] = tinycss2.serialize(item.value).strip()
    return declarations


class StyleSheet:
    """The document's `style` elements. `unsupported_count` counts the rules that are not applied."""

    def __init__(self, root: Element) -> None:
        self.unsupported_count = 0
        self._blocks: dict[Element, list[str]] = {}  # the matching rules, in ascending priority
        if not (text := "\n".join(style.text or "" for style in root.iterfind(".//{*}style"))):
            return
        matcher = cssselect2.Matcher()
        for rule in tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True):
            if rule.type != "qualified-rule":
                self.unsupported_count += rule.type == "error" or rule.lower_at_keyword == "media"
                continue
            try:
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, tinycss2.serialize(rule.content))
            except cssselect2.SelectorError, SyntaxError:
                self.unsupported_count += 1
        for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
            matches = matcher.match(wrapper)
            self._blocks[wrapper.etree_element] = [block for _, _, pseudo, block in matches if not pseudo]

    def get_style(self, element: Element) -> dict[str, str]:
        """Return the element's own attributes and properties, without those that it inherits."""
        normal, important = dict(element.attrib), dict[str, str]()
        for block in (*self._blocks.get(element, ()), element.get("style", "")):
            declarations = _parse_declarations(block)
            normal |= declarations[0]
            important |= declarations[1]
        return normal | important
