"""Recognising the rows that an erased person had in files which were away at the time.

Only those rows' marks are known. One by one they could be guessed back into a name, so they are kept mixed together.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from badgelink.assets.store.keys.ledgers import detail_hashes

_NAME_AND_EMAIL = ("given", "surname", "email")


def mixed_marks(marks: pa.Table, salt: str) -> NDArray[np.int64]:
    """A number for each row: of its name and email or, with no email, of all its details."""
    seed = int(salt[:16], 16)
    mixed = np.where(
        marks["email"].to_numpy() != 0, detail_hashes(marks, _NAME_AND_EMAIL, seed), detail_hashes(marks, seed=seed)
    )
    return mixed.view(np.int64)
