import pickle
from random import Random

import pytest

import postagger
from postagger import PostaggerError


@pytest.fixture
def tagger():
    return postagger.load()


def segment_words(tagger, text):
    return [word for word, _ in tagger.tag(text)]


@pytest.mark.parametrize("segmenter", ["maxent", "jieba"])
@pytest.mark.parametrize(
    ("entry", "text", "is_match_expected"),
    [
        ("买了一把", "他买了一把锁。", True),
        ("小学", "他在小学教书。", True),
        ("Blue Kite", "我喜欢Blue Kite乐队。", True),
        ("[鞠躬]", "谢谢大家[鞠躬]", True),
        ("𠮷野家", "去𠮷野家吃饭", True),
        ("小学", "他从小学习音乐。", False),
        ("研究生", "科学家正在研究生命的起源。", False),
        ("int", "请打开printer。", False),
        ("Blue Kit", "我喜欢Blue Kite乐队。", False),
        ("12", "增长了12.5%。", False),
        ("👩", "她是👩\u200d🔬", False),
        ("电", "他买了电脑。", False),
    ],
)
def test_an_entry_matches_unless_it_ends_inside_a_word(segmenter, entry, text, is_match_expected):
    tagger = postagger.load(segmenter=segmenter)
    tagger.add_word(entry, "OURS")
    assert ((entry, "OURS") in tagger.tag(text)) == is_match_expected


def test_the_longest_entry_has_priority(tagger):
    for word in ("云杉", "云杉板材", "云杉板", "板材"):
        tagger.add_word(word)
    assert segment_words(tagger, "他买了云杉板材。")[-2] == "云杉板材"


def test_an_entry_belongs_to_one_tagger_and_can_be_undone(execution_mode, default_tagger):
    tagger, text = postagger.load(), "我们明天出发"
    before = tagger.tag(text)
    tagger.add_word("明天出发", "OURS")
    copy = tagger.with_settings()
    assert tagger.tag(text)[-1] == tagger.tag_words(["明天出发"])[0] == ("明天出发", "OURS")
    assert tagger.analyze(text)[-1].distribution == {"OURS": 1}
    assert postagger.tag(text) == default_tagger.tag(text) == before
    tagger.del_word("明天出发")
    assert tagger.tag(text) == before
    assert copy.tag(text)[-1] == ("明天出发", "OURS")


def test_a_deleted_word_is_split_and_so_are_its_deleted_pieces(execution_mode):
    tagger = postagger.load()
    tagger.del_word("社会主义")
    assert segment_words(tagger, "社会主义") == ["社会", "主义"]
    for word in ("社会", "主义", "社", "printer"):
        tagger.del_word(word)
    assert segment_words(tagger, "社会主义 printer") == [*"社会主义", "printer"]


def test_a_tag_of_the_model_is_mapped_and_a_users_own_is_kept():
    tagger = postagger.load(tagset="upos")
    tagger.add_word("云杉板", "n")
    tagger.add_word("松木板", "MAT")
    assert tagger.tag("云杉板松木板") == [("云杉板", "NOUN"), ("松木板", "MAT")]


def test_entries_survive_saving_and_pickling(sample_tagger, tmp_path):
    tagger, text = sample_tagger.with_settings(), "我们买云杉板和Blue Kite\ud800"
    for word, tag in (("云杉板", "材料"), ("Blue Kite", None), ("\ud800", "ODD")):
        tagger.add_word(word, tag)
    tagger.del_word("我们")
    tagger.save(tmp_path / "m")
    assert postagger.load(tmp_path / "m").tag(text) == pickle.loads(pickle.dumps(tagger)).tag(text) == tagger.tag(text)
    assert {"我", "云杉板", "Blue Kite"} <= set(segment_words(tagger, text))


@pytest.mark.parametrize(
    ("word", "tag"), [("", None), (" \u200b", None), ("a\nb", None), (3, None), ("词", 10), ("词", "")]
)
def test_an_invalid_entry_is_rejected(tagger, word, tag):
    with pytest.raises(PostaggerError, match="must be text"):
        tagger.add_word(word, tag)


def test_a_dictionary_that_is_not_a_file_is_rejected(tmp_path):
    with pytest.raises(PostaggerError, match="add_word"):
        postagger.load(user_dict=[("云杉板", "n")])
    with pytest.raises(PostaggerError, match="no such file"):
        postagger.load(user_dict=tmp_path / "absent")


def test_too_many_tags_are_refused(write_text_file):
    with pytest.raises(PostaggerError, match="1,000 tags"):
        postagger.load(user_dict=write_text_file("".join(f"词{index}\tT{index}\n" for index in range(1001))))


def test_a_hundred_thousand_entries_are_all_found(write_text_file):
    random, characters = Random(11), list(map(chr, range(0x4E00, 0x5400)))
    entries = {
        "".join(random.choices(characters, k=random.randint(3, 6))): f"T{index % 1000}" for index in range(100_000)
    }
    tagger = postagger.load(user_dict=write_text_file("".join(f"{word} 5 {tag}\n" for word, tag in entries.items())))
    assert tagger.tag(" ".join(entries)) == list(entries.items())


@pytest.mark.parametrize(
    ("entry", "spelling", "is_match_expected"),
    [
        ("云杉板", "雲杉板", True),
        ("雲杉板", "云杉板", True),
        ("iPhone15", "ｉＰｈｏｎｅ１５", True),
        ("Ｔ３航站樓", "T3航站楼", True),
        ("iPhone15", "iPhone16", False),
        ("iPhone15", "ｉＰｈｏｎｅ１６", False),
        ("WHO", "who", False),
        ("①号板", "②号板", False),
    ],
)
def test_an_entry_matches_another_width_or_script_only(execution_mode, entry, spelling, is_match_expected):
    tagger = postagger.load()
    tagger.add_word(entry, "OURS")
    assert ((spelling, "OURS") in tagger.tag(f"他说{spelling}很好")) == is_match_expected
    assert (tagger.tag_words([spelling]) == [(spelling, "OURS")]) == is_match_expected


@pytest.mark.parametrize("step", [1, -1])
def test_an_exact_match_has_priority_and_entries_are_removed_independently(tagger, step):
    entries = [("云杉门板", "A"), ("雲杉門板", "B"), ("雲杉门板", "C")][::step]
    for word, tag in entries:
        tagger.add_word(word, tag)
    text = " ".join(dict(entries))
    assert tagger.tag(text) == entries
    for word, _ in entries[:2]:
        tagger.del_word(word)
    assert [tag for _, tag in tagger.tag(text)] == [entries[2][1]] * 3
    tagger.del_word(entries[2][0])
    assert tagger.tag(text) == postagger.tag(text)


def test_a_malformed_file_adds_no_entry(tagger, write_text_file):
    with pytest.raises(PostaggerError, match=r"input\.txt, line 2: "):
        tagger.load_user_dict(write_text_file("我们 OURS\n云杉板 10 nz 板材\n"))
    assert tagger.tag("我们") == [("我们", "r")]


@pytest.mark.parametrize("sentence", ["{}", "我们喜欢吃{}。"])
def test_an_untagged_entry_is_not_a_name_by_its_spelling_alone(sentence):
    words = [stem + suffix for stem in ("杨梅", "黄桃", "罗汉", "李子", "林檎") for suffix in "干酥露丝仁"]
    tagger = postagger.load()
    tagger.add_entries(dict.fromkeys(words))
    assert [word for word in words if dict(tagger.tag(sentence.format(word)))[word] == "nr"] == []
