"""The Scrapy driver: politeness, scope, traps and the address guard."""
