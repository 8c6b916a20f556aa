"""The seal on feed cursors and page tokens."""

import string

from hypothesis import given
from hypothesis import strategies as st

from president_service.handlers.cursors import seal, unseal
from tests.support.fuzzing import TEXT, edited, examples

CONTENTS = st.binary(max_size=40)
PURPOSES = st.text(string.printable, max_size=8)
INSERTIONS = st.text(string.ascii_letters + string.digits + "-_+/= \n", max_size=2) | TEXT


@examples(100)
@given(CONTENTS, PURPOSES, PURPOSES)
def test_a_cursor_opens_only_for_its_own_purpose(content, purpose, other):
    cursor = seal(content, purpose)
    assert unseal(cursor, purpose) == content
    assert unseal(cursor, other) == (content if other == purpose else None)


@examples(400)
@given(CONTENTS, st.data())
def test_a_changed_cursor_is_refused_unless_it_only_gained_space_around_it(content, data):
    cursor = seal(content, "feed")
    changed = data.draw(edited(cursor, INSERTIONS))
    assert unseal(changed, "feed") in ([content, None] if changed.strip() == cursor else [None])
