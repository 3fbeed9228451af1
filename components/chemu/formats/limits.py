"""The sizes past which input is refused."""

MAX_CHARACTERS = 10_000_000
# A document with its markup: tables in XML are about a tenth text.
MAX_RAW_CHARACTERS = 100_000_000
TOO_MUCH_TEXT = f"longer than the limit of {MAX_CHARACTERS:,} characters a document; split it"
TOO_MUCH_MARKUP = f"larger than the limit of {MAX_RAW_CHARACTERS:,} characters a document, markup included"

MAX_PDF_BYTES = 500_000_000
MAX_PDF_PAGES = 5_000
# Cells span no further than this. A row may still have more cells.
MAX_TABLE_COLUMNS = 100

# The EPO's weekly zip holds a zip for each patent.
MAX_ARCHIVE_DEPTH = 3
# Patents pack to about a tenth. Small archives may have any ratio.
MAX_PACKING_RATIO = 300
FREELY_UNPACKED_BYTES = 50_000_000
