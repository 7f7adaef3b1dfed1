"""From a text and a recording to a score for each phoneme.

1. `acoustics`: the first four layers of Whisper base's encoder, fine-tuned and in integers, name
   the sound in each 20 ms. The spectrogram is measured from its own peak, so level makes no
   difference. Weights use 7 bits, which processors without VNNI cannot overflow.
2. `alignment` places the expected sounds, letting any be replaced or left out, and weighs each
   against every rival.
3. `local`: a small network turns that evidence into the experts' scale.
4. `verdict` gives the strict record and the game's lenient point.
"""
