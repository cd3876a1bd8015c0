"""The life of a run under Scrapy: its planner, its commits and its progress."""
