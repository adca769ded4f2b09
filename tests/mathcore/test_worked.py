from mathcore.worked import Notice, Step, answer_of, run


def count_to(limit):
    for number in range(limit):
        yield Step(str(number), "", method="counting")
        yield Notice("Said once.")
    yield Step("end", "", outcome="not-converged")
    return limit


def test_a_long_run_keeps_its_ends_and_says_what_it_left_out():
    worked = run(count_to(99), max_steps=4)
    assert [step.title for step in worked.steps] == ["0", "1", "Steps left out", "98", "end"]
    assert worked.steps[2].values == {"omitted": 96}
    assert (worked.method, worked.outcome) == ("counting", "not-converged")
    assert worked.notices == ("Said once.",)


def test_the_answer_alone_is_the_same_answer():
    assert answer_of(count_to(5)) == run(count_to(5)).answer == 5
