"""Time zones as Java's date patterns spell them: PDT  GMT+8:00  +0800  Z."""

import math
import re

# Hours ahead of UTC. A name that several zones share means what it does to Java in English.
_NAMED = {
    -10: "HST,Hawaii-Aleutian Standard Time",
    -9: "AKST,Alaska Standard Time",
    -8: "PST,AKDT,Pacific Standard Time,Alaska Daylight Time",
    -7: "MST,PDT,Mountain Standard Time,Pacific Daylight Time",
    -6: "CST,MDT,Central Standard Time,Mountain Daylight Time",
    -5: "EST,CDT,Eastern Standard Time,Central Daylight Time",
    -4: "AST,EDT,Atlantic Standard Time,Eastern Daylight Time",
    -3.5: "NST",
    -3: "ADT,ART,BRT,Atlantic Daylight Time",
    -2.5: "NDT",
    0: "UTC,GMT,WET,Coordinated Universal Time,Greenwich Mean Time",
    1: "CET,BST,WEST,WAT,Central European Standard Time,British Summer Time",
    2: "EET,CEST,IST,CAT,SAST,Eastern European Standard Time,Central European Summer Time",
    3: "EEST,MSK,EAT,Eastern European Summer Time,Moscow Standard Time",
    5: "PKT",
    5.5: "India Standard Time",
    7: "ICT,WIB",
    8: "HKT,SGT,MYT,AWST,China Standard Time,Hong Kong Standard Time,中国标准时间",
    9: "JST,KST,Japan Standard Time,Korean Standard Time",
    9.5: "ACST",
    10: "AEST,Australian Eastern Standard Time",
    10.5: "ACDT",
    11: "AEDT,Australian Eastern Daylight Time",
    12: "NZST,New Zealand Standard Time",
    13: "NZDT,New Zealand Daylight Time",
}
_HOURS = {name.lower(): hours for hours, names in _NAMED.items() for name in names.split(",")}
_HOURS["z"] = 0
_OFFSET = r"(?:gmt)?[+-](?:\d\d:?[0-5]\d|\d:[0-5]\d|\d\d)"

SPELLINGS = "|".join([_OFFSET, *sorted(_HOURS, key=len, reverse=True)])


def minutes_ahead(text: str) -> float:
    """For a text that fits `SPELLINGS`."""
    if not (offset := re.search(r"([+-])(\d\d?):?(\d\d)?$", text)):
        return 60 * _HOURS.get(text.lower(), math.nan)
    minutes = 60 * int(offset[2]) + int(offset[3] or 0)
    return math.nan if minutes >= 24 * 60 else -minutes if offset[1] == "-" else minutes
