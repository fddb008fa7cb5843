"""Lovins' stemmer (1968): remove the longest ending that its condition allows, then respell."""

import re

# What the stem must look like at its end, under the paper's letters, and the endings for each.
_CONDITIONS = {
    "A": (
        "..",
        "arizability antialness arisations arizations entialness antaneous antiality arisation "
        "arization ativeness eableness entations entiality entialize entiation ionalness "
        "istically itousness izability izational ableness arizable entation entially eousness "
        "ibleness icalness ionalism ionality ionalize iousness izations lessness ability aically "
        "alities aristic arizing ateness atingly atively ativism encible entally entials entiate "
        "entness fulness ibility icalism icalist icality icalize icianry ination ingness ionally "
        "isation ishness istical iteness iveness ivistic ivities izement oidally ousness aceous "
        "alness ancial ancies ariser arized arizer atable atives efully encies encing ential "
        "entist eously ialist iality ialize ically icance icians icists ifully ionals ioning "
        "ionist iously istics lessly nesses oidism acies acity aical alist ality alize arial "
        "aries arily arize aroid ately ative ators atory ehood eless elily ement enced ences "
        "ental ently fully ially icant ician icide icism icist icity iedly ihood inate iness "
        "ional ioned ished istic ities itous ively ivity oidal oides otide ously able ably aric "
        "ates ator eful eity ence ency eous hood ials ians ible ibly ical iers iful ious ists "
        "less lily ness ogen ward wise yish acy aic ata ate ese ful ial ian ics ied ier ily ist "
        "ity ium ive oid ous ae ia ic is 's s' a e i o",
    ),
    "B": (
        "...",
        "alistically izationally ationally alistic ational acious ancing ations aging alism "
        "anced ances arity ation ingly ages ally ance ancy ants atic ions isms ying age ant ism "
        "as ly y",
    ),
    "C": ("....", "allically enting antic ented ent ish"),
    "D": (".....", "ionate"),
    "E": (
        ".[^e]",
        "eableness ariness elihood izable ature ening edly ened eness enly ely ene ery ed es",
    ),
    "F": ("..[^e]", "ization izers izing ized izer ary ize en"),
    "G": ("..f", "ication action"),
    "H": (".t|ll", "itic"),
    "I": (".[^oe]", "ating idine ated"),
    "J": (".[^ae]", "inism"),
    "K": ("..[li]|u.e", "arly"),
    "L": (".[^uxs]|os", "ides ide"),
    "M": (".[^acem]", "ines ine"),
    "N": ("[^s]..|.s..", "ings ing"),
    "O": (".[li]", "ars"),
    "P": (".[^c]", "ies"),
    "Q": ("..[^ln]", "ion"),
    "R": (".[nr]", "one yl"),
    "S": ("dr|[^t]t", "on"),
    "T": (".s|[^o]t", "or"),
    "U": (".[lmnr]", "um"),
    "V": (".c", "us"),
    "W": (".[^su]", "s"),
    "X": (".[li]|u.e", "ar"),
    "Y": ("in", "early ealy eal ear"),
    "Z": (".[^f]", "eature"),
    "AA": (".[dflt]|ph|th|er|or|es", "ite"),
    "BB": ("...(?<!met)(?<!ryst)", "allic als al"),
    "CC": (".l", "inity"),
}
_ENDINGS = {
    ending: re.compile(f"(?s)(?:{condition})\\Z")
    for condition, endings in _CONDITIONS.values()
    for ending in endings.split()
}
_LONGEST_ENDING = 11
_DOUBLED = re.compile(r"([bdglmnprst])\1\Z")
# As in Weka, every end becomes ens and no ent does, and the paper's ending elity is elily.
_RULES = (
    "iev=ief uct=uc umpt=um rpt=rb urs=ur istr=ister metr=meter olv=olut (?<![aio])ul=l "
    "bex=bic dex=dic pex=pic tex=tic ax=ac ex=ec ix=ic lux=luc uad=uas vad=vas cid=cis "
    "lid=lis erid=eris pand=pans end=ens ond=ons lud=lus rud=rus (?<![pt])her=hes "
    "mit=mis ert=ers (?<!n)et=es yt=ys yz=ys"
)
_RESPELLINGS = [(re.compile(f"{old}\\Z"), new) for old, new in re.findall(r"(\S+)=(\w+)", _RULES)]


def stem(word: str) -> str:
    """In lower case, as in Weka."""
    word = word.lower()
    if len(word) <= 2:
        return word
    for cut in range(max(len(word) - _LONGEST_ENDING, 2), len(word)):
        if (condition := _ENDINGS.get(word[cut:])) and condition.search(word, 0, cut):
            word = word[:cut]
            break
    word = _DOUBLED.sub(r"\1", word)
    for old, new in _RESPELLINGS:
        if old.search(word):
            return old.sub(new, word)
    return word


def iterated_stem(word: str) -> str:
    """Stem until nothing changes."""
    while len(word) > 2 and (shorter := stem(word)) != word:
        word = shorter
    return word
