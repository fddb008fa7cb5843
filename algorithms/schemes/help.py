"""An option in words, for `-h`, the form and the reference."""

from algorithms.core.messages import _
from algorithms.core.stored import Choice
from algorithms.schemes.command_line import value_text
from algorithms.schemes.options import Role, Setting
from algorithms.schemes.scheme import Scheme

_PLACEHOLDERS = {Role.ATTRIBUTES: "RANGE", Role.ATTRIBUTE: "POSITION", Role.FILE: "FILE"}


def describe(setting: Setting) -> tuple[str, str]:
    """Return how the option is written, and what it does."""
    option = setting.option
    sentences = [_(option.help).rstrip(".。") + _(".")]
    if setting.kind is bool:
        if setting.default:
            sentences.append(_("On by default; the flag turns it off."))
        return option.flag, " ".join(sentences)
    if issubclass(setting.kind, Choice):
        choices = (
            choice.value if choice.value == choice.label else f"{choice.value} = {_(choice.label)}"
            for choice in setting.kind
        )
        sentences.append(_("One of: {choices}.", choices="; ".join(choices)))
    if setting.repeated:
        sentences.append(_("Can be given several times."))
    elif setting.default not in (None, ""):
        sentences.append(_("Default: {value}.", value=value_text(setting.default, brief=True)))
    return f"{option.flag} {_placeholder(setting)}", " ".join(sentences)


def _placeholder(setting: Setting) -> str:
    if issubclass(setting.kind, Scheme):
        return "SCHEME -- OPTIONS" if setting.option.trailing else '"SCHEME OPTIONS"'
    if issubclass(setting.kind, Choice):
        return "CHOICE"
    if setting.kind in (int, float):
        return "NUMBER"
    return _PLACEHOLDERS.get(setting.option.role, "TEXT")
