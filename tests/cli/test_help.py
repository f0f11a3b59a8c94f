import pytest


@pytest.mark.parametrize("command", [[], ["plan"], ["course", "grade"]])
def test_a_flag_is_shown_without_a_value(cli, command):
    ran = cli(*command, "--help")
    assert (ran.status, "--help" in ran.out, "bool" in ran.out.lower()) == (0, True, False)
