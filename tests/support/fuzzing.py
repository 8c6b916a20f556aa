"""What the fuzz tests share. They are seeded; `FUZZ_SCALE=50` runs fifty times the examples, from a random seed."""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from president_service.errors import ApiError

SCALE = int(os.environ.get("FUZZ_SCALE", 1))
# Hypothesis leaves out lone surrogates unless asked for them.
TEXT = st.text(max_size=8) | st.text(st.characters(exclude_categories=()) | st.just("\ud800"), max_size=3)


def examples(count):
    return settings(
        max_examples=count * SCALE,
        derandomize=SCALE == 1,
        database=None,
        deadline=None,
        suppress_health_check=HealthCheck,
    )


def unless_refused(reason, action, *arguments):
    """None after a refusal, which must have this reason and be fit to send."""
    try:
        return action(*arguments)
    except ApiError as error:
        refusal = error
    assert refusal.reason == reason
    assert 0 < len(refusal.status().SerializeToString()) < 2000
    return None


@st.composite
def edited(draw, original, insertions):
    """`original` with one stretch replaced, which may be empty."""
    start = draw(st.integers(0, len(original)))
    end = start + draw(st.integers(0, 2) | st.integers(0, len(original)))
    return original[:start] + draw(insertions) + original[end:]
