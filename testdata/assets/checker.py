"""Compares output with the answers by tokens, ignoring case and white space."""


def check(process_output: bytes, judge_output: bytes, **_: object) -> bool:
    return process_output.lower().split() == judge_output.lower().split()
