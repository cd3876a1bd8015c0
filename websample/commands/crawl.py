"""`scrapy crawl`, with a closing summary and one-line errors."""

import argparse
import sys

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.spiders import Spider

from websample.errors import UserError, describe


class Command(crawl.Command):
    def _run_crawler(self, spidercls: type[Spider] | str, opts: argparse.Namespace) -> None:
        # Imported here, since every `scrapy` command loads this module.
        from websample.driver.launch import find_crawler, run_crawler
        from websample.driver.summary import print_closing_summary

        process = self.crawler_process
        assert isinstance(process, AsyncCrawlerProcess)
        try:
            job = run_crawler(process, find_crawler(process, str(spidercls)), opts.spargs)
            if job:
                self.exitcode = print_closing_summary(job)
        except (UserError, OSError) as error:
            print(describe(error), file=sys.stderr)
            self.exitcode = 1
