"""The default student model: a prior learned from other children, updated by each answer.

A child's command of a word is the word's ease, plus its loadings on twelve abilities, plus a part
that is this child's own for this word. The chance of having the word is the normal distribution
function of that sum. The first ability is general; the others are learned from other children, and
carry likeness of meaning. The belief is Gaussian, and each answer is one step of assumed density
filtering.

- A word that nobody has answered has its ease and loadings regressed on its frequency, length,
  sounds and GloVe vector, and a wider own part. A word with few answers lies in between.
- Understanding is the same command, plus a lead that is learned for each child. An attempt such as
  "wabbit" also shows that the word is understood.
- Sounds are a Gaussian process over 39 phonemes. It starts from the age norms (at five, if the age
  is unknown), and links sounds that children get wrong together.
- Saying a word well is having it, times getting each sound right. The second factor applies once
  the child has been heard, because a checklist credits a word however it sounds.
- Age moves the starting ability within the ages of the prior's children. Past them the mean stops,
  and the spread widens.
- After an hour's silence the general ability grows and widens, and the rest fades.

What each kind of evidence counts as:

- A score in a table, or an adult's: right to the degree of the score.
- The scorer's score: wrong up to 0.35 and right from 0.85, with one verdict in twenty mistaken
  either way. A miss that weak sounds explain says little of the word.
- Another word: against the word, and nothing of its sounds. A word just heard: the reverse.
- A picture choice: understanding, with a guess of one in the number of pictures.
- A word used in a story: known. It moves the abilities a tenth as much, since a story holds no
  unknown words.
- A demonstration raises the word and widens it; less each time until the child gets it right.

The gains from demonstration and practice, the scorer's error rate and the lead of understanding are
judgements, not fitted values.

A belief's `mean` and `variance` are of saying each word well, and `phoneme_mean` and
`phoneme_variance` of each sound. Its `extras` have, for each word:

- `understand`, `understand_variance`: the chance of understanding it;
- `information`, `choice_information`: by how much saying it, or choosing its picture, is expected
  to cut the squared error summed over the list;
- `times_observed`: answers, choices and uses, but not demonstrations or repetitions;
- `times_taught`: demonstrations since the child last said it right;
- `clarity`: the chance of getting all its sounds right;
- `understand_level_sd`: its share of the standard error of the list's mean `understand`.
"""
