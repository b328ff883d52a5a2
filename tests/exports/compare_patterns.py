"""Usage: compare_patterns.py TOILE FOLDER made|corpus

Reads Toile's DXF files with ezdxf, its SVG with Python's XML parser and its PDF with Poppler. With `corpus`, other
programs' patterns go in, and ezdxf says what they hold.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from ezdxf.filemanagement import readfile
from ezdxf.lldxf.encoding import decode_dxf_unicode

TOILE, FOLDER, ORIGIN = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3]
TOLERANCE = 1e-3
INCHES = {"MEN_CLASSIC_TEE.DXF", "clo-box.dxf"}
CENTIMETRES = {"clo2-pattern.dxf"}


class Block(NamedTuple):
    texts: list[str]
    cut_area: float


def run(*words: str | Path) -> str:
    return subprocess.run(words, cwd=FOLDER, check=True, stdout=subprocess.PIPE, text=True).stdout


def pattern(*words: str | Path) -> list[dict[str, Any]]:
    pieces: list[dict[str, Any]] = json.loads(run(TOILE, "pattern", *words, "--json"))["pieces"]
    return pieces


def blocks_in(file: Path, metres: float = 0.001) -> list[Block]:
    """Those with an outline. Its polylines follow one another."""
    blocks = []
    document: Any = readfile(file)
    for block in document.blocks:
        points = [point.vec2 for line in block.query('POLYLINE[layer=="1"]') for point in line.points()]
        points += [point for line in block.query('LWPOLYLINE[layer=="1"]') for point in line.get_points("xy")]
        if points:
            x, y = np.array([tuple(point) for point in points]).T * metres
            texts = [decode_dxf_unicode(text.dxf.text) for text in block.query("TEXT")]
            blocks.append(Block(texts, abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2))
    return blocks


def difference(got: list[float], expected: list[float]) -> float:
    assert len(got) == len(expected) > 0, (len(got), len(expected))
    worst = float(np.abs(np.divide(got, expected) - 1).max())
    assert worst < TOLERANCE, worst
    return worst


def round_trip(source: Path) -> list[dict[str, Any]]:
    pieces = pattern(source, "-o", "out.dxf", "-o", "out.svg")
    audit = readfile(FOLDER / "out.dxf").audit()
    assert not audit.errors and not audit.fixes, source
    worst = difference([block.cut_area for block in blocks_in(FOLDER / "out.dxf")], [p["cut_area"] for p in pieces])
    for written in ("out.dxf", "out.svg"):
        again = {(piece["name"], piece["size"]): piece for piece in pattern(written)}
        assert len(again) == len(pieces), (source, written)
        for field in ("area", "cut_area", "perimeter", "copies"):
            got = [again[piece["name"], piece["size"]][field] for piece in pieces]
            worst = max(worst, difference(got, [piece[field] for piece in pieces]))
    print(f"{source.name}: {len(pieces)} pieces, {worst:.4%} at worst")
    return pieces


def square_on(pdf: str) -> tuple[float, float]:
    """Between the middles of the two long lines each way in the first page's upper left corner, at 0.05 mm."""
    side = 2600
    run(
        "pdftoppm",
        "-gray",
        "-r",
        "508",
        "-f",
        "1",
        "-l",
        "1",
        "-W",
        str(side),
        "-H",
        str(side),
        "-singlefile",
        pdf,
        "a",
    )
    grey = np.frombuffer((FOLDER / "a.pgm").read_bytes()[-side * side :], np.uint8).reshape(side, side)
    sides = []
    for axis in (0, 1):
        dark = (grey < 60).sum(axis)
        lines = np.flatnonzero((dark > 1980) & (dark < 2200))
        first, last = lines[lines < lines[0] + 10], lines[lines > lines[0] + 1000]
        sides.append(0.05 * float(last[last < last[0] + 10].mean() - first.mean()))
    return sides[0], sides[1]


def check_made() -> None:
    for garment in ("tshirt", "shirt", "trousers", "skirt", "dress", "jacket"):
        (FOLDER / "make.json").write_text(json.dumps([{"op": "add_garment", "garment": garment, "body": 0}]))
        run(TOILE, "run", "make.json", "-o", f"{garment}.toile")
        round_trip(FOLDER / f"{garment}.toile")

    for paper, size in (("whole", ""), ("a0", "(A0)"), ("a4", "(A4)"), ("letter", "(letter)")):
        pattern("tshirt.toile", "--paper", paper, "-o", "out.pdf")
        assert size in run("pdfinfo", "out.pdf"), paper
        sides = square_on("out.pdf")
        print(f"the square on {paper}: {sides[0]:.2f} by {sides[1]:.2f} mm")
        assert np.allclose(sides, 100, atol=0.1), (paper, sides)

    name = 'Ärmel </text>&amp; "спинка" (\\U+0041) %%d ^J\n0\nEOF\x07 =1+1'
    shown = name.replace("\n", " ").replace("\x07", " ")
    edges = [{"endpoints": [i, (i + 1) % 4]} for i in range(4)]
    corners = [[0, 0], [80, 0], [80, 30], [0, 30]]
    panel = {"translation": [0, 0, 0], "rotation": [0, 0, 0], "vertices": corners, "edges": edges}
    (FOLDER / "named.json").write_text(json.dumps({"pattern": {"panels": {name: panel}}}))
    pattern("named.json", "-o", "out.dxf", "-o", "out.svg", "-o", "out.pdf")
    assert f"Piece Name: {shown}" in blocks_in(FOLDER / "out.dxf")[0].texts
    assert shown in [text.text for text in ElementTree.parse(FOLDER / "out.svg").findall(".//{*}text")]
    assert " ".join(shown.split()) in run("pdftotext", "out.pdf", "-")
    assert [piece["name"] for file in ("out.dxf", "out.svg") for piece in pattern(file)] == [shown, shown]


def check_corpus(folder: Path) -> None:
    sources = sorted(folder.iterdir())
    assert sources
    for source in sources:
        pieces = round_trip(source)
        if source.suffix.lower() == ".dxf":
            metres = 0.0254 if source.name in INCHES else 0.01 if source.name in CENTIMETRES else 0.001
            difference([p["cut_area"] for p in pieces], [block.cut_area for block in blocks_in(source, metres)])


if ORIGIN == "corpus" and "TOILE_CORPUS" not in os.environ:
    sys.exit(77)
shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir(parents=True)
if ORIGIN == "corpus":
    check_corpus(Path(os.environ["TOILE_CORPUS"]).resolve() / "patterns")
else:
    check_made()
