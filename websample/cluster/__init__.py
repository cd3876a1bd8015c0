"""Many machines, on scrapy-redis."""
