"""Draws speed-ups as a bar chart in SVG."""

from html import escape

ROW, LABELS, BARS, MARGIN = 24, 340, 400, 56
STYLE = """text { font: 13px sans-serif; fill: #24292f } line { stroke: #24292f; stroke-dasharray: 3 }
rect { fill: #2f81f7 }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } line { stroke: #e6edf3 } }"""


def draw(speedups: dict[str, float]) -> str:
    unit = BARS / max(1, *speedups.values())
    width, height = LABELS + BARS + MARGIN, ROW * (len(speedups) + 1) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img">',
        "<title>Acuity's speed as a multiple of libvmaf's</title>",
        f"<style>{STYLE}</style>",
    ]
    for row, (label, speedup) in enumerate(speedups.items(), start=1):
        top, length = row * ROW, round(speedup * unit)
        parts += [
            f'<text x="{LABELS - 8}" y="{top + 14}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{LABELS}" y="{top}" width="{length}" height="{ROW - 6}"/>',
            f'<text x="{LABELS + length + 6}" y="{top + 14}">{speedup:.1f}×</text>',
        ]
    peer = round(LABELS + unit)
    parts += [
        f'<line x1="{peer}" x2="{peer}" y1="{ROW - 4}" y2="{height - 8}"/>',
        f'<text x="{peer}" y="14" text-anchor="middle">libvmaf</text>',
        "</svg>\n",
    ]
    return "\n".join(parts)
