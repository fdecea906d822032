import csv
import io
import re
from importlib.util import find_spec
from pathlib import Path
from random import Random

import pytest

from postagger import PostaggerError
from postagger.dictionary.jieba_format import parse_jieba_entries
from postagger.dictionary.user_dictionary import BLOCKED_TAG, parse_entries, read_entries

INPUTS = Path(__file__).parents[1] / "inputs"
LINES = {
    ("云杉板", None): [
        "云杉板",
        "  云杉板\t",
        "云杉板 10",
        "云杉板\t10",
        "云杉板,10",
        "云杉板,,",
        "\ufeff云杉板",
        "云杉板 -1",
        "云杉板,0",
        "云杉板\t0",
    ],
    ("云杉板", "nz"): [
        *["云杉板 10 nz", "云杉板 nz", "云杉板 nz 10", "云杉板 nz 10 n 5", "云杉板\u300010\u3000nz", "云杉板/nz"],
        *["云杉板\t10\tnz", "云杉板\t\tnz", "云杉板\tnz\t10", "云杉板 1e5 nz", "云杉板 1,000 nz", "云杉板 １０ nz"],
        *[
            "云杉板,10,nz",
            "云杉板，10，nz",
            "云杉板, 10, nz",
            "云杉板;10;nz",
            "云杉板|10|nz",
            "云杉板,nz",
            "云杉板:nz",
            "云杉板,,nz",
        ],
        *['"云杉板","10","nz"', '"云杉板"\t"10"\t"nz"', "云杉板 10 nz # 板材, 2031", "云杉板 0.5 nz\r"],
    ],
    ("云杉板", "MAT"): ["云杉板 MAT", "云杉板 10 MAT", "云杉板,MAT"],
    ("云杉板", "材料"): ["云杉板 10 材料", "云杉板\t材料", "云杉板,10,材料"],
    ("云杉板", BLOCKED_TAG): ["云杉板 0", "云杉板 0 nz"],
    ("词", "名词"): ["词 名词", "词,名词"],
    ("New York", None): ["New York", "New York 10", "New\xa0York"],
    ("New York", "GPE"): ["New York GPE", "New York\tGPE"],
    ("Blue Kite", "nz"): ["Blue Kite nz", "Blue Kite 10 nz", "Blue Kite nz 10", "Blue Kite,10,nz", "Blue Kite,nz"],
    ("Blue Kite", "BAND"): ["Blue Kite BAND"],
    ("iPhone 15", "nz"): ["iPhone 15 10 nz", "iPhone 15\tnz", "iPhone 15,10,nz"],
    ("iPhone 15 Pro", None): ["iPhone 15 Pro", "iPhone 15 Pro 10"],
    ("华为 Mate 60", "nz"): ["华为 Mate 60 10 nz"],
    ("哈利 波特", None): ["哈利 波特 10"],
    ("一不做，二不休", "i"): ["一不做，二不休 i", "一不做，二不休 3 i", "一不做，二不休,3,i"],
    ("a,b", "nz"): ['"a,b",10,nz', "a,b 10 nz"],
    ("C#", "nz"): ["C# nz", "C# 3 nz"],
    ("#", "w"): ["#\tw"],
}
WORD_ONLY_LINES = [
    "Apple TV",
    "1,000",
    "hello,world",
    "一不做，二不休",
    "#话题#",
    "公里/h",
    ",",
    "词",
]


@pytest.mark.parametrize(("line", "entry"), [(line, entry) for entry, lines in LINES.items() for line in lines])
def test_line_syntaxes(line, entry):
    assert list(parse_entries(line, "f").items()) == [entry]


@pytest.mark.parametrize("line", WORD_ONLY_LINES)
def test_a_line_may_be_all_word(line):
    assert parse_entries(line, "f") == {line: None}


@pytest.mark.parametrize(
    "line", ["", " \t", "# my words 1 n", "## 产品", "// x", ",,", "word,freq,tag", "词语\t词频\t词性"]
)
def test_comments_headings_and_empty_rows_are_skipped(line):
    assert parse_entries(line, "f") == {}


@pytest.mark.parametrize(
    ("table", "tag"),
    [
        ("freq,word,tag\n10,云杉板,MAT", "MAT"),
        (",word,flag\n0,云杉板,nz\n,,", "nz"),
        ("\n序号;词语\n0;云杉板\n", None),
        ("词性\t词语\r\nnz\t云杉板\r\n", "nz"),
        ('"Word","Tag","note"\n"云杉板","nz","light,\nand cheap"', "nz"),
        ("count,term\n0,云杉板", None),
        ("产品词典,\n,\n名称,类别\n云杉板,材料", "材料"),
        ("word,english\n云杉板,spruce", None),
        ("word freq tag\n云杉板 10 MAT", "MAT"),
        ("sep=^\n云杉板^10^MAT", "MAT"),
        ("1,云杉板,nz", "nz"),
        ("5\t云杉板", None),
        ("```csv\n云杉板,1 200,nz\n```", "nz"),
        ("word,freq,tag\n云杉板,#DIV/0!,nz", "nz"),
        ("云杉板\t10\t3\tnz\t板材", "nz"),
        ("云杉板,木材,MAT", "MAT"),
        ("云杉板\tyun shan ban\t10", None),
        ("'yun'shan'ban 云杉板", None),
        ("云杉板 yún shān bǎn 10 nz", "nz"),
    ],
)
def test_column_roles_come_from_the_header_or_the_content(table, tag):
    assert parse_entries(table, "f") == {"云杉板": tag}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("dict_title.csv", {"云杉板": "MAT"}),
        ("dict_na.csv", {"云杉板": "MAT", "蓝鲸云盘": "nz"}),
        ("dict_pinyin_column_utf16.txt", {"云纹砖": None, "防尘滤网": None}),
        ("dict_list_of_tags.txt", {"桌子": None, "建议": None, "明天": None}),
        ("dict_damaged_frequency.txt", {"香蕉": None, "樱桃": None, "杭州": None}),
        ("dict_zero_frequency.txt", {"海鸥": None, "金氏螺": None, "灰斑林鸮": None}),
        ("dict_nul_at_end.txt", {"紫藤椅": None, "竹凉席": None}),
        ("dict_enumeration_mark.txt", {"管道工": None, "其他维修人员（水、电、气）": None}),
    ],
)
def test_layouts_of_published_dictionaries(name, expected):
    assert read_entries(INPUTS / name) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("云杉板 10 MAT\niPhone 15\tnz\nNew York", {"云杉板": "MAT", "iPhone 15": "nz", "New York": None}),
        (
            "云杉板\t10\tMAT\n松木板\tMAT\n桦木板\tMAT\n区块链\t5",
            {"云杉板": "MAT", "松木板": "MAT", "桦木板": "MAT", "区块链": None},
        ),
        (
            "云杉板,10,MAT\n松木板,5\n桦木板,材料\n区块链",
            {"云杉板": "MAT", "松木板": None, "桦木板": "材料", "区块链": None},
        ),
        ("云杉板 MAT 10\n松木板 MAT 5\n区块链 TECH 5", {"云杉板": "MAT", "松木板": "MAT", "区块链": "TECH"}),
        ("云杉板 4.5\n松木板 11.25\n区块链 4.0", dict.fromkeys(["云杉板", "松木板", "区块链"])),
        ("一不做,二不休\n云杉板\n区块链 nz", {"一不做,二不休": None, "云杉板": None, "区块链": "nz"}),
        ("金、银、铜饰品制作工\n焊接工 nz", {"金、银、铜饰品制作工": None, "焊接工": "nz"}),
        ("12306|4875|MAT", {"12306": "MAT"}),
        ("12306\t网站\n58\t网站", {"12306": "网站", "58": "网站"}),
        ("阿 a1\n卡拉OK ka3 la1 OK\n女人 nu:3 ren2 n", {"阿": None, "卡拉OK": None, "女人": "n"}),
        ("王五,person\n北京,location", {"王五": "person", "北京": "location"}),
        ("青花碗\n蓝纹瓷 nz\n\0", {"青花碗": None, "蓝纹瓷": "nz"}),
        ("椅子\t800\t\n经济\t9400\tN,ADJ,", {"椅子": None, "经济": None}),
    ],
)
def test_the_layout_is_decided_for_the_whole_file(text, expected):
    assert parse_entries(text, "f") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tag,word,freq\nnz,云杉板,many", "holds numbers"),
        ("云杉板,n\n一不做,二不休,i\n松木板,n", "could be the tag"),
        ("\n北京, 上海, 广州", "a list"),
        ("\n云杉板 松木板 桦木板 蓝鲸", "a list"),
        ("\n他/r 来/v", "does not fit"),
        ("\n" + "云、" * 50_000 + " x", "1,000 characters"),
        ("freq,tag\n10,nz", "which column"),
        ("word,tag\n云杉板\t10,nz", "control character"),
        ("word,tag\n,nz", "is empty"),
        ("word,tag\n一不做,二不休,i", "3 cells under 2"),
        ('word,tag,note\n云杉板,nz,"light\n松木板,nz,', "broken quoting"),
        ("松木板\t5\tnz\n云杉板\tmany\tnz\n区块链\t5\tnz", "holds numbers"),
        ("\nA01\t云杉板\nA02\t松木板\nA03\t区块链", "which column"),
        ('\n["云杉板"]', "does not fit"),
        ("松木板 5 nz\n云杉板,10,nz\n区块链 5 nz", "does not fit"),
        ("\n1. 云杉板", "does not fit"),
        ("\n5 云杉板\n3 松木板", "start with a number"),
        ("\n云杉板 材料\n松木板 材料\n区块链 技术", "cannot tell"),
        ("\n苹果,香蕉,梨", "a list"),
        ("\n苹果、香蕉、梨", "a list"),
        ("\n云杉板 10 nz 板材", "too many fields"),
        ("\nBlue Kite 10 nz band", "too many fields"),
        ("\n云杉板 10 nz\0\n区块链", "invisible"),
        ("\n" + "云" * 1001, "1,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_line_that_does_not_fit_is_rejected_with_its_number(text, message):
    with pytest.raises(PostaggerError, match=f"f, line 2: .*{message}"):
        parse_entries(text, "f")


@pytest.mark.parametrize(
    ("template", "is_tag_column"), [("第{}种板材", False), ("yunshan{}", False), ("x{}", True), ("T{}", True)]
)
def test_an_unnamed_column_of_unique_glosses_or_pinyin_is_not_the_tag(template, is_tag_column):
    values = {f"云杉板{index}": template.format(initial + "a") for index, initial in enumerate("bpmfdtnlgkhz")}
    text = "".join(f"{word}\t{value}\n" for word, value in values.items())
    assert parse_entries(text, "f") == (values if is_tag_column else dict.fromkeys(values))


def format_table(rows, delimiter, header=None, order=(0, 1, 2), title="", quoting=csv.QUOTE_MINIMAL):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    writer.writerows([row[index] for index in order] for row in [header] * bool(header) + rows)
    return title + file.getvalue()


LAYOUTS = {
    "jieba": lambda rows: "".join(" ".join(filter(None, row)) + "\n" for row in rows),
    "tabs, empty cells omitted": lambda rows: "".join("\t".join(filter(None, row)) + "\n" for row in rows),
    **{f"columns {mark!r}": lambda rows, mark=mark: format_table(rows, mark) for mark in "\t,;|"},
    **{f"quoted {mark!r}": lambda rows, mark=mark: format_table(rows, mark, quoting=csv.QUOTE_ALL) for mark in "\t,"},
    "HanLP columns": lambda rows: format_table(rows, "\t", order=(0, 2, 1)),
    "header": lambda rows: format_table(rows, ";", ("word", "freq", "tag"), (1, 2, 0)),
    "title and header": lambda rows: format_table(rows, ",", ("词语", "词频", "词性"), (2, 0, 1), "产品词典\n\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_table_reads_back_equal_in_each_layout(layout):
    random = Random(layout)
    special_words = [
        "Blue Kite",
        "iPhone 15",
        "C#",
        "[鞠躬]",
        "一不做，二不休",
        "a,b",
        '5"屏',
        "哈利 波特",
        "词",
        "𠮷野家",
    ]
    for _ in range(200):
        words = {
            random.choice(special_words) if random.random() < 0.2 else "".join(random.choices("云杉板蓝鲸区块链", k=3))
            for _ in range(random.choice([1, 2, 5, 40]))
        }
        rows = []
        for word in sorted(words, key=lambda word: Random(word).random()):
            frequency, tag = (
                random.choice(["", "1", "10", "4875"]),
                random.choice(["", "n", "nz", "MAT", "名词", "材料"]),
            )
            is_ambiguous = not re.fullmatch("[一-鿿]+", word) or tag == "材料"
            if is_ambiguous and layout.startswith(("jieba", "tabs")):  # there, a frequency marks the end of the word
                frequency = "7"
            rows.append((word, frequency, tag))
        text = LAYOUTS[layout](rows)
        assert parse_entries(text, "f") == {word: tag or None for word, _, tag in rows}, text


JIEBA_LINES = [
    "iPhone brand",
    "工业 4.0",
    "北京 大学",
    "Kung fu",
    "Adobe PDF",
    "云杉板 0",
    "凱特琳 3 nz",
    "Edu Trust认证 2000",
]


def apply_jieba_rule(line):
    word, frequency, tag = re.match("^(.+?)( [0-9]+)?( [a-z]+)?$", line).groups()
    return word.strip(), BLOCKED_TAG if frequency and not int(frequency) else tag and tag.strip()


@pytest.mark.parametrize("line", JIEBA_LINES)
def test_undocumented_forms_follow_jiebas_rule(line):
    assert parse_entries(line, "f") == dict([apply_jieba_rule(line)])


def test_the_jieba_parser_always_follows_jiebas_rule():
    random, fragments = Random(3), ["乙肝", "DNA", "nz", "0", "00", "15", "4.0", " ", " ", " ", "\t", ",", "#", "１"]
    random_lines = ["".join(random.choices(fragments, k=random.randint(1, 6))) for _ in range(2000)]
    lines = [*JIEBA_LINES, "乙肝 DNA", "# a 1 n", *random_lines]
    expected = dict(apply_jieba_rule(line.strip()) for line in lines if line.strip())
    assert parse_jieba_entries(["\ufeff" + lines[0], *lines[1:]], "f") == expected


def test_jiebas_own_dictionary_is_read_as_jieba_reads_it():
    text = Path(find_spec("jieba").origin).with_name("dict.txt").read_text("utf-8")
    fields = text.split()
    assert parse_entries(text, "f") == dict(zip(fields[::3], fields[2::3], strict=True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_encoding_is_detected(write_text_file, encoding):
    path = write_text_file("云杉板 10 MAT\r\n自然语言处理 10 nz\r\n", encoding)
    assert read_entries(path) == {"云杉板": "MAT", "自然语言处理": "nz"}


def test_fuzzed_lines_give_entries_or_an_error(generate_fuzz_text):
    random, lines, outcomes = Random(10), [line for lines in LINES.values() for line in lines], set()
    for _ in range(1500):
        line = random.choice(lines)
        start = random.randint(0, len(line))
        line = line[:start] + generate_fuzz_text(random, random.randrange(3)) + line[start + random.randrange(6) :]
        try:
            entries = parse_entries(line, "f")
        except PostaggerError as error:
            outcomes.add(str(error)[:7])
            continue
        outcomes.add("read")
        for word, tag in entries.items():
            assert word == word.strip() != ""
            assert not tag or tag.split() == [tag]
    assert outcomes == {"read", "f, line"}
