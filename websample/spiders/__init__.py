"""One short file a spider: its arguments and the strategy that it runs."""
