"""How one URL is fetched: politeness, scope, traps and the address guard."""
