from mathcore.answer_check import Claim, Convention, Slip, judge


def test_a_convention_is_right_even_where_a_slip_gives_the_same_number():
    table = Convention("A table gives this.", 0.8413)
    verdict = judge(Claim.read("0.8413"), 0.8422, [Slip("Wrong tail.", 0.8413), table])
    assert (verdict.correct, verdict.convention, verdict.slips) == (True, table, ())


def test_slips_that_the_digits_cannot_tell_apart_are_not_named():
    slips = [Slip("One.", 0.4161), Slip("Another.", 0.4164)]
    assert judge(Claim.read("0.416"), 0.608, slips).needs_digits
    assert judge(Claim.read("0.4164"), 0.608, slips).slip == "Another."


def test_a_whole_number_that_is_one_out_is_not_close():
    verdict = judge(Claim.read("1001"), 1002)
    assert (verdict.correct, verdict.close) == (False, False)


def test_the_error_in_a_float_is_not_cut_short():
    assert not judge(Claim.read("0.29"), 0.3).correct
