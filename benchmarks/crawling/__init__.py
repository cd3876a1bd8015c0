"""The cost of crawling, beside other ways of doing the same."""
