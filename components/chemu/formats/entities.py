"""The named characters that patent DTDs define, known here so that no DTD is fetched."""

import html.entities
import re

# ISO 8879's Greek letters, such as &agr; and &Dgr;, which HTML left out.
_GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρςστυφχψω", strict=True))
_CHARACTERS = (
    {name[:-1]: text for name, text in html.entities.html5.items() if name.endswith(";")}
    | {f"{name}gr": letter for name, letter in _GREEK.items()}
    | {f"{name.upper()}gr": letter.upper() for name, letter in _GREEK.items()}
)
_REFERENCE = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&([A-Za-z_][\w.:-]{0,200});", re.DOTALL)
_DEFINITION = re.compile(r"""<!ENTITY\s+([\w.:-]+)\s+["']""")


def with_numeric_references(xml: str) -> str:
    """Replace each entity that the document does not spell out itself. An unknown one becomes the text "&name;"."""
    defined = set(_DEFINITION.findall(xml))

    def replace(match: re.Match[str]) -> str:
        if not match[1] or match[1] in defined:
            return match[0]
        if match[1] not in _CHARACTERS:
            return f"&amp;{match[1]};"
        return "".join(f"&#{ord(character)};" for character in _CHARACTERS[match[1]])

    return _REFERENCE.sub(replace, xml)
