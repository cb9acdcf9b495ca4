"""Draw coloured terminal output as SVG, for the README."""

import html
import re

COLOURS = {
    "1": "#ffffff",
    "2": "#8b949e",
    "31": "#ff7b72",
    "32": "#7ee787",
    "33": "#e3b341",
    "36": "#79c0ff",
}
STYLED = re.compile(r"\x1b\[(\d+)m(.*?)\x1b\[0m")
COLUMN, ROW, MARGIN = 8.45, 19, 16


def styled(match):
    weight = ' font-weight="bold"' if match[1] == "1" else ""
    return f'<tspan fill="{COLOURS[match[1]]}"{weight}>{match[2]}</tspan>'


def draw(output):
    lines = output.splitlines()
    width = round(COLUMN * max(len(STYLED.sub(r"\2", line)) for line in lines)) + 2 * MARGIN
    height = ROW * len(lines) + 2 * MARGIN
    rows = "".join(
        f'<text x="{MARGIN}" y="{MARGIN + ROW * number - 5}" xml:space="preserve">'
        f"{STYLED.sub(styled, html.escape(line))}</text>\n"
        for number, line in enumerate(lines, 1)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="Menlo, DejaVu Sans Mono, monospace" font-size="14" fill="#c9d1d9">\n'
        f'<rect width="100%" height="100%" rx="8" fill="#0d1117"/>\n{rows}</svg>\n'
    )


def text_of(svg):
    return html.unescape(re.sub(r"<.*?>", "", svg))
