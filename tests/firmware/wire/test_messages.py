from propd.wire import Reply


def test_only_an_ending_is_an_outcome():
    statuses = ["accepted", "refused", "done", "lapsed", "cancelled", "failed"]
    assert [status for status in statuses if Reply("id", status).is_outcome] == statuses[2:]
