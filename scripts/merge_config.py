"""Prints the base config with variants merged in, for `spacy train`: python scripts/merge_config.py crf line"""

import sys
from pathlib import Path

from chemu.training.fine_tuning import merged_config

if __name__ == "__main__":
    print(merged_config(Path("configs"), sys.argv[1:]).to_str())
