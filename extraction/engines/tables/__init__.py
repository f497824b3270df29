"""Line items and repeating sections: words are tagged with columns, then gathered into rows.

The files, in the order in which a document passes through them:

- `survey` holds what is plain from the print: `sheet` and `printed_rows` level the words into rows and phrases,
  `outline` finds the heading or key of each, `wrapping` the lines that a cell wraps into, and `arithmetic` the sums.
- `first_guess` tags the words with nothing learned, by `suiting` under headings and by `key_blocks` after keys.
- `clues` describes each word, and `tagger` corrects the guess from them. `model` holds all that was learned.
- `assembly` gathers tagged words into rows, and `reconciling` prefers rows that keep the rules.
- `doubts` lists the evidence on each cell, and `trust` makes a probability of it.

`engine` runs these steps. `learning` fits the model to confirmed tables, which `marks` turns into tags, and `following`
to the first rows of the table in hand. `advice` takes a neural engine's opinion. `locating` and `seating` place
imported rows on the page.
"""
