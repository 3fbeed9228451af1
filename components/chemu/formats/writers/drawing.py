"""Molecules drawn by RDKit, as small SVG images for a page."""

import re
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from rdkit import rdBase
from rdkit.Chem.Draw import rdMolDraw2D

from chemu.chemistry.structure import parse_smiles

# Layout time grows faster than the square of the size, and such a picture cannot be read anyway.
MAX_ATOMS = 250
_BOND_PIXELS = 17
# Said once on the root, or not at all, these make the image a third of the size.
_REPEATED = re.compile(
    r"<\?xml.*?>|<!--.*?-->| class='[^']*'|xmlns:\w+='[^']*'|fill-rule:evenodd;|(?:stroke|fill)-opacity:1;?"
    r"|stroke-linecap:butt;|stroke-linejoin:miter;|font-(?:style|weight):normal;|text-anchor:start;"
    r"|font-family:sans-serif;|stroke-width:1\.3px;"
)
_ON_ROOT = "<svg stroke-width='1.3' font-family='Arial,Helvetica,sans-serif'"


class Drawing(NamedTuple):
    url: str
    width: int
    height: int


@lru_cache(maxsize=512)
def draw(smiles: str) -> Drawing | None:
    """All at one bond length. CXSMILES shows its stereo groups. None for a molecule too large to draw."""
    molecule = parse_smiles(smiles)
    if molecule is None or molecule.GetNumAtoms() > MAX_ATOMS:
        return None
    drawer = rdMolDraw2D.MolDraw2DSVG(-1, -1, -1, -1, True)
    options: Any = drawer.drawOptions()
    options.clearBackground = False
    options.scalingFactor = _BOND_PIXELS
    options.bondLineWidth = 1.3
    options.fixedFontSize = 13
    options.addStereoAnnotation = bool(molecule.GetStereoGroups())
    # The default yellow and light blue are hard to see on white.
    options.updateAtomPalette(
        {7: (0.1, 0.25, 0.8), 8: (0.8, 0.1, 0.1), 9: (0, 0.5, 0.5), 16: (0.65, 0.5, 0), 17: (0, 0.55, 0.1)}
    )
    with rdBase.BlockLogs():
        rdMolDraw2D.PrepareAndDrawMolecule(drawer, molecule)
    drawer.FinishDrawing()
    svg = " ".join(_REPEATED.sub("", drawer.GetDrawingText()).split()).replace("<svg", _ON_ROOT, 1)
    return Drawing("data:image/svg+xml," + quote(svg, safe=" '=/:;,.()"), drawer.Width(), drawer.Height())
