import io
import re
from dataclasses import replace

from rich.console import Console

from tests.report.results import AWKWARD, Given
from tests.report.runs import memory_run
from tests.sampling.webs import sampled, sections
from websample.analyses.result import Column, Table
from websample.report.terminal import print_result, print_summary
from websample.strategies.sampling.adaptive import AdaptiveSampling


def table_of(cells):
    return Table("Titles", [Column("Title")], [[cell] for cell in cells])


def test_page_text_is_neither_markup_nor_control_codes(capsys):
    text = " ".join(AWKWARD)
    print_result(Given(text=text, warnings=[text], own_tables=[table_of(AWKWARD)]))
    printed = capsys.readouterr().out
    assert printed.count("[bold red]markup[/] :smile:") == 3
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", printed)


def test_a_pipe_gets_each_row_whole_on_one_line(capsys):
    print_result(Given(own_tables=[table_of(["x" * 400, "short"])]))
    assert {"x" * 400, "short"} <= set(capsys.readouterr().out.splitlines())


def test_rows_left_out_are_counted(capsys):
    print_result(Given(own_tables=[table_of(f"row{number}" for number in range(50))]), rows=3)
    printed = capsys.readouterr().out
    assert re.findall(r"row\d+", printed) == ["row0", "row1", "row2"]
    assert "47 more" in printed


def test_an_ascii_terminal_gets_escapes():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    print_result(Given(own_tables=[table_of(["café"])]), console=Console(file=stream))
    assert b"caf\\xe9" in stream.buffer.getvalue()


def test_the_closing_summary_has_the_ending_the_counts_and_the_answer(capsys):
    run = memory_run(AdaptiveSampling(1), 300, name="mine")
    print_summary(run)
    ending, counts, *rest = capsys.readouterr().out.splitlines()
    assert ending == "Run mine ended: the page budget was spent."
    total, *parts = map(int, re.findall(r"\d+", counts))
    assert total == sum(parts) == len(run.graph.pages)
    assert any("largest topic" in line for line in rest)


def test_a_site_on_one_topic_is_summed_up_by_its_subtopics(capsys):
    web = sections({"Computers/Python": 60, "Computers/Security": 39})
    run = sampled(web, 200)
    run.info.model = replace(run.info.model, shown_levels=2)
    print_summary(run)
    assert re.search(r"Computers/Python +60\.0%", capsys.readouterr().out)
