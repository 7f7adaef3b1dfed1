"""From a belief to the next word and the robot's move.

The default policy, `adaptive`, works with any model; without a belief's `extras` it uses the
variance. Each plan has a reason that a teacher can read.

- The robot rings more often when the child leads or has words to learn. It never rings in the first
  round, when it is ahead, or after winning two rounds in a row.
- The child is asked the word with the most information among those near a wanted chance. That
  chance rises with each miss and falls with each success, to hold successes near three in four.
- The robot teaches a word with a chance near 0.3, the more so if it is close in meaning to a known
  one or was taught once before; else a known word with a weak sound. It puts off a word that the
  child has shown they know, or has tried and may have missed only for a weak sound.
- A taught word comes back once in a game, after four rounds or more, and in later games. A word
  said right does not come back while another is free.
"""
