from mathcore.answer_check import Claim, Convention, Slip, judge


def test_a_convention_is_right_even_where_a_slip_gives_the_same_number():
    table = Convention("A table gives this.", 0.8413)
    verdict = judge(Claim.read("0.8413"), 0.8422, [Slip("Wrong tail.", 0.8413), table])
    assert (verdict.correct, verdict.convention, verdict.slips) == (True, table, ())
