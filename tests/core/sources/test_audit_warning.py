from polar_core.sources.audit import loss_warning


def test_records_that_were_never_wanted_are_no_loss():
    unwanted = dict.fromkeys(["other_community", "duplicate", "out_of_range", "thread_start"], 999)
    assert loss_warning(unwanted | {"paired": 10, "deleted": 10}) is None
    assert loss_warning({}) is None


def test_the_warning_gives_the_remedy_for_the_largest_loss():
    warning = loss_warning({"paired": 10, "deleted": 4, "no_stance": 7})
    assert warning.startswith("11 of 21 replies (52%)")
    assert 'stance.source = "model"' in warning


def test_a_study_with_no_reply_at_all_is_warned_about():
    assert "columns.parent_id" in loss_warning({"thread_start": 500})


def test_a_few_conflicting_ids_are_enough_for_a_warning():
    assert "its own community" in loss_warning({"paired": 100, "conflicting_id": 2})
    assert loss_warning({"paired": 1000, "conflicting_id": 2}) is None
