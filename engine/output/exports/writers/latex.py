"""Escapes text for LaTeX, so that any text compiles and no character is replaced by a ligature."""

import re
import unicodedata
from collections.abc import Iterable

_MATH_SYMBOLS = """
2264 leq  2265 geq  2260 neq  2248 approx  2261 equiv  2243 simeq  2245 cong  223C sim  221D propto
226A ll  226B gg  2A7D leq  2A7E geq  2213 mp  22C5 cdot  2219 cdot  2218 circ  2217 ast  221A surd
221E infty  2202 partial  2207 nabla  2211 sum  220F prod  222B int  2206 Delta  2032 prime  2113 ell
2208 in  2209 notin  220B ni  2282 subset  2283 supset  2286 subseteq  2287 supseteq  222A cup  2229 cap
2205 emptyset  2200 forall  2203 exists  2227 wedge  2228 vee  2295 oplus  2297 otimes  22A4 top  22A5 bot
22A2 vdash  22A8 models  2223 mid  2225 parallel  2220 angle  2308 lceil  2309 rceil  230A lfloor
230B rfloor  27E8 langle  27E9 rangle  2190 leftarrow  2192 rightarrow  2191 uparrow  2193 downarrow
2194 leftrightarrow  21D0 Leftarrow  21D2 Rightarrow  21D4 Leftrightarrow  21A6 mapsto  22EF cdots
2713 checkmark  2714 checkmark  2234 therefore  2605 bigstar  25A1 square  03B5 varepsilon  03F5 epsilon
03C6 varphi  03D5 phi  03C2 varsigma  03BB lambda  039B Lambda
"""
_GREEK_NAMES = """
alpha beta gamma delta zeta eta theta iota kappa nu xi pi rho sigma tau upsilon chi psi omega
Gamma Delta Theta Xi Pi Sigma Upsilon Phi Psi
"""
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "{}$&#_%"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {"'": r"\textquotesingle{}", "\N{MINUS SIGN}": r"\textminus{}", "\N{THIN SPACE}": r"\,"}
    | {"\N{GREEK CAPITAL LETTER OMEGA}": r"\textohm{}", "\N{GREEK SMALL LETTER MU}": r"\textmu{}"}
    | {
        chr(int(code, 16)): rf"\ensuremath{{\{name}}}"
        for code, name in re.findall(r"(\w+) (\w+)", _MATH_SYMBOLS)
    }
    | {
        unicodedata.lookup(
            f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}"
        ): rf"\ensuremath{{\{name}}}"
        for name in _GREEK_NAMES.split()
    }
    | {
        character: rf"\text{position}script{{{unicodedata.normalize('NFKC', character)}}}"
        for position, characters in (("super", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺ⁿⁱ"), ("sub", "₀₁₂₃₄₅₆₇₈₉₊ₐₑₒₓₖₘₙₜᵢⱼ"))
        for character in characters
    }
)
_LIGATURE = re.compile(r"(?<=[-\N{EN DASH}])(?=-)|(?<=,)(?=,)")


def escape_latex(text: str) -> str:
    return _LIGATURE.sub(r"\\/", unicodedata.normalize("NFC", text).translate(_ESCAPES))


def declare_missing_characters(lines: Iterable[str]) -> list[str]:
    """Return preamble lines that make pdfLaTeX print the code point of a character that it lacks."""
    declarations = [
        rf"\ifcsname u8:\detokenize{{{character}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(character):04X}}}{{[U+{ord(character):04X}]}}\fi"
        for character in sorted(set("".join(lines)))
        if not character.isascii()
    ]
    return [r"\ifdefined\DeclareUnicodeCharacter", *declarations, r"\fi"] if declarations else []
