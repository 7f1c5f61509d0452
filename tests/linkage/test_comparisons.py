from badgelink.assets.linkage.comparisons.comparison import Groundwork, verdicts_on


def test_a_judge_runs_once_and_after_those_that_it_needs():
    calls = []
    base = Groundwork("base", lambda pairs: calls.append(pairs) or 2)
    double = Groundwork("double", lambda _, found: 2 * found, needs=(base,))
    total = Groundwork("total", lambda _, a, b: a + b, needs=(double, base))
    verdict = verdicts_on("pairs")
    assert (verdict(total), verdict(base), calls) == (6, 2, ["pairs"])
