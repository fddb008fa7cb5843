import pytest

from algorithms.data.loading import read_pasted
from algorithms.data.reading import Layout, ReadChoices
from tests.data.cells import cells_of

BASKETS = [["tea", "rice", "eggs"], ["rice"], ["eggs", "tofu", "tea", "rice"], ["tofu", "tea"]]
ITEMS = ["tea", "rice", "eggs", "tofu"]
CELLS = {item: ["t" if item in basket else None for basket in BASKETS] for item in ITEMS}


def lines(mark=",", start="", end=""):
    return "".join(
        f"{start.format(number)}{mark.join(basket)}{end}\n" for number, basket in enumerate(BASKETS)
    )


def pairs(line):
    return "".join(
        line.format(number, item) for number, basket in enumerate(BASKETS) for item in basket
    )


WAYS = {
    **{f"split at {mark!r}": lines(mark) for mark in (",", ", ", ";", "\t", " ", "，", "、")},
    "padded by a spreadsheet": "".join(",".join([*b, "", "", ""][:4]) + "\n" for b in BASKETS),
    "with a header": "item1,item2,item3,item4\n" + lines(),
    "numbered": lines(start="T{},"),
    "numbered before a colon": lines(", ", "T{}: "),
    "numbered before a colon, in braces": lines("，", "{}：{{", "}"),
    "numbered before a colon, with a header": "TID: Items\n" + lines(", ", "T{}: "),
    "numbered before a colon, split by spaces": lines(" ", "{}: "),
    "numbered before a space": lines(", ", "T{} "),
    "numbered before a tab": lines(", ", "T{}\t"),
    "each line in quotes": lines(",", '"', '"'),
    "numbered, with a header": "TID,items\n" + lines(start="T{},"),
    "as a textbook lists them": "TID,List of item_IDs\n" + lines(", ", 'T{},"', '"'),
    "in braces": "交易号\t商品\n" + lines("，", "{}\t{{", "}"),
    "under a title": "March\n\n" + lines(),
    "transaction and item": "order_id,product\n" + pairs("{},{}\n"),
    "item and transaction": "商品,订单号\n" + pairs("{1},{0}\n"),
    "straight under a title": "超市购物篮数据\n" + lines(),
    "under group names": "Food,,Drink\n" + lines(),
    "under group names and a header": "Food,,Drink\nitem1,item2,item3,item4\n" + lines(),
    "above a footnote": lines() + "Source: the till\n",
    "lists split by spaces": "TID,Items\n" + lines(" ", "T{},"),
    "lists before their numbers": "Items,TID\n"
    + "".join(f'"{",".join(basket)}",T{at}\n' for at, basket in enumerate(BASKETS)),
    "items before their numbers": "Items,TID\n"
    + "".join(f"{','.join(basket)},T{at}\n" for at, basket in enumerate(BASKETS)),
}


@pytest.mark.parametrize("way", WAYS)
def test_baskets_become_an_attribute_for_each_item(way):
    reading = read_pasted(WAYS[way])
    assert cells_of(reading.data) == CELLS
    assert reading.doubtful


def test_spellings_of_an_item_are_merged_only_when_asked():
    text = lines().replace("tofu,tea\n", "tofu,Tea\n")
    assert "Tea" in read_pasted(text).data.names
    assert cells_of(read_pasted(text, ReadChoices(merge_spellings=True)).data) == CELLS


def test_a_rare_item_alone_in_the_first_basket_is_no_title():
    assert "table salt" in read_pasted("table salt\n" + lines()).data.names


def test_numbered_items():
    data = read_pasted("1 2 5\n2 4\n2 3\n1 2 4\n1 3\n").data
    assert data.names == ("1", "2", "5", "4", "3")
    assert data.missing_counts == (2, 1, 4, 3, 3)


def test_a_layout_can_be_chosen():
    even = read_pasted("a,b\nb,c\n", ReadChoices(layout=Layout.BASKETS)).data
    assert cells_of(even) == {"a": ["t", None], "b": ["t", "t"], "c": [None, "t"]}
    text = "who,what,price\n7,a,1\n,b,2\n8,a,1\n"
    grouped = read_pasted(text, ReadChoices(layout=Layout.TRANSACTIONS)).data
    assert cells_of(grouped) == {"a": ["t", "t"], "b": ["t", None]}


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\ny,n,y\nn,y\ny,y,n\nn\nn,n,y\n",
        "a,b,c\n1,2,3\n2,3\n3,1,2\n1\n",
        "name,hobby1,hobby2\nAnn,tea,golf\nBo,golf,\nCy,art,tea\nDi,tea,\nEd,art,\n",
        'id,product\n1,"tea, green"\n2,"tea, black"\n',
        "plot,soil,note\nnorth,clay\nsouth,sand,wet\neast,clay\nwest,sand,dry\n",
    ],
)
def test_a_table_with_short_rows_is_still_a_table(text):
    assert read_pasted(text).choices.layout is Layout.TABLE
