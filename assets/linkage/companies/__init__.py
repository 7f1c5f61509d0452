"""From the linker's employers to the companies that are published.

The linker settles employers before it knows any people, and only needs them to be roughly right. Here people are
known, so who gave which names can show a misspelling or a rebrand. Nothing here changes who is one person.

The unit is the signature: a company name and a work domain as a registration gives them together, either of which may
be missing. Each step works on the temporary table `signatures`, whose `company` is a number for this run.
"""
