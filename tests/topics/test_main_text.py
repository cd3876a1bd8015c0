import pytest

from websample.pages.document import Document

STORY = "Astronomers pointed the telescope at a distant galaxy and measured its oldest stars."
NOISE = "football league goals " * 40
LINKS = "".join(f"<a href='/{n}'>football league {n}</a> " for n in range(9))
ITEMS = "".join(f"<li><a href='/{n}'>football league {n}</a></li>" for n in range(9))


def text_of(body):
    return " ".join(Document("http://a.test/", f"<title>T</title><body>{body}").text.split())


@pytest.mark.parametrize("wrapper", ["{}", "<main>{}</main>", "<div role=main>{}</div>"])
@pytest.mark.parametrize(
    "furniture",
    [
        f"<nav>{NOISE}</nav>",
        f"<FOOTER>{NOISE}</FOOTER>",
        f"<script>{NOISE}</script><style>{NOISE}</style><noscript>{NOISE}</noscript>",
        f"<div role=navigation>{NOISE}</div>",
        f"<div id=footer>{NOISE}</div>",
        f"<div class='x cookie-banner'>{NOISE * 9}</div>",
        f"<div id=CybotCookiebotDialog>{NOISE}</div>",
        f"<div class=q7><p>We use cookies to sell you {NOISE}</p></div>",
        f"<ul class=top-menu>{ITEMS}</ul>",
        f"<select><option>{NOISE}</select>",
    ],
    ids=lambda furniture: furniture[:24],
)
def test_furniture_is_dropped(wrapper, furniture):
    assert text_of(wrapper.format(f"{furniture}<p>{STORY}</p>")) == STORY


@pytest.mark.parametrize(
    "menu",
    [f"<ul>{ITEMS}</ul>", f"<table><td>{LINKS}</table>", f"<header>{NOISE}</header>"],
    ids=["list", "cell", "header"],
)
def test_menus_without_names_are_dropped(menu):
    assert text_of(f"{menu}<p>{STORY}</p>") == STORY


@pytest.mark.parametrize(
    "wrapper",
    [
        "<div class=has-sidebar>{}</div>",
        "<div class=left-sidebar><article>{}</article></div>",
        "<div class=menu>{}</div>",
        "<div class='post tag-cookies'>{}</div>",
        "<div class=comments>{}</div>",
        "<nav><main>{}",
        "<main></main>{}",
        "<form>{}</form>",
    ],
)
def test_content_survives_a_misleading_wrapper(wrapper):
    assert text_of(wrapper.format(f"<p>{STORY}</p>")) == STORY


def test_a_footers_own_main_is_not_the_content():
    assert STORY in text_of(f"<p>{STORY}</p><div id=footer-page><main>{NOISE}</main></div>")


def test_an_index_keeps_its_links():
    assert "football league 8" in text_of(f"<h1>Index</h1><ul>{ITEMS}</ul>")


def test_prose_with_many_links_is_kept():
    prose = f"{STORY} <a href=/x>More</a> " * 5
    assert text_of(f"<p>{prose}</p><p>{STORY}</p>").count(STORY) == 6
