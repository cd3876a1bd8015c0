"""English sentences on the synthetic web's topics."""

from importlib.resources import files
from random import Random

from websample.offline.layout import SUBTOPICS

_LINES = (files("websample.offline") / "data/vocabulary.txt").read_text("utf-8").splitlines()[1:]
TOPICS = [line.partition(": ")[0] for line in _LINES]
NOUNS = [line.partition(": ")[2].split() for line in _LINES]
PLAIN_NOUNS = ["notes", "update", "story", "overview", "question", "idea", "example", "detail"]
PLAIN_ANCHORS = ["read more", "this page", "here", "details", "next", "see also", "more"]

_SENTENCES = [
    "The {} is often mentioned together with the {} and the {}.",
    "We have written before about the {}, the {} and the {}.",
    "Anyone who cares about the {} will want to know how the {} affects the {}.",
    "Last week we took a closer look at the {}, and then at the {} and the {}.",
    "There is more to the {} than the {} or the {} would suggest.",
    "Most people begin with the {} before they move on to the {} and the {}.",
    "It is hard to talk about the {} without the {}, let alone the {}.",
    "What makes the {} different is the way that the {} goes with the {}.",
    "Our thoughts on the {} have changed since we came across the {} and the {}.",
    "If the {} is new to you, start with the {} and leave the {} for later.",
    "Many of you asked about the {}, so here is what we know of the {} and the {}.",
    "A good {} matters as much as the {}, and sometimes more than the {}.",
]


def noun(random: Random, topic: int) -> str:
    """Mostly of the topic; otherwise of a sibling, of any topic, or of none."""
    drawn = random.random()
    if drawn > 0.9:
        return PLAIN_NOUNS[int(drawn * 1e6) % len(PLAIN_NOUNS)]
    if drawn > 0.8:
        topic = int(drawn * 1e6) % len(TOPICS)
    elif drawn > 0.65:
        topic += int(drawn * 1e6) % SUBTOPICS - topic % SUBTOPICS
    return NOUNS[topic][int(random.random() ** 1.5 * len(NOUNS[topic]))]


def paragraph(random: Random, topic: int, sentences: int) -> str:
    pattern = " ".join(random.choices(_SENTENCES, k=sentences))
    return pattern.format(*[noun(random, topic) for _ in range(3 * sentences)])
