from state.link_store import HOURS_KEPT, LinkStore


def test_an_entry_expires_unless_it_is_used():
    now = [0.0]
    store = LinkStore(len, clock=lambda: now[0])
    store.put("left", "a")
    store.put("used", "b")
    now[0] = HOURS_KEPT * 3000
    store.put("used", "b")
    now[0] = HOURS_KEPT * 4000
    assert (store.get("left"), store.get("used")) == (None, "b")


def test_the_oldest_entries_make_room():
    store = LinkStore(lambda rows: rows)
    for number in range(100):
        store.put(str(number), 1)
    assert [store.get(str(number)) for number in (0, 99)] == [None, 1]
    store.put("huge", 10**9)
    assert (store.get("99"), store.get("huge")) == (None, 10**9)
