"""A board as SVG, for notebooks."""

from . import _native

CELL = 28
MARGIN = 22


def picture(position: _native.Position) -> str:
    """Draws the stones, with the columns and rows named as moves are."""
    height, width = position.shape
    gravity = position.game.startswith("connect")
    ground, colours = (
        ("#2458b3", ("#fff", "#d8372f", "#f5c518")) if gravity else ("#e3bd7a", ("", "#111", "#fff"))
    )
    xs = [MARGIN + CELL * column + CELL // 2 for column in range(width)]
    ys = [CELL * row + CELL // 2 for row in range(height)]

    parts = [f'<rect x="{MARGIN}" width="{CELL * width}" height="{CELL * height}" rx="4" fill="{ground}"/>']
    if not gravity:
        grid = [f"M{x} {ys[0]}V{ys[-1]}" for x in xs] + [f"M{xs[0]} {y}H{xs[-1]}" for y in ys]
        parts.append(f'<path d="{"".join(grid)}" stroke="#6b5326"/>')
        parts += [f'<text x="{MARGIN // 2}" y="{y + 4}">{height - row}</text>' for row, y in enumerate(ys)]
    for column, x in enumerate(xs):
        name = column if gravity else chr(ord("a") + column)
        parts.append(f'<text x="{x}" y="{CELL * height + 15}">{name}</text>')
    for index, stone in enumerate(position.to_array().flat):
        if colours[stone]:
            x, y = xs[index % width], ys[index // width]
            parts.append(f'<circle cx="{x}" cy="{y}" r="12" fill="{colours[stone]}" stroke="#0006"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{MARGIN + CELL * width}" height="{MARGIN + CELL * height}" '
        'role="img" font-family="sans-serif" font-size="12" text-anchor="middle" fill="#888">'
        f"<title>{position.fen}</title>{''.join(parts)}</svg>"
    )
