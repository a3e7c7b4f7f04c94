"""The progress bar of studies and trainings."""

import sys

from tqdm import tqdm


def progress_bar(name: str, total: int) -> tqdm:
    return tqdm(
        desc=name,
        total=total,
        disable=total == 0,
        bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}",
        smoothing=0,  # the time left follows from the mean rate, since tasks differ widely
        miniters=1,
        mininterval=0.1 if sys.stderr.isatty() else 30,  # a log file needs few lines
    )
