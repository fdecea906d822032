from random import Random

import pytest

import postagger
from postagger import TemplateError
from postagger.features.attributes import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES
from postagger.features.compiler import compile_templates
from postagger.features.templates import parse_templates, read_templates

SPELLINGS = {
    "word[0]": ["word[0]", " word [ +0 ] # why\r", "word[０]"],
    'word[-1]=="一" & word[0]': ['word[-1] == "一"&word[0]', "word[-1]=='一' & word[0]", "word[-1]==“一” & word[0]"],
    'word[1] in ["了", "着"]': ['word[1] in ("了"，"着",)', "word[1] in {'了', '着', '了'}"],
    'word[1] not in ["#", "&"]': ['word[1] not  in ["#","&"] # "x"'],
    'length[0]!="2"': ["length[0] != 2", 'length[0] not in ["2"]'],
    r'word[0]=="\"\\"': [r"""word[0]=='"\'"""],
}


def format_canonically(text, attributes=WORD_ATTRIBUTES):
    return [str(template) for template in parse_templates(text, "f", attributes)]


@pytest.mark.parametrize(("written", "name"), [(line, name) for name, lines in SPELLINGS.items() for line in lines])
def test_spellings_of_a_template_have_one_name(written, name):
    assert format_canonically(f"# heading\n\n{written}") == format_canonically(name) == [name]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wrod[0]", "unknown attribute 'wrod'; choose from tag, word,"),
        ("char[0]", "unknown attribute"),
        ("word", "cannot read 'word'"),
        ("word[0] word[1]", "joined by &"),
        ('word[0]="一"', "in the forms"),
        ("word[0]==一", "cannot read"),
        ("word[0] in []", "cannot read"),
        ("word[0] &", "nothing follows"),
        (r'word[0]=="\q"', "inside quotes"),
        ("word[9]", "-8 to 8"),
        ("tag[0]", r"top_tag\[0\]"),
        ("tag[-6]", r"tag\[-5\]"),
        ("word[1] & word[-1]", "repeats the template at .*line 1"),
        ('tag[-1]=="x"', "never 'x'; choose from r, v"),
        ("length[0]==9", "choose from 1, 2"),
        ('suffix1[0]=="主义"', "at most 1 character,"),
        ('word[0]==""', "never ''"),
    ],
)
def test_an_error_names_its_line_and_the_choices(parse_corpus, write_text_file, line, message):
    with pytest.raises(TemplateError, match=rf"input\.txt, line 2: .*{message}"):
        postagger.train(parse_corpus("他/r 来/v"), write_text_file(f"word[-1] & word[1]\n{line}\n"))


@pytest.mark.parametrize("templates", ["defualt", ["word[0]"], "word[0]\n" * 100, "a\0"], ids=lambda value: value[0])
def test_a_missing_template_file_is_refused(templates):
    with pytest.raises(TemplateError, match=r"one of .*default"):
        read_templates(templates, WORD_ATTRIBUTES)


def test_a_file_has_from_one_to_500_templates():
    with pytest.raises(TemplateError, match=r"no template.*word\[0\]"):
        format_canonically("# nothing\n")
    with pytest.raises(TemplateError, match="line 501"):
        format_canonically("\n".join(f"word[0]=={number}" for number in range(501)))


def test_mangled_templates_compile_or_give_an_error(default_tagger, generate_fuzz_text):
    random, lines, compiled = Random(12), [line for lines in SPELLINGS.values() for line in lines], 0
    for _ in range(3000):
        line = random.choice(lines)
        start = random.randint(0, len(line))
        line = line[:start] + generate_fuzz_text(random, random.randrange(2)) + line[start + random.randrange(2) :]
        try:
            templates = parse_templates(line, "f", WORD_ATTRIBUTES)
            compile_templates(templates, WORD_ATTRIBUTES, default_tagger.model.vocabulary, share_shifts=False)
        except TemplateError as error:
            assert str(error).startswith("f")
            continue
        compiled += 1
        assert format_canonically("\n".join(map(str, templates))) == list(map(str, templates))  # as a model stores them
    assert compiled > 500


def test_the_reference_case_gives_nine_in_ten(parse_corpus, write_text_file):
    corpus = parse_corpus(*["一/数词 把/量词"] * 9, "一/数词 把/名词")
    tagger = postagger.train(corpus, write_text_file('word[-1]=="一" & word[0]'), l2=0, tol=1e-4, max_iter=1000)
    assert tagger.analyze("一 把")[1].distribution["量词"] == pytest.approx(0.9, abs=0.002)
    assert list(tagger.analyze("两 把")[1].distribution.values()) == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("test", "yes", "no"),
    [
        ('word[0]=="學習"', "学习", "学生"),
        ('word[0] in ["甲", "乙", "丙"]', "丙", "丁"),
        ('word[0] not in ["甲", "乙", "丙"]', "丁", "乙"),
        ('word[-1]=="<edge>"', "甲", "乙 甲"),
        ('prefix2[0]=="研究"', "研究生", "研讨会"),
        ('suffix3[0]=="委员会"', "村委员会", "村运动会"),
        ("length[0]==3", "研究生", "研究"),
        ('shape[0]=="upper|han"', "T恤", "衬衫"),
        ('reduplication[0]=="AABB"', "高高兴兴", "高兴高兴"),
        ('reduplication[0]=="ABAB"', "研究研究", "一心一意"),
        ('jieba_tag[0]=="ns"', "北京", "学习"),
    ],
)
def test_a_condition_holds_where_it_should(write_text_file, test, yes, no):
    def build_sentence(words, tag):
        return [*((word, "Y") for word in words.split()[:-1]), (words.split()[-1], tag)]

    corpus = [build_sentence(yes, "Y"), build_sentence(no, "N")] * 5
    tagger = postagger.train(corpus, write_text_file(test), no_segmenter=True, max_iter=3)
    probs = [next(tagger.iter_spans(words, pretokenized=True, with_probs=True)).probs[-1] for words in (yes, no)]
    assert probs[0] > 0.7
    assert probs[1] == pytest.approx(0.5)


def test_every_attribute_works_at_the_farthest_offsets(sample_corpus, tmp_path, set_compiled, generate_fuzz_text):
    for name, attributes in (("words", WORD_ATTRIBUTES), ("characters", CHARACTER_ATTRIBUTES)):
        lines = [f"{part}[{offset}]" for part in attributes if part != "tag" for offset in (-8, 0, 8)]
        extra = "tag[-5] & tag[-1]" if name == "words" else 'char[-8]!="的" & type[8]\nchar[1]=="的"\nchar[3]=="的"'
        (tmp_path / name).write_text("\n".join([*lines, extra]), "utf-8")
    trained = postagger.train(
        sample_corpus, tmp_path / "words", segmenter_templates=tmp_path / "characters", max_iter=3
    )
    assert postagger.evaluate(trained, sample_corpus).accuracy > 0.9
    text, results = generate_fuzz_text(Random(13), 300), []
    for is_compiled in (False, True):
        set_compiled(is_compiled)
        results.append(trained.with_settings().analyze(text))
    assert results[0] == results[1]
