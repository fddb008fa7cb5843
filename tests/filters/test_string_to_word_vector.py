import pytest

from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Kind
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme
from tests.filters.making import cells, run, table, with_kind, worked


def _texts(texts, **others):
    data = with_kind(table(text=texts, **others), "text", Kind.STRING)
    return data.with_class(-1) if others else data


PETS = _texts(["the cat, the hat", "The dog ate", "a cat ate"], c=["x", "y", "y"])


def test_weights_are_wekas():
    after = run("StringToWordVector -C -T -I -N 1 -O", PETS)
    assert after.names == ("c", "The", "a", "ate", "cat", "dog", "hat", "the")
    assert after.class_index == 0
    assert after.matrix()[0] == pytest.approx([0, 0, 0, 0.220694, 0, 0.597973, 0.947764], abs=1e-6)


def test_each_class_keeps_its_own_commonest_words():
    assert run("StringToWordVector -W 1", PETS).names == ("c", "the", "ate")


def test_a_word_is_counted_in_the_texts_of_every_class():
    assert "the: 2 × ln(3/2) = 0.8109" in worked("TFIDF -W 1", PETS)


def test_new_texts_use_the_training_words():
    fitted = parse_scheme("StringToWordVector -C").fit(PETS)
    after = fitted.apply(_texts(["bird cat cat", None]))
    assert (cells(after, "cat"), after.matrix().sum()) == ([2, 0], 2)


def test_chinese_is_cut_into_words():
    data = _texts(["我们学习数据，他们喜欢Python！"])
    assert set(run("StringToWordVector", data).names) == {
        "我们",
        "学习",
        "数据",
        "他们",
        "喜欢",
        "Python",
    }
    assert len(run("StringToWordVector -no-segmentation", data).names) == 1


def test_a_word_may_be_the_name_of_an_attribute():
    after = run("StringToWordVector", _texts(["c c_2"], c=["x"]))
    assert after.names == ("c", "c_3", "c_2")


def test_the_explorers_whole_command_line_is_understood():
    line = (
        "weka.filters.unsupervised.attribute.StringToWordVector -R first-last -W 1000 -prune-rate "
        "-1.0 -N 0 -stemmer weka.core.stemmers.NullStemmer -stopwords-handler "
        'weka.core.stopwords.Null -M 1 -tokenizer "weka.core.tokenizers.WordTokenizer -delimiters '
        r'''\" \\r\\n\\t.,;:\\\'\\\"()?!\""'''
    )
    assert run(line, _texts(['rant\tn\'est\n"tr"'])).names == ("est", "n", "rant", "tr")


def test_stems_stop_words_and_pairs(tmp_path):
    data = _texts(["the running runs"])
    assert run("StringToWordVector -stemmer SnowballStemmer", data).names == ("run", "the")
    assert "the" not in run("StringToWordVector -stopwords-handler English", data).names
    (path := tmp_path / "stop.txt").write_text("# common\r\nRUNS\r\n", encoding="utf-8-sig")
    handler = f"WordsFromFile -stopwords '{path.as_posix()}'"
    assert run(f'StringToWordVector -stopwords-handler "{handler}"', data).names == (
        "running",
        "the",
    )
    pairs = run('StringToWordVector -tokenizer "NGramTokenizer -min 2 -max 2"', data)
    assert pairs.names == ("running runs", "the running")
    with pytest.raises(PukekoError, match="SnowballStemmer"):
        run("StringToWordVector -stemmer weka.core.stemmers.PaiceStemmer", data)


def test_text_that_was_read_as_labels_is_one_click_away():
    data = table(c=["x", "y"], review=["very good", "very bad"]).with_class("c")
    with pytest.raises(Refusal) as refusal:
        run("StringToWordVector", data)
    assert cells(run("StringToWordVector", run(refusal.value.fixes[0].command, data)), "very") == [
        1,
        1,
    ]
