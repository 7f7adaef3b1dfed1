"""When children learning American English master each consonant.

Crowe and McLeod (2020), doi:10.1044/2020_AJSLP-19-00168: the year of life in which nine children
in ten say the consonant correctly.
"""

_BY_YEAR = {
    2: "B N M P HH W D",
    3: "G K F T NG Y",
    4: "V JH S CH L SH Z",
    5: "R DH ZH",
    6: "TH",
}

MASTERY_YEAR = {phoneme: year for year, group in _BY_YEAR.items() for phoneme in group.split()}
