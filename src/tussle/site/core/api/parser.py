"""Reads a request's JSON, with exact decimals."""

import json
from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser

from tussle.errors import InputError, KeyPath
from tussle.site.core.api.errors import UnreadableError
from tussle.text.documents import parse_limits


def _parse(text: str) -> object:
    try:
        return parse_limits.JSON.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UnreadableError(f"The body is not JSON: {error.msg.removesuffix(' at')} at {place}.") from None
    except RecursionError:
        raise parse_limits.too_deep(text) from None
    except ValueError:
        raise parse_limits.too_many_digits(text) from None


def _refuse_nul(value: object, path: KeyPath = ()) -> None:
    if isinstance(value, str) and "\0" in value:
        raise InputError("This holds a NUL character.", "Remove it.", path)
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _refuse_nul(key, path)
            _refuse_nul(item, (*path, key))


class ExactParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        try:
            text = request.body.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise UnreadableError("The body is not UTF-8.") from None
        data = _parse(text) if text.strip() else {}
        if not isinstance(data, dict):
            raise InputError("The body is not a JSON object.", 'Write keys and values in braces: {"key": 1}.')
        parse_limits.check_values(data)
        if "\\u0000" in text:
            _refuse_nul(data)
        return data
