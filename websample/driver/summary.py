"""The last words of a crawl."""

from rich.console import Console

from websample.driver.job import Job
from websample.report.terminal import print_summary
from websample.store.open import open_store
from websample.store.run import Run


def print_closing_summary(job: Job) -> int:
    """Returns the exit status: 130 after Ctrl-C, as shells expect."""
    if job.crawler.stats.get_value("finish_reason") == "shutdown":
        job.display.say(f"Stopped. The same command resumes the run {job.info.name}.")
        return 130
    feeds_to_stdout = any(str(uri).startswith("stdout:") for uri in job.settings.getdict("FEEDS"))
    with open_store(job.location) as store:
        console = Console(stderr=True, highlight=False) if feeds_to_stdout else None
        print_summary(Run(store, job.info.name), console=console)
    return 0
