"""`pukeko crosstab FILE ROWS COLUMNS`"""

import json
from collections.abc import Sequence

from algorithms.core.messages import _
from algorithms.data.loading import load
from algorithms.filters.history import prepare
from algorithms.filters.options import position
from algorithms.runs.cross_table import cross_table
from algorithms.views.printing import table_text
from workbench.commands.reading_flags import ReadingParser, read_choices

_JSON_FIELDS = "row_labels column_labels left_out chi_squared freedom p_value cramers_v"


def main(arguments: Sequence[str]) -> int:
    parser = ReadingParser("crosstab", _("Count the rows by two attributes, with chi-squared."))
    add = parser.add_argument
    add("file", metavar="FILE")
    add("rows", metavar="ROWS", help=_("the attribute down the side, by name or number"))
    add("columns", metavar="COLUMNS", help=_("the attribute across the top"))
    filtering = _("Filter the data first, as on Preprocess; can be given several times")
    add("--filter", action="append", default=[], help=filtering)
    add("--expected", action="store_true", help=_("print the expected counts too"))
    add("--picture", metavar="OUT", help=_("save the stacked bars as .png, .svg or .pdf"))
    add("--json", action="store_true", help=_("print the figures as JSON"))
    given = parser.parse_intermixed_args(arguments)
    data = prepare(load(given.file, read_choices(given)), given.filter).data
    crossed = cross_table(data, position(data, given.rows), position(data, given.columns))
    if given.picture:
        from workbench.drawing.report.pictures import save_picture

        save_picture(crossed.bars(), given.picture)
    if given.json:
        facts = {name: getattr(crossed, name) for name in _JSON_FIELDS.split()}
        print(json.dumps({"counts": crossed.counts.tolist(), **facts}, ensure_ascii=False))
        return 0
    print(table_text(crossed.table()), *crossed.sentences(), sep="\n")
    if given.expected:
        print("\n" + table_text(crossed.expected_table()))
    return 0
