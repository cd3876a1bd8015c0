"""Geographically focused crawling (Gao, Lee and Miao 2006)."""
