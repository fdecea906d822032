"""Training from a base model, without its corpus."""

from pathlib import Path

import pytest

import postagger

NEW = ["他/r 买/v 了/u 云杉板/MAT 。/w", "云杉板/MAT 很/d 好/a 。/w", "我们/r 用/v 云杉板/MAT 做/v 门/n 。/w"]
NEWER = ["他/r 会/v 摸鱼/SLANG 。/w", "我们/r 不/d 摸鱼/SLANG 。/w", "别/d 摸鱼/SLANG 了/y 。/w"]


def accuracy(tagger, corpus):
    return postagger.evaluate(tagger, corpus).accuracy


@pytest.fixture(scope="module")
def adapted(parse_corpus):
    return postagger.train(parse_corpus(*NEW), base="default")


def test_a_new_word_and_tag_are_learnt_from_a_few_sentences(adapted):
    assert ("云杉板", "MAT") in adapted.tag("工人搬来了云杉板。")


def test_old_knowledge_is_kept(adapted, default_tagger, sample_corpus):
    before, after = (postagger.evaluate(tagger, sample_corpus) for tagger in (default_tagger, adapted))
    assert after.joint_f1 > before.joint_f1 - 0.01
    assert ("王小明", "nr") in adapted.tag("记者王小明来了。")
    assert adapted.card["adapted_from"]["terms"] == default_tagger.card["terms"]


def test_a_new_tag_does_not_spread_to_other_words(adapted, sample_corpus):
    assert "MAT" not in {tag for _, tag in postagger.evaluate(adapted, sample_corpus).confusion_counts}


def test_adapting_twice_keeps_both_new_tags(adapted, parse_corpus, tmp_path):
    adapted.save(tmp_path / "m")
    tagger = postagger.train(parse_corpus(*NEWER), base=tmp_path / "m")
    assert {("云杉板", "MAT"), ("摸鱼", "SLANG")} <= set(tagger.tag("他买了云杉板。他不摸鱼。"))
    assert "adapted_from" in tagger.card["adapted_from"]


def test_the_base_keeps_its_dictionary_and_is_not_changed(sample_tagger, parse_corpus):
    base = sample_tagger.with_settings()
    base.add_word("松木板", "MAT")
    before = base.to_bytes()
    assert postagger.train(parse_corpus(*NEW), base=base).tag("松木板") == [("松木板", "MAT")]
    assert base.to_bytes() == before


def test_a_base_without_a_segmenter_gives_a_model_without_one(sample_corpus, parse_corpus):
    base = postagger.train(sample_corpus, no_segmenter=True, max_iter=10)
    tagger = postagger.train(parse_corpus(*NEW), base=base)
    assert tagger.settings["segmenter"] == "jieba"
    assert tagger.tag_words(["他", "买", "云杉板"])[-1] == ("云杉板", "MAT")
    assert accuracy(tagger, sample_corpus) > accuracy(base, sample_corpus) - 0.01


def test_templates_may_be_added_but_not_taken_away(sample_tagger, sample_corpus, parse_corpus):
    tagger = postagger.train(
        parse_corpus(*NEW), "accurate", base=sample_tagger, segmenter_templates="accurate_segmenter"
    )
    assert accuracy(tagger, sample_corpus) > accuracy(sample_tagger, sample_corpus) - 0.01
    for fewer in ({"templates": "minimal"}, {"segmenter_templates": "segmenter"}):
        with pytest.raises(postagger.TemplateError, match="forget"):
            postagger.train(parse_corpus(*NEW), base=tagger, **fewer)


def test_a_corpus_in_another_tag_set_is_refused(sample_tagger, sample_corpus):
    upos = sample_tagger.with_settings(tagset="upos")
    corpus = [upos.tag_words(word for word, _ in sentence) for sentence in sample_corpus[:10]]
    with pytest.raises(postagger.CorpusError, match=r"another tag set.*`column=`"):
        postagger.train(corpus, base=sample_tagger)


def test_a_corpus_with_jiebas_tags_is_refused():
    corpus = postagger.read_corpus(Path(__file__).parents[1] / "inputs" / "corpus_jieba_tags.txt")
    with pytest.raises(postagger.CorpusError, match=r"jieba's tags.* x to w, uj to u, ul to u"):
        postagger.train(corpus, base="default")


def test_adapting_to_fiction_gains_there_and_loses_little_on_news(default_tagger, read_external_corpus):
    fiction, news = read_external_corpus("lcmc_fiction.txt"), list(postagger.read_corpus("pfr:test"))
    tagger = postagger.train(fiction[:1000], base="default")
    for corpus, gain in ((fiction[-1000:], 0.007), (news, -0.01)):
        assert postagger.evaluate(tagger, corpus).joint_f1 >= postagger.evaluate(default_tagger, corpus).joint_f1 + gain
