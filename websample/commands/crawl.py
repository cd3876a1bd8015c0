"""`scrapy crawl`, with a closing summary and one-line errors."""

import argparse
import sys

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.spiders import Spider

from websample.cli.options import add_store
from websample.errors import UserError, describe


class Command(crawl.Command):
    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_store(parser)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if unknown := args[1:]:
            print(f"websample: {unknown[0]!r} is no option. Write -a NAME=VALUE", file=sys.stderr)
            raise SystemExit(2)
        super().process_options(args, opts)
        if opts.store and self.settings is not None:
            self.settings.set("WEBSAMPLE_STORE", opts.store, "cmdline")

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
