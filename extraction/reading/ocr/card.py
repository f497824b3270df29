"""Whether OCR may use a graphics card. Apart from the runtime, so that it can be said without loading that."""

import os

_SWITCH = "FIELDMARK_OCR_ON_PROCESSOR"


def may_use_card() -> bool:
    return not os.environ.get(_SWITCH)


def keep_to_processor() -> None:
    """For the rest of this process."""
    os.environ[_SWITCH] = "1"
