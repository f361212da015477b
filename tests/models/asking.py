"""The one place where the tests of crashes and caches know what a request looks like."""

from hushtable_models.requests import Prompt, Request


def request(changing="", fixed="abcabcabd" * 5):
    return Request(Prompt((fixed,), "", (changing,)), max_tokens=6)
