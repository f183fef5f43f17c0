"""The small SVG elements that a picture is made of.

A symbol, such as a badge, fills a square of side 1 that is centred on the origin.
"""

from __future__ import annotations

import re

END_COLOURS = {"S": "#15803d", "E": "#c81e1e"}


def image(uri: str, width: int, height: int) -> str:
    """An embedded image. The picture must declare the xlink namespace.

    SVG 1.1 readers know only xlink:href, and browsers know it too. A plain href beside it would
    double the file's size.

    Each reader takes the last hint against blurring that it knows: Chromium has only `pixelated`,
    and CairoSVG, which skips none, has only `optimizeSpeed`.
    """
    return (
        f'<image width="{width}" height="{height}" preserveAspectRatio="none"'
        ' image-rendering="optimizeSpeed"'
        ' style="image-rendering:pixelated;image-rendering:optimizeSpeed"'
        f' xlink:href="{uri}"/>'
    )


def filled_cells(letters: list[str], letter: str, colour: str) -> str:
    """One path over all cells that hold `letter`, with a rectangle for each run within a row."""
    rectangles = "".join(
        f"M{run.start()} {row}h{len(run[0])}v1h-{len(run[0])}z"
        for row, line in enumerate(letters)
        for run in re.finditer(f"[{letter}]+", line)
    )
    if not rectangles:
        return ""
    return f'<path d="{rectangles}" fill="{colour}" shape-rendering="crispEdges"/>'


def placed(symbol: str, x: float, y: float, scale: float = 1) -> str:
    return f'<g transform="translate({x:g} {y:g}) scale({scale:.3g})">{symbol}</g>'


def badge(letter: str) -> str:
    """The symbol for a start or an exit: "S" or "E" on a disc."""
    return (
        f'<circle r=".44" fill="{END_COLOURS[letter]}"/><text y="6"'
        ' transform="scale(.036)" font-size="17" font-weight="bold" text-anchor="middle"'
        f' fill="#fff">{letter}</text>'
    )


def swatch(colour: str) -> str:
    return f'<path d="M-.4-.4h.8v.8h-.8z" fill="{colour}"/>'
